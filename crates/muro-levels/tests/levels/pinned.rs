//! What each loader gives, bit for bit and in order.
//!
//! A snapshot holds a fingerprint of its level's shapes, and opens only against the same ones. If one of these tests
//! fails, a change here or in a dependency such as `earcut` has locked players out of their saved games: undo that,
//! and leave the files in `pinned/` as they are.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use muro_levels::{Figure, Level, Loader, Map, Model};
use serde_json::json;

use crate::load;

#[track_caller]
fn assert_pinned(loader: Loader, name: &str, text: &str, pinned: &str) {
    let mut found = String::new();
    match load(&loader, &[(name, text)]).unwrap() {
        Level::Model(model) => describe_model(&mut found, &model),
        Level::Map(map) => describe_map(&mut found, &map),
    }
    .unwrap();
    assert!(found.lines().eq(pinned.lines()), "{name} now gives:\n{found}");
}

fn describe_model(text: &mut String, model: &Model) -> std::fmt::Result {
    for vertex in model.vertices() {
        writeln!(text, "vertex {:?}", vertex.to_array())?;
    }
    for part in model.parts() {
        writeln!(text, "part {}, solid {}: {:?}", part.name, part.solid, &model.triangles()[part.triangles.clone()])?;
    }
    writeln!(text, "digest {:016x}", model.shape().unwrap().digest())
}

fn describe_map(text: &mut String, map: &Map) -> std::fmt::Result {
    for collider in map.colliders().unwrap() {
        let side = collider.one_way.map(|side| side.to_array());
        writeln!(text, "collider {} at {:?}, one-way {side:?}", collider.name, collider.position.to_array())?;
        for (cell, kind) in collider.shape.tiles().iter().flat_map(|tiles| tiles.cells()) {
            writeln!(text, "  cell {cell:?}: kind {}", kind.index())?;
        }
        writeln!(text, "  digest {:016x}", collider.shape.digest())?;
    }
    for object in map.objects() {
        for piece in &object.pieces {
            let (Figure::Polygon(points) | Figure::Polyline(points)) = &piece.figure else { continue };
            let points: Vec<_> = points.iter().map(|point| point.to_array()).collect();
            writeln!(text, "piece of {}: {points:?}", object.id)?;
        }
    }
    Ok(())
}

/// A quad, a concave face that no fan covers, a face that crosses itself, and a group that is left out.
#[test]
fn obj_gives_what_the_first_release_gave() {
    let obj = "o banner\nv 0 3 0\nv 1 3 0\nv 0 4 0.1\nf 1 2 3\n\
        o floor\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf -4/1/1 -3/1/1 -2/1/1 -1/1/1\n\
        o comb\nv 0 0 1\nv 5 0 1\nv 5 3 1\nv 4 3 1\nv 3.5 1 1\nv 2.5 2.7 1\nv 1 0.9 1\nv 0 3 1\n\
        f 8 9 10 11 12 13 14 15\n\
        g back\nf 15 14 13 12 11 10 9 8\n\
        g crossed\nf 4 6 5 7\n";
    assert_pinned(Loader::new().scale(0.3).ignore(["banner"]), "a.obj", obj, include_str!("pinned/obj.txt"));
}

/// A list, a strip and a fan, placed by nested, turned and mirrored nodes.
#[test]
fn gltf_gives_what_the_first_release_gave() {
    let corners = [[0.0, 0.0, 0.0], [1.1, 0.0, 0.0], [0.0, 0.7, 0.0], [1.1, 0.7, 0.3f32]];
    let mut buffer: Vec<u8> = corners.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    buffer.extend([3, 1, 0]);
    let position = json!({ "POSITION": 0 });
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [2, 0] }],
        "nodes": [
            { "name": "turned", "mesh": 0, "children": [1], "translation": [1, 2, 3], "rotation": [0, 0.6, 0, 0.8] },
            { "name": "mirrored", "mesh": 1, "scale": [-2, 1, 1] },
            { "name": "sheared", "mesh": 1, "matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1] },
        ],
        "meshes": [
            { "primitives": [{ "attributes": position, "indices": 1 }, { "attributes": position, "mode": 6 }] },
            { "primitives": [{ "attributes": position, "mode": 5 }] },
        ],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": buffer.len() }],
        "buffers": [{ "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&buffer)) }],
    });
    assert_pinned(Loader::new().scale(0.3), "a.gltf", &file.to_string(), include_str!("pinned/gltf.txt"));
}

/// Whole, sloped, flipped and one-way tiles, and an object of each form, on a square grid and a slanted one.
#[test]
fn tiled_gives_what_the_first_release_gave() {
    let tmx = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="3" columns="3">
            <tile id="1"><objectgroup>
                <object id="1" x="0" y="16"><polygon points="0,0 6,-3 8,-12 16,-16 16,0"/></object>
            </objectgroup></tile>
            <tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
        </tileset>
        <layer name="Walls" width="3" height="2" offsetx="3"><data encoding="csv">3,0,2147483650,1,2,1</data></layer>
        <objectgroup name="Collisions">
            <object id="1" x="5" y="40" width="20" height="6"/>
            <object id="2" x="30" y="40" width="20" height="6" rotation="30"/>
            <object id="3" x="60" y="40"><polygon points="0,0 50,0 50,30 40,30 35,10 25,27 10,9 0,30"/></object>
            <object id="4" x="0" y="80"><polyline points="0,0 10,5 20,-5"/></object>
            <object id="5" x="40" y="80" width="10" height="10"><ellipse/></object>
            <object id="6" x="60" y="80" width="20" height="10"><ellipse/></object>
            <object id="7" x="90" y="80" width="20" height="2" name="one-way ledge"/>
            <object id="8" x="120" y="80" width="32" height="16" gid="2"/>
        </objectgroup>
    </map>"#;
    assert_pinned(Loader::new().scale(0.1), "a.tmx", tmx, include_str!("pinned/tiled.txt"));
    let isometric = tmx.replace("orthogonal", "isometric");
    assert_pinned(Loader::new().scale(0.1), "a.tmx", &isometric, include_str!("pinned/tiled-isometric.txt"));
}

/// Two levels, each with solid, passable and one-way values, and a solid entity.
#[test]
fn ldtk_gives_what_the_first_release_gave() {
    let level = |name: &str, x: i32, cells: [u32; 6]| {
        let block = json!({ "__identifier": "Crate", "iid": name, "__pivot": [0.5, 1], "px": [4, 8], "width": 4,
            "height": 6, "fieldInstances": [{ "__identifier": "solid", "__value": true }] });
        json!({ "identifier": name, "worldX": x, "worldY": 100, "pxWid": 24, "pxHei": 16, "layerInstances": [
            { "__identifier": "Things", "__type": "Entities", "__cWid": 3, "__cHei": 2, "__gridSize": 8,
                "layerDefUid": 2, "entityInstances": [block] },
            { "__identifier": "Collisions", "__type": "IntGrid", "__cWid": 3, "__cHei": 2, "__gridSize": 8,
                "__pxTotalOffsetX": 1, "layerDefUid": 1, "intGridCsv": cells },
        ] })
    };
    let values = json!([
        { "value": 1, "identifier": "dirt" },
        { "value": 2, "identifier": "ladder" },
        { "value": 3, "identifier": "one_way" },
    ]);
    let project = json!({
        "defs": { "layers": [{ "uid": 1, "intGridValues": values }] },
        "worldLayout": "Free",
        "levels": [level("East", 50, [3, 2, 0, 1, 1, 1]), level("West", 0, [0, 0, 1, 1, 3, 2])],
    });
    assert_pinned(Loader::new().scale(0.1), "a.ldtk", &project.to_string(), include_str!("pinned/ldtk.txt"));
}
