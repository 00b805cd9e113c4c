use glam::DVec2;
use muro_levels::{Loader, Map, Property};
use serde_json::{Value, json};

use crate::{map, solid_at};

fn level(name: &str, x: i32) -> Value {
    let hero = json!({ "__identifier": "Hero", "__pivot": [0.5, 1], "px": [4, 8], "width": 4, "height": 6,
        "fieldInstances": [{ "__identifier": "goal", "__value": { "cx": 1, "cy": 0 } }] });
    let layer = |name, kind, uid, cells: &[u32], entities: &[Value]| {
        json!({ "__identifier": name, "__type": kind, "__cWid": 2, "__cHei": 2, "__gridSize": 8, "__pxTotalOffsetX": 1,
            "layerDefUid": uid, "intGridCsv": cells, "entityInstances": entities })
    };
    let layers = [layer("Actors", "Entities", 2, &[], &[hero]), layer("Collisions", "IntGrid", 1, &[0, 2, 1, 3], &[])];
    json!({ "identifier": name, "worldX": x, "worldY": 100, "pxWid": 16, "pxHei": 16, "layerInstances": layers })
}

pub fn project(layout: &str) -> Value {
    let values = json!([{ "value": 1, "identifier": "dirt" }, { "value": 3, "identifier": "one_way" }, { "value": 2, "identifier": "ladder" }]);
    json!({ "defs": { "layers": [{ "uid": 1, "intGridValues": values }] }, "worldLayout": layout, "levels": [level("A", 0), level("B", 50)] })
}

fn read(loader: Loader, mut project: Value) -> Map {
    let external = project["levels"][1].to_string();
    project["levels"][1]["layerInstances"] = Value::Null;
    project["levels"][1]["externalRelPath"] = "game/B.ldtkl".into();
    map(&loader, &[("maps/game.ldtk", &project.to_string()), ("maps/game/B.ldtkl", &external)])
}

#[test]
fn values_are_solid_by_name_in_every_level() {
    let colliders = read(Loader::new(), project("Free")).colliders().unwrap();
    assert!(solid_at(&colliders, 1.5, 112.0) && solid_at(&colliders, 51.5, 112.0));
    assert!(!solid_at(&colliders, 0.5, 112.0) && !solid_at(&colliders, 13.0, 104.0));
    let ladders = read(Loader::new().solid(["Collisions/ladder"]).levels(["b"]), project("Free")).colliders().unwrap();
    assert_eq!(ladders.iter().map(|collider| &*collider.name).collect::<Vec<_>>(), ["B/Collisions"]);
    assert!(solid_at(&ladders, 63.0, 104.0) && !solid_at(&ladders, 55.0, 112.0));
}

#[test]
fn linear_levels_follow_one_another_and_other_depths_are_set_aside() {
    assert!(solid_at(&read(Loader::new(), project("LinearVertical")).colliders().unwrap(), 5.0, 28.0));
    let mut stacked = project("Free");
    stacked["levels"][1]["worldDepth"] = 1.into();
    assert!(!solid_at(&read(Loader::new(), stacked.clone()).colliders().unwrap(), 55.0, 112.0));
    assert!(solid_at(&read(Loader::new().levels(["B"]), stacked).colliders().unwrap(), 55.0, 112.0));
}

#[test]
fn entities_keep_their_pivot_and_fields() {
    let map = read(Loader::new().scale(0.5), project("Free"));
    let hero = map.find("hero").unwrap();
    assert_eq!((hero.position, hero.centre()), (DVec2::new(2.5, -54.0), DVec2::new(2.5, -52.5)));
    assert_eq!(hero.properties["goal"], Property::Point(DVec2::new(6.5, -52.0)));
}
