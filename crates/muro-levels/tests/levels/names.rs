//! What is solid in a map: names, conventions and warnings.

use muro_levels::{Convention, Level, Loader};
use serde_json::json;

use crate::tiled::{TILESET, layer, tmx};
use crate::{ldtk, load, solid_at, warnings};

/// A `#` for each solid tile or object and a `.` for each other, and the warnings.
fn verdicts(level: &Level) -> (String, String) {
    let layers = level.as_map().unwrap().layers().iter();
    let pieces = layers.flat_map(|layer| {
        let tiles = layer.grid.iter().flat_map(|grid| grid.tiles()).map(|tile| &tile.pieces);
        tiles.chain(layer.objects.iter().map(|object| &object.pieces))
    });
    (pieces.map(|pieces| if pieces.is_empty() { '.' } else { '#' }).collect(), warnings(level))
}

fn of_layers(loader: Loader, names: &[&str]) -> (String, String) {
    let layers: String = names.iter().map(|name| layer(name, "2")).collect();
    verdicts(&load(&loader, &[("a.tmx", &tmx(&layers)), ("set.tsx", TILESET)]).unwrap())
}

#[test]
fn a_name_is_about_its_last_word() {
    let beside_walls = |name| of_layers(Loader::new(), &["Walls", name]);
    for name in ["Lava Cave Walls", "cloudPlatforms", "air_wall", "coin blocks", "Walls No 2", "Walls Sky Temple"] {
        assert_eq!(beside_walls(name), ("##".into(), String::new()), "{name}");
    }
    for name in
        ["Wall shadows", "Background Walls", "no collision", "NonSolid", "Water Layer 2", "Sky Temple", "ladder_wood"]
    {
        assert_eq!(beside_walls(name), ("#.".into(), String::new()), "{name}");
    }
    for name in ["Water Collision", "Walls Sky", "Shadow Temple Collision"] {
        let (solid, warning) = beside_walls(name);
        assert!(solid == "#." && warning.contains(name) && warning.contains("`also_solid`"), "{name}");
        assert_eq!(of_layers(Loader::new().ignore([name]), &["Walls", name]), ("#.".into(), String::new()));
    }
    assert_eq!(of_layers(Loader::new(), &["Sky Temple Collision", "Grass"]), ("#.".into(), String::new()));
}

#[test]
fn an_object_in_a_collision_layer_is_solid_unless_it_is_itself_something_passable() {
    let names = ["water tower", "spawn room wall", "air duct", "water", "water zone", "spawn east", "door trigger"];
    let objects: String = names.iter().map(|name| format!(r#"<object name="{name}" width="8" height="8"/>"#)).collect();
    let text = tmx(&format!(r#"<objectgroup name="Collision">{objects}</objectgroup>"#));
    assert_eq!(verdicts(&load(&Loader::new(), &[("a.tmx", &text), ("set.tsx", TILESET)]).unwrap()).0, "###....");
}

#[test]
fn ground_is_solid_beside_platforms_and_in_doubt_beside_walls() {
    assert_eq!(of_layers(Loader::new(), &["Ground", "Platforms", "Grass"]), ("##.".into(), String::new()));
    assert_eq!(of_layers(Loader::new(), &["Ground", "Collision"]), (".#".into(), String::new()));
    let (solid, warning) = of_layers(Loader::new(), &["Ground", "Walls"]);
    assert!(solid == ".#" && warning.contains("`Ground`") && warning.contains("`also_solid`"));
    assert_eq!(
        of_layers(Loader::new().also_solid(["ground"]), &["Ground", "Walls", "Grass"]),
        ("##.".into(), String::new())
    );
}

#[test]
fn a_guess_is_a_warning_until_an_option_settles_it() {
    let (solid, warning) = of_layers(Loader::new(), &["One", "Two"]);
    assert!(solid == "##" && warning.contains("`One`, `Two`") && warning.contains("`solid`"));
    assert_eq!(of_layers(Loader::new().solid(["one"]), &["One", "Two"]), ("#.".into(), String::new()));
}

#[test]
fn walls_beside_a_collision_layer_may_be_art() {
    let (solid, warning) = of_layers(Loader::new(), &["wall", "collision"]);
    assert!(solid == "##" && warning.contains("`wall`") && warning.contains("`follow` to `collision`"));
    for loader in [Loader::new().follow([Convention::Collision]), Loader::new().ignore(["wall"])] {
        assert_eq!(of_layers(loader, &["wall", "collision"]), (".#".into(), String::new()));
    }
}

#[test]
fn walkable_properties_count_when_they_are_followed() {
    let tile = |id, name, value| {
        format!(r#"<tile id="{id}"><properties><property name="{name}" value="{value}"/></properties></tile>"#)
    };
    let tiles = [tile(0, "walkable", false), tile(1, "isWalkable", true), tile(2, "blocked", true)].concat();
    let tileset = format!(r#"<tileset tilewidth="16" tileheight="16">{tiles}</tileset>"#);
    let read = |loader| {
        verdicts(&load(&loader, &[("a.tmx", &tmx(&layer("Tiles", "1,2,3,4"))), ("set.tsx", &tileset)]).unwrap())
    };
    let (solid, warning) = read(Loader::new());
    assert!(solid == "####" && warning.contains("`follow` to `walkable`"));
    assert_eq!(read(Loader::new().follow([Convention::Walkable])), ("#.#.".into(), String::new()));
}

#[test]
fn enum_tags_name_tiles_even_under_others_and_are_solid_if_nothing_else_is() {
    let mut project = ldtk::project("Free");
    let tags = json!([{ "enumValueId": "Wall", "tileIds": [7] }, { "enumValueId": "Ice", "tileIds": [7, 8] }]);
    project["defs"]["tilesets"] = json!([{ "uid": 5, "enumTags": tags }]);
    let tiles = json!([{ "px": [0, 0], "t": 7 }, { "px": [0, 0], "t": 9 }, { "px": [8, 0], "t": 8 }]);
    project["levels"][0]["layerInstances"][0] = json!({ "__identifier": "Art", "__type": "Tiles", "__cWid": 2, "__cHei": 2,
        "__gridSize": 8, "__tilesetDefUid": 5, "layerDefUid": 3, "gridTiles": tiles });
    let read = |loader: Loader, project: &serde_json::Value| {
        let level = load(&loader.levels(["A"]), &[("a.ldtk", &project.to_string())]).unwrap();
        let colliders = level.as_map().unwrap().colliders().unwrap();
        ([4.0, 12.0].map(|x| solid_at(&colliders, x, 104.0)), warnings(&level).contains("`tags`"))
    };
    assert_eq!(read(Loader::new(), &project), ([false, false], true));
    assert_eq!(read(Loader::new().follow([Convention::Tags]), &project), ([true, false], false));
    assert_eq!(read(Loader::new().also_solid(["Art/ice"]), &project), ([true, true], false));
    project["levels"][0]["layerInstances"].as_array_mut().unwrap().pop();
    assert_eq!(read(Loader::new(), &project), ([true, false], false));
}

#[test]
fn hexagons_are_spaced_in_whole_pixels_as_tiled_draws_them() {
    for (axis, size, step) in
        [("y", [32, 32], [32.0, 23.0]), ("y", [33, 31], [32.0, 23.0]), ("x", [32, 33], [23.0, 32.0])]
    {
        let text = format!(
            r#"<map orientation="hexagonal" hexsidelength="15" staggeraxis="{axis}" tilewidth="{}" tileheight="{}">{}</map>"#,
            size[0],
            size[1],
            layer("Walls", "1")
        );
        let map = crate::map(&Loader::new().y_down(true), &[("a.tmx", &text)]);
        let grid = map.layers()[0].grid.as_ref().unwrap();
        assert_eq!(grid.corner([100, 100].into()).to_array(), step.map(|step| 100.0 * step));
    }
}
