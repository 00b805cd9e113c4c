//! Tiled's worlds.

use std::fs;

use muro_levels::{ErrorKind, Level, Loader};
use serde_json::json;

use crate::tiled::{TILESET, layer, tmx};
use crate::{load, map, solid_at};

#[test]
fn each_map_lies_at_its_place_and_has_its_own_habits() {
    let world =
        json!({ "maps": [{ "fileName": "a.tmx", "x": -32 }, { "fileName": "east\\b.tmx", "x": 100, "y": 48 }] })
            .to_string();
    let object = r#"<objectgroup><object name="door" x="1" y="2"/></objectgroup>"#;
    let (a, b) = (tmx(&layer("Walls", "2")), tmx(&(layer("Unnamed", "2") + object)).replace("set.tsx", "../set.tsx"));
    for name in ["all.world", "all.json"] {
        let files = [(name, &*world), ("a.tmx", &a), ("east/b.tmx", &b), ("set.tsx", TILESET)];
        let whole = map(&Loader::new(), &files);
        let colliders = whole.colliders().unwrap();
        assert!(
            solid_at(&colliders, -24.0, 8.0) && solid_at(&colliders, 108.0, 56.0) && !solid_at(&colliders, 8.0, 8.0)
        );
        assert_eq!(whole.find("door").unwrap().position.to_array(), [101.0, -50.0]);
        let one = map(&Loader::new().levels(["B"]), &files).colliders().unwrap();
        assert_eq!(one.iter().map(|collider| &*collider.name).collect::<Vec<_>>(), ["b/Unnamed"]);
    }
}

#[test]
fn patterns_find_maps_on_disk_and_are_refused_in_memory() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("world");
    fs::create_dir_all(&folder).unwrap();
    let pattern = json!({ "regexp": r"m(-?\d+)_(\d+)\.tmx", "multiplierX": 160, "multiplierY": 80, "offsetY": 5 });
    let (world, text) = (json!({ "patterns": [pattern] }).to_string(), tmx(&layer("Walls", "2")));
    for (name, text) in [("a.world", &*world), ("m-1_2.tmx", &text), ("other.tmx", &text), ("set.tsx", TILESET)] {
        fs::write(folder.join(name), text).unwrap();
    }
    let level = Level::load(folder.join("a.world")).unwrap();
    assert_eq!(level.as_map().unwrap().bounds().map(|corner| corner.to_array()), [[-160.0, -181.0], [-144.0, -165.0]]);
    assert_eq!(load(&Loader::new(), &[("a.world", &world)]).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_world_cannot_hold_itself() {
    let error = load(&Loader::new(), &[("a.world", r#"{ "maps": [{ "fileName": "a.world" }] }"#)]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
}
