use std::fs;
use std::io::Write;

use base64::Engine;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::DVec2;
use muro_levels::{Collider, Level, Loader, Property, Reason};

use crate::{Dice, area, map, solid_at};

/// Tile 1 has a shape near its top left corner that no flip leaves in place; tile 2 has none; tile 3 is one-way.
pub const TILESET: &str = r#"<tileset tilewidth="16" tileheight="16">
  <tile id="0"><objectgroup><object x="0" y="4" width="2" height="2"/></objectgroup></tile>
  <tile id="2"><properties><property name="oneWay" type="bool" value="true"/></properties></tile>
</tileset>"#;

pub fn tmx(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" height="2" tilewidth="16" tileheight="16"><tileset firstgid="1" source="set.tsx"/>{layers}</map>"#
    )
}

pub fn layer(name: &str, ids: &str) -> String {
    format!(
        r#"<layer name="{name}" width="{}" height="1"><data encoding="csv">{ids}</data></layer>"#,
        ids.split(',').count()
    )
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let text = base64::prelude::BASE64_STANDARD.encode(bytes);
    format!(
        r#"<layer name="a" width="3" height="1"><data encoding="base64" compression="{compression}"> {text} </data></layer>"#
    )
}

fn colliders(text: &str) -> Vec<Collider> {
    map(&Loader::new(), &[("a.tmx", text), ("set.tsx", TILESET)]).colliders().unwrap()
}

#[test]
fn every_encoding_gives_the_same_map() {
    let read = |text: &str| map(&Loader::new(), &[("a.json", text), ("set.tsx", TILESET)]);
    let bytes = [2u32, 0, 1 << 31 | 1].map(u32::to_le_bytes).concat();
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&bytes).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let clean = read(&tmx(&layer("a", "2,0,2147483649")));
    assert_eq!(clean.layers()[0].grid.as_ref().unwrap().cells().len(), 2);
    for (compression, data) in [("zlib", zlib(&bytes)), ("gzip", gzip.finish().unwrap()), ("zstd", zstd), ("", bytes)] {
        assert_eq!(read(&tmx(&packed(compression, &data))), clean, "{compression}");
    }
    let elements =
        r#"<layer name="a" width="3" height="1"><data><tile gid="2"/><tile/><tile gid="2147483649"/></data></layer>"#;
    assert_eq!(read(&tmx(elements)), clean);
    let json = r#"{"tilewidth":16,"tileheight":16,"tilesets":[{"firstgid":1,"source":"set.tsx"}],
        "layers":[{"type":"tilelayer","name":"a","width":3,"height":1,"data":[2,0,2147483649]}]}"#;
    assert_eq!(read(json), clean);
}

#[test]
fn all_eight_flips_move_a_tiles_shape() {
    for flags in 0..8u32 {
        let (x, y) = if flags & 1 != 0 { (5.0, 1.0) } else { (1.0, 5.0) };
        let (x, y) = (if flags & 4 != 0 { 16.0 - x } else { x }, if flags & 2 != 0 { 16.0 - y } else { y });
        let id = flags << 29 | 1;
        let object =
            format!(r#"<objectgroup><object gid="{id}" x="100" y="32" width="32" height="32"/></objectgroup>"#);
        let colliders = colliders(&tmx(&(layer("a", &id.to_string()) + &object)));
        assert!(solid_at(&colliders, x, y) && solid_at(&colliders, 100.0 + 2.0 * x, 2.0 * y), "{flags}");
        assert!(!solid_at(&colliders, 16.0 - x, y) && !solid_at(&colliders, y, x), "{flags}");
    }
}

#[test]
fn chunks_and_nested_offsets_add_up() {
    let colliders = colliders(&tmx(
        r#"<group name="Walls" offsetx="100"><group offsety="3"><layer name="a" offsetx="5"><data encoding="csv">
        <chunk x="-2" y="-4" width="1" height="2">0,2</chunk></data></layer></group></group>"#,
    ));
    let tiles = colliders[0].shape.tiles().unwrap();
    assert_eq!(tiles.cells().collect::<Vec<_>>(), [([-2, 2], muro_geometry::TileKind::SOLID)]);
    assert!(
        solid_at(&colliders, 73.5, -44.5) && solid_at(&colliders, 88.5, -29.5) && !solid_at(&colliders, 72.5, -44.5)
    );
}

#[test]
fn objects_turn_clockwise_about_their_position() {
    let colliders =
        colliders(&tmx(r#"<objectgroup name="Collision"><object x="10" y="10" width="20" height="2" rotation="90"/>
        <object x="50" y="0" width="40" height="10"><ellipse/></object>
        <object x="100" y="0" width="10" height="40"><capsule/></object></objectgroup>"#));
    assert!([(9.0, 29.0), (89.0, 5.0), (100.5, 34.0)].iter().all(|&(x, y)| solid_at(&colliders, x, y)));
    assert!([(11.0, 11.0), (85.0, 1.0), (100.5, 39.0)].iter().all(|&(x, y)| !solid_at(&colliders, x, y)));
}

#[test]
fn concave_polygons_become_convex_parts_of_the_same_area() {
    let mut dice = Dice(2);
    for _ in 0..300 {
        let points = dice.skyline();
        let list: String = points.iter().map(|[x, y]| format!("{x},{y} ")).collect();
        let colliders =
            colliders(&tmx(&format!(r#"<objectgroup><object><polygon points="{list}"/></object></objectgroup>"#)));
        assert!((colliders[0].shape.volume() - area(&points)).abs() < 1e-9, "{list}");
        for &[x, y] in points.iter().filter(|[x, y]| *x > 0.0 && *y > 0.0) {
            assert!(solid_at(&colliders, x - 1e-3, y - 0.1) && !solid_at(&colliders, x - 1e-3, y + 0.1), "{list}");
        }
    }
}

#[test]
fn isometric_objects_line_up_with_diamond_cells() {
    let layers =
        layer("Walls", "0,2") + r#"<objectgroup><object name="middle" x="24" y="8"><point/></object></objectgroup>"#;
    let text = tmx(&layers).replace("orthogonal", "isometric").replace(r#"tilewidth="16""#, r#"tilewidth="32""#);
    let map = map(&Loader::new(), &[("a.tmx", &text), ("set.tsx", TILESET)]);
    assert_eq!(map.find("Middle").unwrap().position, DVec2::new(48.0, -16.0));
    let colliders = map.colliders().unwrap();
    assert!(solid_at(&colliders, 63.0, 16.0) && solid_at(&colliders, 48.0, 9.0) && !solid_at(&colliders, 60.0, 10.0));
}

#[test]
fn templates_fill_in_what_an_object_leaves_out() {
    let template = r#"<template><tileset firstgid="7" source="../set.tsx"/><object name="crate" gid="7" width="16" height="16">
        <properties><property name="solid" type="bool" value="true"/><property name="loot" value="gold"/></properties></object></template>"#;
    let text = tmx(r#"<objectgroup><object template="parts\big%20crate.tx" x="0" y="16" width="160">
        <properties><property name="loot">R&amp;D</property></properties></object></objectgroup>"#);
    let map = map(&Loader::new(), &[("a.tmx", &text), ("set.tsx", TILESET), ("parts/big crate.tx", template)]);
    assert_eq!(map.find("crate").unwrap().properties["loot"], Property::Text("R&D".into()));
    assert!(solid_at(&map.colliders().unwrap(), 19.0, 5.0) && !solid_at(&map.colliders().unwrap(), 21.0, 5.0));
}

#[test]
fn names_shapes_and_options_choose_what_is_solid() {
    let text = tmx(&[
        layer("Walls", "2"),
        layer("WallShadows", "1"),
        layer("Ground", "2"),
        layer("Rocks", "1"),
        layer("Planks", "3"),
    ]
    .concat());
    let verdicts = |loader: Loader| {
        let map = map(&loader, &[("a.tmx", &text), ("set.tsx", TILESET)]);
        let tiles = map.layers().iter().map(|layer| &layer.grid.as_ref().unwrap().tiles()[0]);
        tiles
            .map(|tile| tile.pieces.first().map_or('.', |piece| if piece.one_way { '^' } else { '#' }))
            .collect::<String>()
    };
    assert_eq!(verdicts(Loader::new()), "#..#^");
    assert_eq!(verdicts(Loader::new().solid(["ground", "planks/3"])), "..#.^");
    assert_eq!(verdicts(Loader::new().ignore(["wall*"]).one_way(["Rocks"])), "...^^");
    let unmarked =
        map(&Loader::new(), &[("a.tmx", &tmx(&(layer("a", "2") + &layer("Terrain", "2")))), ("set.tsx", TILESET)]);
    let reasons = unmarked.layers().iter().map(|layer| layer.grid.as_ref().unwrap().tiles()[0].reason);
    assert_eq!(reasons.collect::<Vec<_>>(), [Reason::Unmarked, Reason::Guess]);
}

#[test]
fn references_on_disk_survive_other_case_backslashes_and_utf16() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("références");
    fs::create_dir_all(folder.join("Tile Sets")).unwrap();
    fs::write(folder.join("Tile Sets/Été.tsx"), TILESET).unwrap();
    let text = tmx(&layer("a", "1")).replace("set.tsx", r".\tile%20sets\ÉTÉ.TSX");
    fs::write(folder.join("a.TMX"), text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).unwrap();
    let colliders = Level::load(folder.join("a.TMX")).unwrap().as_map().unwrap().colliders().unwrap();
    assert!(solid_at(&colliders, 1.0, 5.0) && !solid_at(&colliders, 8.0, 8.0));
}

#[test]
fn one_way_reaches_tiles_and_objects() {
    let bridge = r#"<objectgroup><object name="Jump-through" x="50" width="9" height="1"/></objectgroup>"#;
    let colliders = colliders(&tmx(&(layer("Walls", "2,3") + bridge)));
    let mut sides = Vec::new();
    colliders[0].shape.for_each_piece(&muro_geometry::Pose::IDENTITY, &mut |found| sides.push(found.one_way));
    assert_eq!(sides, [None, Some(DVec2::Y)]);
    assert_eq!((colliders[0].one_way, colliders[1].one_way), (None, Some(DVec2::Y)));
}

#[test]
fn staggered_and_hexagonal_cells_cover_the_plane_once() {
    let full = format!(r#"<layer width="6" height="6"><data encoding="csv">{}</data></layer>"#, "2,".repeat(36));
    for orientation in [r#"staggered""#, r#"hexagonal" hexsidelength="8""#] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            let attributes = format!(r#"{orientation} staggeraxis="{axis}" staggerindex="{index}""#);
            let colliders = colliders(&tmx(&full).replace(r#"orthogonal""#, &attributes));
            let cell_area = if orientation.starts_with("hex") { 192.0 } else { 128.0 };
            assert!((colliders[0].shape.volume() - 36.0 * cell_area).abs() < 1e-6, "{attributes}");
            assert!((0..900).all(|at| solid_at(&colliders, f64::from(at % 30) + 16.3, f64::from(at / 30) + 16.1)));
            // The first cell is in the map's corner unless its line is the shifted one.
            assert_eq!(solid_at(&colliders, 6.0, 6.0), index == "odd", "{attributes}");
        }
    }
}
