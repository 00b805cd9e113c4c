use muro_levels::ErrorKind::{self, BadOption, Empty, Malformed, TooLarge, Unreadable, Unsupported};
use muro_levels::{Level, Loader};
use serde_json::{Value, json};

use crate::tiled::{TILESET, layer, packed, tmx, zlib};
use crate::{Dice, gltf, ldtk, load, obj};

const SELFISH: &str = r#"<template><object template="self.tx"/></template>"#;

#[track_caller]
fn refused(loader: &Loader, name: &str, text: &str, kind: ErrorKind, words: &str) {
    let error = load(loader, &[(name, text), ("set.tsx", TILESET), ("self.tx", SELFISH)]).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
}

fn square_with(pointer: &str, value: Value) -> String {
    let mut file = gltf::square();
    *file.pointer_mut(pointer).unwrap() = value;
    file.to_string()
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let check = |name, text: &str, kind, words| refused(&Loader::new(), name, text, kind, words);
    check("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9", Malformed, "a.obj, line 3: the face uses vertex 9");
    check("a.obj", "\nv nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", Malformed, "line 2: `nan`");
    check("a.obj", "v 0 0 0", Empty, "no triangles");
    check("a.fbx", "Kaydara", Unsupported, "a.fbx: is not a level");
    check("a.glb", "version https://git-lfs.github.com/spec/v1", Malformed, "LFS");
    check("a.gltf", &square_with("/nodes/0", json!({ "children": [0] })), Malformed, "cycle");
    let mut ring = gltf::square();
    (ring["nodes"], ring["scenes"]) = (json!([{ "mesh": 0 }, { "children": [2] }, { "children": [1] }]), json!([]));
    check("a.gltf", &ring.to_string(), Malformed, "node 1 is part of a cycle");
    check("a.gltf", &square_with("/asset", json!({ "version": "2.1", "minVersion": "2.1" })), Unsupported, "2.1");
    check("a.gltf", &square_with("/accessors/0/count", json!(4.5)), Malformed, "line 1: invalid type");
    check("a.gltf", &square_with("/accessors/0/count", json!(5)), Malformed, "accessor 0");
    check("a.gltf", &square_with("/buffers/0/uri", json!("gone.bin")), Unreadable, "gone.bin");
    check("a.tmx", &tmx("\n<layer width=\"wide\"/>"), Malformed, "line 2: width");
    check("a.tmx", &tmx(r#"<objectgroup><object template="self.tx"/></objectgroup>"#), Malformed, "self.tx: ");
    check("a.tmx", &tmx(&layer("a", "0")), Empty, "no cells");
    refused(&Loader::new().solid(["wals"]), "a.tmx", &tmx(&layer("Walls", "1")), BadOption, "Walls");
    refused(&Loader::new().scale(f64::NAN), "a.obj", obj::ROOM, BadOption, "scale");
    refused(&Loader::new().scale(1e300), "a.obj", obj::ROOM, Malformed, "beyond");
}

#[test]
fn small_files_cannot_ask_for_much() {
    let small = Loader::new().memory_limit(1 << 20);
    refused(&small, "a.gltf", &square_with("/accessors/0/count", json!(4_000_000_000u32)), TooLarge, "memory limit");
    refused(&small, "a.tmx", &tmx(&packed("zlib", &zlib(&vec![1; 4 << 20]))), Malformed, "too many tiles");
    refused(
        &small,
        "a.tmx",
        &tmx(&layer("a", "1")).replace(r#"height="1""#, r#"height="999999999""#),
        TooLarge,
        "memory limit",
    );
    refused(&small, "a.tmx", &tmx(&"<group>".repeat(50_000)), TooLarge, "limit of 64");
    refused(&Loader::new(), "a.tmj", &r#"{"layers":["#.repeat(50_000), TooLarge, "limit of 128");
    let polyline =
        format!(r#"<objectgroup><object><polyline points="{}"/></object></objectgroup>"#, "0,0 ".repeat(9000));
    refused(&small, "a.tmx", &tmx(&polyline), TooLarge, "memory limit");
    refused(&small, "a.tmj", &format!(r#"{{"layers":[{}{{}}]}}"#, "{},".repeat(9000)), TooLarge, "memory limit");
    let mut crowd = gltf::square();
    (crowd["nodes"], crowd["scenes"]) = (vec![json!({ "mesh": 0 }); 10_000].into(), json!([]));
    refused(&small, "a.gltf", &crowd.to_string(), TooLarge, "memory limit");
    assert!(load(&Loader::new(), &[("a.gltf", &crowd.to_string())]).is_ok());
}

#[test]
fn damaged_files_load_or_fail_without_panicking() {
    let objects = r#"<objectgroup name="Walls" offsetx="1"><object x="1" rotation="30"><polygon points="0,0 9,0 4,2 9,9 0,9"/></object>
        <object width="4" height="2"><ellipse/></object><object gid="1" width="4" height="2"/></objectgroup>"#;
    let files = [
        ("a.obj", obj::ROOM.into()),
        ("a.glb", gltf::glb()),
        ("a.gltf", gltf::square().to_string().into_bytes()),
        ("a.tmx", tmx(&(layer("a", "1,2,3") + objects)).into_bytes()),
        ("a.ldtk", ldtk::project("Free").to_string().into_bytes()),
    ];
    let numbers = ["0", "1", "-1", "7", "1e308", "1e-300", "2147483647", "4294967295", "18446744073709551615", ""];
    let (mut dice, loader) = (Dice(3), Loader::new().memory_limit(1 << 24));
    for (name, clean) in files {
        let mut loaded = 0;
        for _ in 0..3000 {
            let mut bytes = clean.clone();
            for _ in 0..=dice.below(3) {
                let at = dice.below(bytes.len());
                match bytes[at..].iter().position(u8::is_ascii_digit).filter(|_| dice.below(5) > 0) {
                    Some(ahead) => {
                        drop(bytes.splice(at + ahead..=at + ahead, numbers[dice.below(numbers.len())].bytes()))
                    }
                    None => bytes[at] = dice.below(256) as u8,
                }
            }
            let shaped = loader.load_bytes(name, &bytes, |_| Some(TILESET.into())).and_then(|level| match level {
                Level::Map(map) => map.colliders().map(|_| map.bounds().iter().all(|corner| corner.is_finite())),
                Level::Model(model) => model.shape().map(|_| model.bounds().iter().all(|corner| corner.is_finite())),
            });
            loaded += usize::from(shaped.is_ok());
            assert!(shaped.unwrap_or_else(|error| !error.path().as_os_str().is_empty()));
        }
        assert!((10..2990).contains(&loaded), "{name}: {loaded}");
    }
}

#[test]
fn a_json_error_blames_the_mistake_and_not_what_gltf_allows() {
    let error = |lines: &[&str]| {
        let text = format!("{{\"asset\": {{\"version\": \"2.0\"}},\r\n{}}}", lines.join(",\r\n"));
        load(&Loader::new(), &[("a.gltf", &text)]).unwrap_err()
    };
    let (bad_nodes, bad_meshes) = (r#""nodes": "née""#, r#""meshes": 7"#);
    assert_eq!(error(&[bad_nodes]).to_string(), "a.gltf, line 2: invalid type: string \"née\", expected a sequence");
    // The first of two mistakes, whatever the order of their keys.
    assert_eq!(error(&[bad_nodes, bad_meshes]), error(&[bad_nodes]));
    assert_eq!(error(&[bad_meshes, bad_nodes]), error(&[bad_meshes]));
    assert_eq!(error(&[r#""scene": 0"#, r#""nodes": [{"mesh": 0.5}]"#]).line(), Some(3));
    for allowed in [r#""é": 1, "scene": 0.0"#, r#""scene":0E0"#, r#""scene": -0"#, r#""scene": 0, "scene" : 0"#] {
        let error = error(&[allowed, bad_nodes]);
        assert!(error.to_string().contains("née"), "{allowed}: {error}");
    }
    assert_eq!(error(&[r#""scene": 0.0"#, "oops"]).line(), Some(3));
}
