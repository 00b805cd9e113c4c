//! Files as people save them, files that ask too much, and runs that end early.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::{command, muro, scratch, succeed};

const ENDLESS: &str = "run table.toml --ticks 1000000000";

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let folder = scratch("saved");
    ["bullets", "swerve"].iter().for_each(|name| drop(succeed(&folder, &format!("examples {name}"))));
    let results = |scene, shot| {
        [format!("run {scene} --ticks 1 --trace -"), format!("billiards {shot} --json")]
            .map(|line| succeed(&folder, &line))
    };
    let clean = results("bullets.toml", "swerve.toml");
    let [scene, shot, level] =
        ["bullets.toml", "swerve.toml", "hall.obj"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    let scene = scene.replace(r#""hall.obj""#, r"'my niveaux\ÉTÉ.obj'").replace(r#""dynamic""#, r#""Dynamic""#);
    fs::create_dir(folder.join("My Niveaux")).unwrap();
    let editors: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in editors {
        for (name, text) in [("scène.TOML", &scene), ("shot.Toml", &shot), ("My Niveaux/été.OBJ", &level)] {
            fs::write(folder.join(name), save(text)).unwrap();
        }
        assert!(results("scène.TOML", "shot.Toml") == clean);
    }
}

#[test]
fn a_short_file_cannot_ask_for_endless_work() {
    let folder = scratch("greedy");
    let copies = |count, spacing| {
        let body =
            format!("name = 'a', kind = 'dynamic', grid = {{ count = [{count}, {count}], spacing = {spacing} }}");
        format!("dimensions = 2\nticks = 1\nbody = [{{ {body}, shape = {{ type = 'ball', radius = 1 }} }}]")
    };
    let balls = format!("game = 'carom'\nball = [{}]", "{ name = 'a', position = [1, 1] },".repeat(2001));
    for (verb, text, cause) in [
        ("run", copies(1000, 0.0), "grid.spacing: `a`: puts over 100 copies in one place"),
        ("run", copies(1001, 3.0), "at most 1,000,000"),
        ("billiards", balls, "the limit is 2000"),
    ] {
        fs::write(folder.join("a.toml"), text).unwrap();
        let (status, _, message) = muro(&folder, &format!("{verb} a.toml"));
        assert!(status == 2 && message.contains(cause), "{message}");
    }
    fs::write(folder.join("a.toml"), copies(20, 1.9)).unwrap();
    assert!(succeed(&folder, "run a.toml").contains("400 dynamic"));
}

#[test]
#[cfg(unix)]
fn a_file_without_an_end_is_refused() {
    let folder = scratch("endless");
    succeed(&folder, "examples table");
    assert!(muro(&folder, "run table.toml --resume /dev/zero").2.contains("not a Muro snapshot"));
    let scene =
        "dimensions = 3\nbody = [{ name = 'a', kind = 'static', shape = { type = 'level', path = '/dev/zero' } }]";
    fs::write(folder.join("a.toml"), scene).unwrap();
    assert!(muro(&folder, "run a.toml").2.contains("not a regular file"));
}

#[test]
fn a_run_that_is_killed_or_loses_its_reader_leaves_the_folder_as_it_was() {
    let folder = scratch("interrupted");
    succeed(&folder, "examples table");
    fs::write(folder.join("state"), "old").unwrap();
    for is_killed in [true, false] {
        let mut run = command(&folder, &format!("{ENDLESS} --trace - --save state --picture a.gif"));
        let mut run = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut trace = run.stdout.take().unwrap();
        trace.read_exact(&mut [0; 100]).unwrap();
        if is_killed {
            run.kill().unwrap();
        }
        drop(trace);
        assert_eq!(run.wait().unwrap().success(), !is_killed);
        assert_eq!(
            (fs::read_dir(&folder).unwrap().count(), fs::read(folder.join("state")).unwrap()),
            (2, b"old".into())
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_spares_the_old_file() {
    let folder = scratch("full");
    ["table", "swerve", "bullets"].iter().for_each(|name| drop(succeed(&folder, &format!("examples {name}"))));
    for line in
        ["examples", "completions bash", "inspect hall.obj", "billiards swerve.toml", &format!("{ENDLESS} --trace -")]
    {
        let output = command(&folder, line).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
            "{line}"
        );
    }
    for flag in ["--trace", "--save", "--picture"] {
        fs::write(folder.join("old.svg"), "old").unwrap();
        // A limit on the size of files fails a write in the same way.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" run table.toml {flag} old.svg");
        let mut shell = std::process::Command::new("sh");
        let output = shell.current_dir(&folder).args(["-c", &script, env!("CARGO_BIN_EXE_muro")]).output().unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot write old.svg"),
            "{output:?}"
        );
        assert_eq!(
            (fs::read_dir(&folder).unwrap().count(), fs::read(folder.join("old.svg")).unwrap()),
            (5, b"old".into())
        );
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let (folder, name) = (scratch("escapes"), "red\u{1b}[31m\u{9b}2J");
    let body = serde_json::json!({ "name": name, "kind": "dynamic", "shape": { "type": "ball", "radius": 1 } });
    for (file, contents) in [
        ("scene.json", serde_json::json!({ "dimensions": 2, "ticks": 0, "body": [body] })),
        ("twice.json", serde_json::json!({ "dimensions": 2, "body": [body, body] })),
        ("shot.json", serde_json::json!({ "game": "carom", "ball": [{ "name": name, "position": [1, 1] }] })),
    ] {
        fs::write(folder.join(file), contents.to_string()).unwrap();
    }
    for line in [
        "run scene.json",
        "run scene.json --trace -",
        "run twice.json",
        "billiards shot.json",
        "billiards shot.json --json",
    ] {
        let (_, out, messages) = muro(&folder, line);
        assert!((out + &messages).contains(r"red\u001b[31m\u009b2J"), "{line}");
    }
    let trace: serde_json::Value = serde_json::from_str(&succeed(&folder, "run scene.json --trace -")).unwrap();
    assert!(trace["bodies"].get(name).is_some());
}
