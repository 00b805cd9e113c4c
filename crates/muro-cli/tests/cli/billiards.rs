//! `muro billiards`, run as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::scratch;

const STUN: &str = "[table]\nsize = [20, 2]\n[[ball]]\nname = \"cue\"\nposition = [1, 1]\nvelocity = [2, 0]\n";

fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes/shots").join(name)
}

fn written(folder: &Path, name: &str, text: &str) -> PathBuf {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn run(shot: &Path, flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_muro")).arg("billiards").arg(shot).args(flags).output().unwrap()
}

fn printed(shot: &Path, flags: &[&str]) -> String {
    let output = run(shot, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn report(shot: &Path, flags: &[&str]) -> Value {
    serde_json::from_str(&printed(shot, &[flags, &["--json"]].concat())).unwrap()
}

#[test]
fn json_has_the_events_the_resting_places_and_frames() {
    let shot = written(&scratch("billiards_json"), "stun.toml", STUN);
    let report = report(&shot, &["--fps", "10"]);
    assert!((report["final"]["cue"][0].as_f64().unwrap() - 11.900996).abs() < 1e-6);
    assert!((report["duration"].as_f64().unwrap() - 14.853648).abs() < 1e-6);
    assert_eq!(report["events"][1], json!({ "type": "resting", "time": report["duration"], "balls": ["cue"] }));
    assert_eq!(report["frames"].as_array().unwrap().len(), 149);
    assert!((report["frames"][1]["cue"][0].as_f64().unwrap() - (1.2 - 0.00981)).abs() < 1e-12);
}

#[test]
fn the_swerve_example_goes_round_the_eight_and_pots_the_one() {
    let report = report(&example("swerve.toml"), &[]);
    let hits: Vec<_> = report["events"].as_array().unwrap().iter().filter(|it| it["type"] == "ball_ball").collect();
    assert_eq!(hits[0]["balls"], json!(["cue", "1"]));
    assert_eq!((&report["potted"], report["final"].get("1")), (&json!(["1"]), None));
    let summary = printed(&example("swerve.toml"), &[]);
    assert!(
        ["Potted: 1.", "cue hits 1 at", "1 drops into pocket 4"].iter().all(|it| summary.contains(it)),
        "{summary}"
    );
}

#[test]
fn the_order_of_the_balls_and_the_case_of_words_change_nothing() {
    let folder = scratch("billiards_order");
    let mut balls = [
        json!({ "name": "a", "position": [0.3, 0.5], "velocity": [3, 0.1] }),
        json!({ "name": "b", "position": [0.6, 0.5] }),
        json!({ "name": "c", "position": [0.9, 0.45], "velocity": [-1, 0], "spin": [5, 0, 9] }),
    ];
    let reports = ["mirror", "MIRROR"].map(|cushion| {
        balls.reverse();
        let table = json!({ "outline": [[0, 0], [2, 0], [1, 2]], "hole": [{ "position": [1, 1], "radius": 0.05 }] });
        let shot = json!({ "table": table, "physics": { "cushion": cushion }, "ball": balls });
        printed(&written(&folder, "shot.json", &shot.to_string()), &["--json"])
    });
    assert!(reports[0] == reports[1] && reports[0].contains("ball_ball"));
}

#[test]
fn mistakes_name_the_file_the_line_and_the_ball() {
    let folder = scratch("billiards_mistakes");
    let second = |rest: &str| format!("{STUN}[[ball]]\nname = \"red\"\n{rest}");
    for (text, wanted) in [
        (second("position = [1.05, 1]"), "line 7: ball[1]: ball \"red\" overlaps \"cue\" by 7.15 mm"),
        (second("position = [1, 3]"), "ball \"red\" is off the table"),
        (second("position = [1, 0.02]"), "into a cushion"),
        (second("position = [2, 1, 0]"), "line 9: ball[1].position: needs 2 numbers"),
        (second("position = [2, 1]\nspeed = 1"), "line 10: ball[1].speed: unknown field"),
        (second("position = [2, 1]").replace("red", "cue"), "line 8: ball[1].name: there is already"),
        (format!("{STUN}[physics]\nradius = -1"), "line 8: physics.radius: must be from"),
        (format!("{STUN}[physics]\ncushion = \"soft\""), "must be one of \"mirror\", \"han\""),
        (format!("{STUN}[physics]\ngravity = 0\ncushion = \"mirror\""), "set a time limit"),
        (format!("{STUN}[strike]\nspeed = 1\nat = \"red\""), "line 9: strike.at: there is no ball"),
        (format!("{STUN}[rack]"), "needs a `game`"),
        ("game = \"carom\"".to_owned(), "no balls"),
    ] {
        let output = run(&written(&folder, "bad.toml", &text), &[]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{message}");
        assert!(message.contains("bad.toml") && message.contains(wanted), "{message}");
    }
    for rate in ["0", "-1", "nan", "1e12"] {
        assert_eq!(run(&example("swerve.toml"), &["--json", "--fps", rate]).status.code(), Some(2));
    }
}

#[test]
fn a_shot_is_drawn_as_a_diagram_or_an_animation() {
    let folder = scratch("billiards_pictures");
    let draw = |name: &str| {
        printed(&example("break.toml"), &["--fps", "1", "--picture", folder.join(name).to_str().unwrap()]);
        fs::read(folder.join(name)).unwrap()
    };
    let svg = String::from_utf8(draw("break.svg")).unwrap();
    assert!(svg.matches("<circle").count() >= 6 + 2 * 16 && svg.contains(">15<"));
    assert!(draw("break.png").starts_with(b"\x89PNG"));
    let animation = draw("break.gif");
    let frames = gif::Decoder::new(animation.as_slice()).unwrap().into_iter().count();
    assert_eq!(frames as f64, report(&example("break.toml"), &[])["duration"].as_f64().unwrap().ceil() + 1.0);
}
