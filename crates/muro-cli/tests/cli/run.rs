use std::fs;
use std::io::Cursor;

use serde_json::Value;

use crate::{muro, scratch, succeed};

#[test]
fn every_shipped_scene_is_listed_and_runs_where_it_is_written_out() {
    let folder = scratch("examples");
    let list = succeed(&folder, "examples");
    let shipped = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")).unwrap();
    let shipped: Vec<_> = shipped.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert!(shipped.contains(&"bullets.toml".into()));
    for name in shipped.iter().filter_map(|name| name.strip_suffix(".toml")) {
        assert!(list.lines().any(|line| line.starts_with(name)), "{name} is not in {list}");
        succeed(&folder, &format!("examples {name} --out new/{name}"));
        assert!(succeed(&folder, &format!("run new/{name}/{name}.toml --ticks 2")).contains("2 ticks"));
    }
}

#[test]
fn an_edited_example_is_not_overwritten() {
    let folder = scratch("examples-edited");
    fs::write(folder.join("table.toml"), "mine").unwrap();
    let (status, _, messages) = muro(&folder, "examples table");
    assert!(status == 2 && messages.contains("table.toml is already there"), "{messages}");
    assert_eq!(fs::read(folder.join("table.toml")).unwrap(), b"mine");
    assert!(muro(&folder, "examples tabel").2.contains("table"));
}

#[test]
fn the_trace_is_the_same_in_a_file_and_on_any_number_of_threads() {
    let folder = scratch("run-trace");
    succeed(&folder, "examples bullets");
    let trace = succeed(&folder, "run bullets.toml --ticks 5 --trace -");
    let summary = succeed(&folder, "run bullets.toml --ticks 5 --threads 3 --trace out.jsonl");
    assert!(fs::read_to_string(folder.join("out.jsonl")).unwrap() == trace);
    let lines: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.len(), 6);
    assert!(summary.contains("200 dynamic, 1 static") && summary.contains(lines[5]["hash"].as_str().unwrap()));
}

#[test]
fn pictures_show_the_chosen_layers_and_animations_have_frames() {
    let folder = scratch("run-pictures");
    succeed(&folder, "examples tunnelling-continuous");
    let draw = |flags: &str| {
        succeed(&folder, &format!("run tunnelling-continuous.toml --picture {flags}"));
        fs::read(folder.join(flags.split(' ').next().unwrap())).unwrap()
    };
    let [all, fewer] = ["a.svg", "b.svg --hide Paths,walls"].map(|flags| String::from_utf8(draw(flags)).unwrap());
    for (mark, is_kept) in [(">54 m/s<", true), ("stroke=\"#56b4e9", false), ("stroke=\"#4a5568", false)] {
        assert_eq!((all.contains(mark), fewer.contains(mark)), (true, is_kept), "{mark}");
    }
    let animation = gif::Decoder::new(Cursor::new(draw("a.gif --ticks 10 --pixels 200"))).unwrap();
    assert_eq!((animation.width(), animation.into_iter().count()), (200, 6));
}

#[test]
fn a_body_in_a_closed_room_is_seen_but_one_behind_a_wall_is_faint() {
    let folder = scratch("run-cutaway");
    let scene = r#"dimensions = 3
        ticks = 1
        world = { gravity = [0, 0, 0], bounds = [[-4, -4, -4], [4, 4, 4]] }
        body = [
            { name = "screen", kind = "static", shape = { type = "box", size = [7, 7, 0.1] } },
            { name = "front", kind = "dynamic", shape = { type = "ball", radius = 0.2 }, position = [-2, 0, 2], grid = { count = [3, 1, 1], spacing = 2 } },
            { name = "back", kind = "dynamic", shape = { type = "ball", radius = 0.2 }, position = [0, 2, -2] },
        ]"#;
    fs::write(folder.join("a.toml"), scene).unwrap();
    succeed(&folder, "run a.toml --picture a.svg --view front --pixels 300");
    let picture = fs::read_to_string(folder.join("a.svg")).unwrap();
    let balls: Vec<_> = picture.lines().filter(|line| line.contains("stroke=\"#0072b2")).collect();
    assert_eq!(Vec::from_iter(balls.iter().map(|ball| ball.contains("stroke-opacity"))), [true, false, false, false]);
}

#[test]
fn empty_scenes_are_drawn_and_bad_flags_leave_no_files() {
    let folder = scratch("run-refused");
    fs::write(folder.join("a.toml"), "dimensions = 3\nticks = 2").unwrap();
    for flags in ["--picture a.bmp", "--picture gone/a.png", "--threads 999", "--ticks -1", "--view top"] {
        let (status, out, _) = muro(&folder, &format!("run a.toml --trace a.jsonl {flags}"));
        assert_eq!((status, &*out, fs::read_dir(&folder).unwrap().count()), (2, "", 1), "{flags}");
    }
    succeed(&folder, "run a.toml --picture a.png --pixels 128");
    assert!(fs::read(folder.join("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn every_shipped_shot_is_built_in() {
    let folder = scratch("examples-shots");
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/shots")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        succeed(&folder, &format!("examples {name}"));
        assert!(succeed(&folder, &format!("billiards {name} --json")).contains("ball_ball"));
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let folder = scratch("help");
    let scripts = ["bash", "zsh", "fish", "PowerShell"].map(|shell| succeed(&folder, &format!("completions {shell}")));
    for name in ["", "run", "examples", "audit", "billiards", "inspect", "completions"] {
        assert!(succeed(&folder, &format!("{name} --help")).contains("Examples:"), "{name}");
        assert!(scripts.iter().all(|script| script.contains(name) && script.contains("jump-height")), "{name}");
    }
}

#[test]
fn a_picture_fills_colliders_and_tells_sensors_from_solids() {
    let folder = crate::scratch("picture-colliders");
    let scene = "dimensions = 2\nticks = 0\n[[body]]\nname = 'a'\nkind = 'dynamic'\ncollider = [
        { name = 'b', shape = { type = 'ball', radius = 1 } },
        { name = 'c', shape = { type = 'ball', radius = 2 }, position = [5, 0], sensor = true }]";
    std::fs::write(folder.join("a.toml"), scene).unwrap();
    crate::succeed(&folder, "run a.toml --picture a.svg");
    let picture = std::fs::read_to_string(folder.join("a.svg")).unwrap();
    let value =
        |line: &str, key: &str| line.split(&format!(" {key}=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned();
    let discs = picture.lines().filter(|line| line.contains("<circle"));
    let discs: Vec<_> = discs
        .map(|line| (value(line, "r").parse::<f64>().unwrap(), value(line, "fill")))
        .filter(|disc| disc.0 > 20.0)
        .collect();
    assert!(
        matches!(&discs[..], [solid, sensor] if (sensor.0 / solid.0 - 2.0).abs() < 0.01 && solid.1 != sensor.1),
        "{discs:?}"
    );
}
