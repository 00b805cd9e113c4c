//! `muro run --save` and `--resume`.

use std::fs;
use std::path::Path;
use std::process::Command;

const SCENE: &str = r#"
dimensions = 2
ticks = 40
world = { bounds = [[-5, 0], [5, 5]], history = 10 }
body = [
    { name = "ball", kind = "dynamic", shape = { type = "ball", radius = 0.5 }, position = [0, 1], velocity = [9, 0] },
    { name = "hero", kind = "character", shape = { type = "ball", radius = 0.5 }, position = [3, 0.5] },
]
action = [{ tick = 5, body = "hero", walk = [-2, 0] }, { tick = 20, body = "hero", jump = 4 }]
query = [{ name = "shot", tick = 22, type = "ray", origin = [-4, 0.5], direction = [1, 0], rewind_to = 15.5 }]
"#;

/// The trace's lines, or the message of a run that ends with status 2.
fn run(folder: &Path, scene: &str, flags: &str) -> Result<Vec<String>, String> {
    fs::write(folder.join("scene.toml"), scene).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_muro"));
    command.current_dir(folder).args(["run", "scene.toml", "--trace", "-"]).args(flags.split_whitespace());
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn a_resumed_trace_goes_on_as_the_whole_one_does() {
    let folder = super::scratch("resumed");
    let whole = run(&folder, SCENE, "").unwrap();
    assert!(whole[22].contains("distance"), "{}", whole[22]);
    run(&folder, SCENE, "--ticks 10 --save state").unwrap();
    run(&folder, SCENE, "--ticks 20 --resume state --save state").unwrap();
    let resumed = run(&folder, SCENE, "--resume state --threads 2").unwrap();
    assert!(resumed[0].starts_with(r#"{"tick":20,"#));
    assert_eq!(resumed[1..], whole[21..]);
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused_with_the_cause() {
    let folder = super::scratch("misfit");
    run(&folder, SCENE, "--ticks 20 --save state").unwrap();
    let bytes = fs::read(folder.join("state")).unwrap();
    fs::write(folder.join("short"), &bytes[..bytes.len() - 9]).unwrap();
    for (scene, flags, cause) in [
        (SCENE, "--resume short", "short: the snapshot is damaged"),
        (SCENE, "--resume scene.toml", "not a Muro snapshot"),
        (SCENE, "--resume absent", "cannot resume from absent"),
        (SCENE, "--resume state --ticks 19", "raise --ticks"),
        (SCENE, "--save absent/state", "cannot write absent/state"),
        (SCENE, "--save -", "needs a file"),
        (&SCENE.replace("[5, 5]", "[5, 6]"), "--resume state --save state", "different level"),
        (&SCENE.replace("dynamic", "kinematic"), "--resume state", "other bodies"),
    ] {
        let message = run(&folder, scene, flags).unwrap_err();
        assert!(message.contains(cause), "{flags}: {message}");
    }
    assert_eq!(fs::read(folder.join("state")).unwrap(), bytes);
}

#[test]
fn a_resumed_run_keeps_its_tick_rate_colliders_and_streamed_walls() {
    let folder = super::scratch("resumed-changes");
    let actions = r#"action = [{ tick = 2, tick_rate = 20 }, { tick = 15, tick_rate = 50 },
        { tick = 1, body = "ball", add_collider = { name = "shell", shape = { type = "ball", radius = 0.6 } } },"#;
    let step = r#"body = [{ name = "step", kind = "static", streamed = true, shape = { type = "box", size = [4, 0.4] }, position = [-3, 0] },"#;
    let scene = SCENE.replace("action = [", actions).replace("body = [", step);
    let whole = run(&folder, &scene, "").unwrap();
    run(&folder, &scene, "--ticks 4 --save state").unwrap();
    assert_eq!(run(&folder, &scene, "--resume state").unwrap()[1..], whole[5..]);
    let last: serde_json::Value = serde_json::from_str(&whole[40]).unwrap();
    assert!((last["time"].as_f64().unwrap() - (2.0 / 60.0 + 13.0 / 20.0 + 25.0 / 50.0)).abs() < 1e-12);
    assert!(whole[5..].iter().any(|line| line.contains(r#""shell""#)));
}
