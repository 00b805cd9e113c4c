//! The less common parts of Tiled's formats.

use muro_levels::{ErrorKind, Loader, Map, Property, Reason};

use crate::tiled::{layer, tmx};
use crate::{load, map};

/// A collision shape that covers the left half of a 16-pixel tile.
const LEFT_HALF: &str = r#"<objectgroup><object width="8" height="16"/></objectgroup>"#;

fn read(text: &str, attributes: &str, contents: &str) -> Map {
    let tileset = format!(r#"<tileset tilewidth="16" tileheight="16" {attributes}>{contents}</tileset>"#);
    map(&Loader::new(), &[("a.tmx", text), ("set.tsx", &tileset)])
}

/// Checks the left, top, right and bottom of the first layer's first solid piece, in the editor's pixels.
#[track_caller]
fn assert_box(map: &Map, expected: [f64; 4]) {
    let layer = &map.layers()[0];
    let [min, max] = match &layer.grid {
        Some(grid) => grid.tiles()[0].pieces[0].figure.bounds().map(|at| at + grid.corner(grid.cells()[0].position)),
        None => layer.objects[0].pieces[0].figure.bounds(),
    };
    let found = [min.x, -max.y, max.x, -min.y];
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

#[test]
fn a_tile_offset_moves_the_shapes() {
    let contents = format!(r#"<tileoffset x="3" y="-2"/><tile id="0">{LEFT_HALF}</tile>"#);
    assert_box(&read(&tmx(&layer("a", "1")), "", &contents), [3.0, -2.0, 11.0, 14.0]);
}

#[test]
fn a_large_image_grows_up_and_right_unless_it_is_fitted_to_the_cell() {
    let shape = r#"<objectgroup><object width="32" height="64"/></objectgroup>"#;
    let whole = format!(r#"<tile id="0"><image width="32" height="64"/>{shape}</tile>"#);
    let cut =
        format!(r#"<tile id="0" x="5" y="5" width="32" height="64"><image width="99" height="99"/>{shape}</tile>"#);
    for tile in [whole, cut] {
        let with = |attributes| read(&tmx(&layer("a", "1")), attributes, &tile);
        assert_box(&with(""), [0.0, -48.0, 32.0, 16.0]);
        assert_box(&with(r#"tilerendersize="grid""#), [0.0, 0.0, 16.0, 16.0]);
        assert_box(&with(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#), [4.0, 0.0, 12.0, 16.0]);
    }
}

#[test]
fn object_alignment_picks_the_anchor_of_a_tile_object() {
    let text = tmx(r#"<objectgroup><object gid="1" x="100" y="100" width="32" height="32"/></objectgroup>"#);
    for (name, left, top) in
        [("unspecified", 100.0, 68.0), ("topleft", 100.0, 100.0), ("center", 84.0, 84.0), ("right", 68.0, 84.0)]
    {
        let map = read(&text, &format!(r#"objectalignment="{name}""#), &format!(r#"<tile id="0">{LEFT_HALF}</tile>"#));
        assert_box(&map, [left, top, left + 16.0, top + 32.0]);
    }
}

#[test]
fn shapes_on_an_isometric_tileset_grid_are_diamonds() {
    let contents = r#"<grid orientation="isometric" width="16" height="8"/>
        <tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>"#;
    let map = read(&tmx(&layer("a", "1")), "", contents);
    assert_box(&map, [0.0, 8.0, 16.0, 16.0]);
    let corners = map.layers()[0].grid.as_ref().unwrap().tiles()[0].pieces[0].figure.contour();
    let diamond = [[0.0, 4.0], [8.0, 0.0], [16.0, 4.0], [8.0, 8.0]];
    assert!(corners.len() == 4 && diamond.iter().all(|&corner| corners.contains(&corner.into())), "{corners:?}");
}

#[test]
fn on_a_hexagonal_map_two_flags_turn_a_tile_by_half() {
    let text = tmx(&layer("a", &(1u32 << 29 | 1 << 28 | 1).to_string()));
    let text = text.replace(r#"orthogonal""#, r#"hexagonal" hexsidelength="8""#);
    assert_box(&read(&text, "", &format!(r#"<tile id="0">{LEFT_HALF}</tile>"#)), [8.0, 0.0, 16.0, 16.0]);
}

#[test]
fn a_tile_belongs_to_the_last_tileset_that_starts_at_or_before_it() {
    let second =
        format!(r#"<tileset firstgid="5" tilewidth="16" tileheight="16"><tile id="1">{LEFT_HALF}</tile></tileset>"#);
    assert_box(&read(&tmx(&(second.clone() + &layer("Walls", "6"))), "", ""), [0.0, 0.0, 8.0, 16.0]);
    assert_box(&read(&tmx(&(second + &layer("Walls", "2"))), "", ""), [0.0, 0.0, 16.0, 16.0]);
}

#[test]
fn parallax_on_a_group_sets_its_layers_aside() {
    let text = tmx(&format!(r#"<group parallaxx="0.5">{0}</group>{0}"#, layer("Walls", "1")));
    let map = read(&text, "", "");
    let [far, near] = [0, 1].map(|index| &map.layers()[index].grid.as_ref().unwrap().tiles()[0]);
    assert_eq!((far.reason, far.pieces.len(), near.pieces.len()), (Reason::Parallax, 0, 1));
}

#[test]
fn properties_keep_their_types_and_defaults() {
    let text = tmx(r#"<objectgroup><object name="a"><properties>
        <property name="lives" type="int"/><property name="speed" type="float" value="2.5"/>
        <property name="gun" type="class"><properties><property name="on" type="bool" value="true"/></properties></property>
        <property name="stops" type="list"><item type="int" value="4"/><item value="x"/></property>
        </properties></object></objectgroup>"#);
    let map = read(&text, "", "");
    let properties = &map.find("a").unwrap().properties;
    assert_eq!([&properties["lives"], &properties["speed"]], [&Property::Number(0.0), &Property::Number(2.5)]);
    assert_eq!(properties["gun"], Property::Table([("on".into(), Property::Bool(true))].into()));
    assert_eq!(properties["stops"], Property::List(vec![Property::Number(4.0), Property::Text("x".into())]));
}

#[test]
fn text_images_and_unknown_elements_block_nothing() {
    let text = tmx(r#"<objectgroup name="Walls"><object x="1" y="2"><polyline points="0,0 9,4"/></object>
        <object width="9" height="9"><text>Exit</text></object></objectgroup>
        <imagelayer name="Walls"><image source="a.png"/></imagelayer><plugin id="mine" width="wide"/>"#);
    let map = read(&text, "", "");
    assert_box(&map, [1.0, 2.0, 10.0, 6.0]);
    assert_eq!((map.layers().len(), map.colliders().unwrap().len()), (1, 1));
}

#[test]
fn json_has_chunks_tilesets_and_templates_too() {
    let tileset =
        r#"{"tilewidth":16,"tileheight":16,"tiles":[{"id":0,"objectgroup":{"objects":[{"width":8,"height":16}]}}]}"#;
    let template = r#"{"tileset":{"firstgid":3,"source":"set.tsj"},"object":{"gid":3,"width":16,"height":16}}"#;
    let with = |layer: &str| {
        let text = format!(
            r#"{{"tilewidth":16,"tileheight":16,"tilesets":[{{"firstgid":1,"source":"set.tsj"}}],"layers":[{layer}]}}"#
        );
        map(&Loader::new(), &[("a.tmj", &text), ("set.tsj", tileset), ("a.tj", template)])
    };
    let chunked = r#"{"type":"tilelayer","startx":-2,"chunks":[{"x":-2,"y":1,"width":2,"height":1,"data":[0,1]}]}"#;
    assert_box(&with(chunked), [-16.0, 16.0, -8.0, 32.0]);
    assert_box(&with(r#"{"type":"objectgroup","objects":[{"template":"a.tj","x":5,"y":16}]}"#), [5.0, 0.0, 13.0, 16.0]);
}

#[test]
fn an_oblique_map_is_refused() {
    let text = tmx(&layer("a", "1")).replace("orthogonal", "oblique");
    assert_eq!(load(&Loader::new(), &[("a.tmx", &text)]).unwrap_err().kind(), ErrorKind::Unsupported);
}
