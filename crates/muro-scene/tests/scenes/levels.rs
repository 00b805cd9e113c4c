//! Levels from memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use muro::D3;
use muro_scene::{Runner, SceneFile};

const SCENE: &str = r#"dimensions = 3
body = [
    { name = "a", kind = "static", shape = { type = "level", path = "prop.obj" } },
    { name = "b", kind = "static", shape = { type = "level", path = "prop.obj" }, position = [5, 0, 0] },
    { name = "c", kind = "static", shape = { type = "level", path = "prop.obj", scale = 2 } },
]"#;
const PROP: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3";

#[test]
fn a_level_is_loaded_once_for_each_choice_of_options() {
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let file = SceneFile::from_bytes("a.toml", SCENE.as_bytes()).unwrap().with_resolver(move |path| {
        counter.fetch_add(1, Ordering::Relaxed);
        (path == "prop.obj").then(|| PROP.into())
    });
    let runner = Runner::<D3>::new(&file).unwrap();
    let width = |name| runner.world().body(runner.ids_of(name)[0]).unwrap().shape().bounds().max.x;
    assert_eq!((["a", "b", "c"].map(width), asked.load(Ordering::Relaxed)), ([1.0, 1.0, 2.0], 2));
}

#[test]
fn a_level_keeps_to_the_scenes_memory_limit() {
    let file = SceneFile::from_text("a.toml", SCENE).unwrap().with_file("prop.obj", PROP);
    assert!(Runner::<D3>::new(&file.clone().with_memory_limit(4096)).is_ok());
    assert!(Runner::<D3>::new(&file.with_memory_limit(64)).unwrap_err().message().contains("memory limit"));
}

#[test]
fn a_levels_keys_reach_its_loader_and_its_warnings_reach_the_runner() {
    let level = format!("{PROP}\no nav-navmesh\nv 7 0 0\nf 1 4 3");
    let build = |keys: &str| {
        let shape = format!("{{ type = 'level', path = 'a.obj'{keys} }}");
        let text = format!("dimensions = 3\nbody = [{{ name = 'a', kind = 'static', shape = {shape} }}]");
        Runner::<D3>::new(&SceneFile::from_text("a.toml", &text).unwrap().with_file("a.obj", level.as_str()))
    };
    let outcome = |keys: &str| {
        let runner = build(keys).unwrap();
        (runner.world().bodies().next().unwrap().shape().bounds().max.to_array(), runner.warnings().len())
    };
    assert!(build("").unwrap().warnings()[0].starts_with("a.obj: Godot's suffixes"));
    assert_eq!(outcome(""), ([7.0, 0.0, 1.0], 1));
    assert_eq!(outcome(", follow = ['Godot'], z_up = true"), ([1.0, 1.0, 0.0], 0));
    assert_eq!(outcome(", follow = ['godot'], also_solid = ['nav*']"), ([7.0, 0.0, 1.0], 0));
    assert_eq!(build(", follow = ['unity']").unwrap_err().key(), Some("body[0].shape.follow"));
    assert!(build(", scene = 'main'").unwrap_err().message().contains("needs a glTF file"));
}
