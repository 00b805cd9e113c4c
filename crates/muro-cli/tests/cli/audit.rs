use std::path::Path;

use serde_json::{Value, json};

use crate::{muro, scratch};

/// A room of 10 by 10 that lacks y from 4 to 4.7 at x = 10.
fn write_room(folder: &Path, name: &str) {
    let points = [[10.0, 4.7], [10.0, 10.0], [0.0, 10.0], [0.0, 0.0], [10.0, 0.0], [10.0, 4.0]];
    let room = json!({ "name": name, "kind": "static", "shape": { "type": "polyline", "points": points } });
    let hero =
        json!({ "name": "hero", "kind": "character", "shape": { "type": "ball", "radius": 0.3 }, "position": [5, 5] });
    std::fs::write(folder.join("room.json"), json!({ "dimensions": 2, "body": [room, hero] }).to_string()).unwrap();
}

fn end_of_replay(folder: &Path, finding: &Value) -> Vec<f64> {
    let (_, trace, _) = muro(folder, &format!("run {} --trace -", finding["replay"].as_str().unwrap()));
    let last: Value = serde_json::from_str(trace.lines().last().unwrap()).unwrap();
    serde_json::from_value(last["bodies"]["probe"]["position"].clone()).unwrap()
}

#[test]
fn a_leak_fails_with_a_replay_and_a_clean_level_passes() {
    let folder = scratch("audit-leak");
    write_room(&folder, "probe");
    let (status, report, notes) = muro(&folder, "audit room.json --radius 0.6 --scale 2 --moves FLY --json");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!((status, &report["start"]), (1, &json!([10.0, 10.0])), "{notes}");
    assert!((report["leaks"][0]["width"].as_f64().unwrap() - 1.4).abs() < 0.02);
    assert!(end_of_replay(&folder, &report["leaks"][0])[0] > 20.0);

    let (status, text, _) = muro(&folder, "audit room.json --radius 0.4 --moves fly");
    assert!(status == 0 && text.contains("no leaks") && text.contains("0.92"), "{text}");
    assert!(!folder.join("muro-audit/leak-1.json").exists());
}

#[test]
fn a_fall_from_a_model_is_named_after_its_mesh() {
    let folder = scratch("audit-model");
    std::fs::write(folder.join("raft.obj"), "o deck\nv -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n").unwrap();
    let (status, report, _) = muro(&folder, "audit raft.obj --start -1,1,0 --radius 0.4 --moves walk --out a/b --json");
    let leaks = &serde_json::from_str::<Value>(&report).unwrap()["leaks"];
    assert_eq!((status, leaks.as_array().unwrap().len(), &leaks[0]["walls"]), (1, 1, &json!(["deck"])));
    assert!(end_of_replay(&folder, &leaks[0])[1] < -0.4);
}

#[test]
fn only_an_allowance_that_covers_the_opening_lets_it_pass() {
    let folder = scratch("audit-allow");
    write_room(&folder, "Hall");
    std::fs::write(folder.join("list.txt"), "# the front door\r\n10, 4.3, 0.5\r\n").unwrap();
    let status = |flags: &str| muro(&folder, &format!("audit room.json --radius 0.3 --moves fly {flags}")).0;
    let flags = ["--allow-list list.txt", "--allow h*l", "--allow -10,4.3,0.5", "--allow 10,4.3"];
    assert_eq!(flags.map(status), [0, 0, 1, 2]);
}

#[test]
fn a_search_out_of_time_does_not_pass() {
    let folder = scratch("audit-time");
    write_room(&folder, "room");
    let (status, text, _) = muro(&folder, "audit room.json --radius 0.4 --moves fly --time-limit 0");
    assert!(status == 1 && text.contains("Unexplored"), "{text}");
}

#[test]
fn names_stay_text_on_the_page() {
    let folder = scratch("audit-names");
    write_room(&folder, "</svg><script>\"&");
    muro(&folder, "audit room.json --radius 0.3 --moves fly --top-speed 99 --corner-angle 100");
    let page = std::fs::read_to_string(folder.join("muro-audit/report.html")).unwrap();
    assert!(page.contains("&lt;/svg&gt;&lt;script&gt;&quot;&amp;") && !page.contains("<script"));
}

#[test]
fn a_bad_start_is_explained_and_the_suggestion_works() {
    let folder = scratch("audit-start");
    write_room(&folder, "room");
    let audit = |start: &str| muro(&folder, &format!("audit room.json --radius 0.3 --moves fly --start {start}"));
    let (status, _, message) = audit("0.1,5");
    assert!(status == 2 && message.contains("inside `room`"), "{message}");
    assert_eq!(audit(message.trim().rsplit(' ').next().unwrap()).0, 1);
    assert_eq!(["1,2,3", "nan,1", "-50,5"].map(|start| audit(start).0), [2; 3]);
}

#[test]
fn solid_colliders_are_walls_and_sensor_tiles_are_not() {
    let folder = scratch("audit-colliders");
    let leaks = |water: Value, door: Value| {
        let rows = ["#####", "#...#", "#...~", "#...#", "#####"];
        let shape = json!({ "type": "tiles", "size": 1, "rows": rows, "kinds": [{ "name": "water", "symbol": "~" }] });
        let water = json!([{ "name": "water", "tiles": "water", "sensor": water }]);
        let door =
            json!([{ "name": "leaf", "shape": { "type": "box", "size": 1 }, "position": [4.5, 2.5], "sensor": door }]);
        let bodies = json!([
            { "name": "room", "kind": "static", "shape": shape, "collider": water },
            { "name": "door", "kind": "static", "shape": { "type": "ball", "radius": 0.1 }, "sensor": true, "collider": door },
        ]);
        std::fs::write(folder.join("room.json"), json!({ "dimensions": 2, "body": bodies }).to_string()).unwrap();
        let (_, report, notes) = muro(&folder, "audit room.json --start 5,5 --scale 2 --radius 0.6 --moves fly --json");
        serde_json::from_str::<Value>(&report).expect(&notes)["leaks"].as_array().unwrap().len()
    };
    assert_eq!(
        [(true, true), (false, true), (true, false)].map(|(water, door)| leaks(water.into(), door.into())),
        [1, 0, 0]
    );
}
