//! Tiled and LDtk levels.

use crate::game::{Game, assert_near, assert_says, at};
use bevy::prelude::*;
use bevy_muro::d2::*;
use bevy_muro::muro_levels::{LevelError, Loader};
use bevy_muro::spawn_level;

/// One row of stone, rubber and water, and beside it a ledge that is solid from above.
const TILED: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="ground" tilewidth="16" tileheight="16" tilecount="3" columns="3">
    <tile id="0" type="stone"/><tile id="1" type="rubber"/><tile id="2" type="water"/>
  </tileset>
  <layer id="1" name="Ground" width="3" height="1"><data encoding="csv">1,2,3</data></layer>
  <objectgroup id="2" name="Ledges"><object id="1" name="ledge" x="48" y="0" width="16" height="4"/></objectgroup>
</map>"#;

/// The same row.
const LDTK: &str = r#"{
  "jsonVersion": "1.5.3", "worldLayout": "Free", "externalLevels": false, "worlds": [],
  "defs": {"tilesets": [], "entities": [], "layers": [{
    "uid": 1, "identifier": "Ground", "__type": "IntGrid", "type": "IntGrid", "gridSize": 16,
    "intGridValues": [
      {"value": 1, "identifier": "stone"}, {"value": 2, "identifier": "rubber"}, {"value": 3, "identifier": "water"}
    ]
  }]},
  "levels": [{
    "identifier": "Start", "iid": "a", "uid": 0, "worldX": 0, "worldY": 0, "pxWid": 48, "pxHei": 16, "fieldInstances": [],
    "layerInstances": [{
      "__identifier": "Ground", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 16, "layerDefUid": 1,
      "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "intGridCsv": [1, 2, 3],
      "gridTiles": [], "autoLayerTiles": [], "entityInstances": []
    }]
  }]
}"#;

fn play(loader: Loader, path: &str, text: &str) -> Result<(Game, Entity), LevelError> {
    let mut game = Game::with(|app| _ = app.insert_resource(Gravity(Vec2::ZERO)).add_plugins(MuroPlugin::default()));
    game.listen::<CollisionStart>();
    let level = loader.scale(1.0 / 16.0).load_bytes(path, text.as_bytes(), |_| None)?;
    let level = spawn_level(&mut game.world().commands(), level.as_map().unwrap(), |kind, entity| {
        entity.insert_if(Restitution(1.0), || kind.name == "rubber");
    })?;
    game.world().flush();
    Ok((game, level))
}

fn throw(game: &mut Game, from: [f32; 2], speed: f32) -> Entity {
    let motion = (at(from[0], from[1], 0.0), LinearVelocity(Vec2::Y * speed));
    game.spawn((RigidBody::Dynamic, Collider::circle(0.25), motion))
}

#[test]
fn a_level_of_either_editor_has_stone_rubber_and_water() {
    for (path, text) in [("pool.tmx", TILED), ("pool.ldtk", LDTK)] {
        let loader = Loader::new().solid(["Ground"]).tile_kinds(true).sensors(["water"]);
        let (mut game, level) = play(loader, path, text).unwrap();
        game.edit::<Transform>(level).translation.x = 10.0;
        let balls = [10.5, 11.5, 12.5].map(|x| throw(&mut game, [x, 1.0], -8.0));
        game.run(20);
        assert_eq!(balls.map(|ball| game.get::<LinearVelocity>(ball).y.round()), [0.0, 8.0, -8.0], "{path}");
        let [splash] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
        assert_eq!((game.get::<Name>(splash.other).as_str(), splash.other_body), ("water", level));
        game.assert_no_refusals();
    }
}

#[test]
fn a_one_way_object_is_solid_from_above_whichever_way_y_points() {
    for up in [1.0, -1.0] {
        let loader = Loader::new().solid(["Ledges"]).one_way(["ledge"]).y_down(up < 0.0);
        let (mut game, _) = play(loader, "pool.tmx", TILED).unwrap();
        let ball = throw(&mut game, [3.5, -up], 8.0 * up);
        game.run(20);
        game.edit::<LinearVelocity>(ball).y *= -1.0;
        game.run(40);
        assert_near(game.position(ball).y, 0.25 * up);
    }
}

#[test]
fn a_level_with_nothing_solid_is_an_error() {
    let error = play(Loader::new().ignore(["Ground", "Ledges"]), "pool.tmx", TILED).err().unwrap();
    assert_says(error, "nothing solid");
}
