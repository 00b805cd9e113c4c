use muro_geometry::TileKind;
use muro_levels::{Collider, ErrorKind, Loader, Property};

use crate::ldtk::project;
use crate::{load, map, solid_at};

/// A row of two ice tiles, a slope of ice, its mirror image, water and a tile without a class; and some objects.
pub fn tmx(orientation: &str) -> String {
    let slippery = r#"<properties><property name="friction" type="float" value="0.02"/></properties>"#;
    format!(
        r#"<map orientation="{orientation}" width="6" height="2" tilewidth="16" tileheight="8" hexsidelength="4">
        <tileset firstgid="1" tilewidth="16" tileheight="8">
          <tile id="0" type="ice">{slippery}</tile><tile id="1" type="ice">{slippery}</tile><tile id="3" type="water"/>
          <tile id="2" type="ice"><objectgroup><object x="0" y="8"><polygon points="0,0 16,0 16,-8"/></object></objectgroup></tile>
        </tileset>
        <layer name="Walls" width="6" height="2" offsety="3"><data encoding="csv">0,0,0,0,0,0,2,1,3,2147483651,4,5</data></layer>
        <objectgroup name="Things">
          <object id="1" name="one way" x="10" y="40" width="30" height="4" rotation="30"/>
          <object id="2" name="Exit" x="60" y="40" width="10" height="10"><ellipse/></object>
        </objectgroup></map>"#
    )
}

fn name_at(collider: &Collider, cell: [i32; 2]) -> Option<&str> {
    let found = collider.shape.tiles().unwrap().get(cell);
    collider.kinds.iter().find(|kind| kind.tile_kind == Some(found)).map(|kind| &*kind.name)
}

#[test]
fn each_int_grid_value_has_its_own_kind_and_sensors_come_apart() {
    let text = project("Free").to_string();
    let colliders = |loader: Loader| map(&loader.levels(["A"]), &[("game.ldtk", &text)]).colliders().unwrap();
    let [plain] = &colliders(Loader::new())[..] else { panic!() };
    assert!(plain.kinds.is_empty() && !plain.sensor && plain.shape.tiles().unwrap().get([0, -2]) == TileKind::SOLID);
    let [solid, ladder] = &colliders(Loader::new().tile_kinds(true).sensors(["ladder"]))[..] else { panic!() };
    assert_eq!([[0, -2], [1, -2], [1, -1]].map(|cell| name_at(solid, cell)), [Some("dirt"), Some("one_way"), None]);
    assert_eq!([[0, -2], [1, -1]].map(|cell| name_at(ladder, cell)), [None, Some("ladder")]);
    assert_eq!((solid.sensor, ladder.sensor, &ladder.kinds[0].values[..]), (false, true, &[2][..]));
    assert_eq!(colliders(Loader::new().sensors(["ladder"]).ignore(["Collisions/2"])).len(), 1);
}

#[test]
fn tiles_of_a_class_share_a_kind_where_they_agree() {
    let loader = Loader::new().tile_kinds(true).sensors(["water", "exit"]);
    let colliders = map(&loader, &[("a.tmx", &tmx("orthogonal"))]).colliders().unwrap();
    let kinds: Vec<_> = colliders[0].kinds.iter().map(|kind| (&*kind.name, &kind.values[..])).collect();
    assert_eq!(kinds, [("ice", &[1, 2][..]), ("ice", &[3]), ("ice", &[3]), ("", &[5])]);
    assert_eq!(colliders[0].kinds[0].properties["friction"], Property::Number(0.02));
    let sensors: Vec<_> = colliders.into_iter().filter(|collider| collider.sensor).collect();
    assert!(solid_at(&sensors, 70.0, 15.0) && solid_at(&sensors, 65.0, 45.0) && !solid_at(&sensors, 5.0, 15.0));
}

#[test]
fn tiles_that_no_grid_holds_give_a_collider_for_each_kind() {
    let colliders = map(&Loader::new().tile_kinds(true), &[("a.tmx", &tmx("isometric"))]).colliders().unwrap();
    let kinds: Vec<_> =
        colliders[..4].iter().map(|one| (&*one.kinds[0].name, one.kinds[0].tile_kind, one.kinds.len())).collect();
    assert_eq!(kinds, ["ice", "ice", "ice", ""].map(|name| (name, None, 1)));
}

#[test]
fn options_that_cannot_apply_are_refused() {
    for loader in [Loader::new().tile_kinds(true), Loader::new().y_down(true), Loader::new().sensors(["*"])] {
        let error = load(&loader, &[("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")]).unwrap_err();
        assert!(error.kind() == ErrorKind::BadOption && error.to_string().contains("need a 2D level"));
    }
    let error = load(&Loader::new().sensors(["lava"]), &[("a.tmx", &tmx("orthogonal"))]).unwrap_err();
    assert!(error.to_string().contains("sensors: nothing in the level is named `lava`"));
}
