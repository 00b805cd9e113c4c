//! Which named places are the player's start.

use muro_levels::Loader;

use crate::load;

fn starts(objects: &[&str]) -> Vec<String> {
    let objects: String = objects.iter().map(|rest| format!("<object {rest}</object>")).collect();
    let text = format!(r#"<map tilewidth="8" tileheight="8"><objectgroup>{objects}</objectgroup></map>"#);
    let landmarks = load(&Loader::new(), &[("a.tmx", &text)]).unwrap().landmarks();
    landmarks.into_iter().filter(|landmark| landmark.is_start).map(|landmark| landmark.name).collect()
}

#[test]
fn the_players_start_comes_first_and_a_potions_is_none() {
    let found = starts(&[
        r#"name="potion_spawn">"#,
        r#"name="Potion" type="Spawn">"#,
        r#"name="spawn"><properties><property name="item" value="potion"/></properties>"#,
        r#"name="EnemyStart">"#,
        r#"name="PlayerCamera">"#,
        r#"name="startled">"#,
        r#"name="spawnpoint 2">"#,
        r#"name="Ada" type="Hero">"#,
        r#"type="info_player_start">"#,
    ]);
    assert_eq!(found, ["info_player_start", "Ada", "spawnpoint 2"]);
}

#[test]
fn a_node_that_only_groups_meshes_is_no_landmark() {
    let mut file = crate::gltf::square();
    file["nodes"] = serde_json::json!([
        { "name": "House", "children": [1, 2] }, { "name": "Key" }, { "name": "Player", "children": [3] }, { "mesh": 0 },
    ]);
    let landmarks = load(&Loader::new(), &[("a.gltf", &file.to_string())]).unwrap().landmarks();
    assert_eq!(landmarks.iter().map(|landmark| &*landmark.name).collect::<Vec<_>>(), ["Player", "Key"]);
}
