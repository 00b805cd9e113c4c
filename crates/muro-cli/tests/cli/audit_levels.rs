//! Audits of level files, as a team runs them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{muro, scratch};

const FLY: &str = "audit a.tmx --scale 0.0625 --radius 0.3 --moves fly";
/// A hall with a hole in its floor, and a sealed closet.
const HALL: [&str; 4] = ["############", "#.......#..#", "#.......#..#", "##.#########"];

fn write_map(folder: &Path, rows: [&str; 4]) {
    let cells: Vec<_> = rows.concat().chars().map(|cell| if cell == '#' { "1" } else { "0" }).collect();
    let point = |name, x| format!(r#"<object name="{name}" x="{x}" y="32"><point/></object>"#);
    let points = [point("potion_spawn", 160), point("PlayerStart", 100)].concat();
    let text = format!(
        r#"<map tilewidth="16" tileheight="16"><layer name="Walls" width="12" height="4"><data encoding="csv">{}</data></layer>
        <objectgroup>{points}<object name="lava" x="16" y="56" width="48" height="8"/></objectgroup></map>"#,
        cells.join(",")
    );
    fs::write(folder.join("a.tmx"), text).unwrap();
}

fn hall(name: &str) -> PathBuf {
    let folder = scratch(name);
    write_map(&folder, HALL);
    folder
}

fn report(folder: &Path, arguments: &str) -> Value {
    let (_, report, notes) = muro(folder, &format!("{arguments} --json"));
    serde_json::from_str(&report).expect(&notes)
}

#[test]
fn the_start_is_the_players_or_the_named_one_and_the_report_says_what_was_missed() {
    let folder = hall("audit-spawn");
    let from_player = report(&folder, FLY);
    assert_eq!(
        (&from_player["start"], &from_player["points_missed"][0]["name"]),
        (&json!([6.25, -2.0]), &json!("potion_spawn"))
    );
    let (status, text, _) = muro(&folder, &format!("{FLY} --start potion*"));
    assert!(status == 0 && text.contains("no leaks, with 1") && text.contains("PlayerStart at 6.25,-2"), "{text}");
    let (status, _, message) = muro(&folder, &format!("{FLY} --start nobody"));
    assert!(status == 2 && message.contains("PlayerStart"), "{message}");
}

#[test]
fn a_baseline_accepts_old_findings_and_not_new_or_wider_ones() {
    let folder = hall("audit-baseline");
    let status = |flags: &str| muro(&folder, &format!("{FLY} --baseline known.json {flags}")).0;
    assert_eq!(["", "--update-baseline --time-limit 0", "", "--update-baseline", ""].map(status), [2, 1, 2, 0, 0]);
    for (floor, wanted) in [("##.###.#####", 1), ("##..########", 1), ("############", 0)] {
        write_map(&folder, [HALL[0], HALL[1], HALL[2], floor]);
        assert_eq!(status(""), wanted, "{floor}");
    }
    assert!(muro(&folder, &format!("{FLY} --baseline known.json")).2.contains("is gone"));
}

#[test]
fn kill_volumes_and_a_region_leave_out_the_hole() {
    let folder = hall("audit-scope");
    let status = |flags: &str| muro(&folder, &format!("{FLY} {flags}")).0;
    assert_eq!(
        ["", "--kill lava", "--kill 1,-4,4,-3.5", "--kill-below -3.5", "--region 4,-5,9,1"].map(status),
        [1, 0, 0, 0, 0]
    );
    assert_eq!(
        ["--kill magma", "--kill 1,2,3", "--region 0,0,0,9", "--region 0,-5,3,1", "--kill-below nan"].map(status),
        [2; 5]
    );
}

#[test]
fn a_probe_in_metres_on_a_map_in_pixels_is_a_warning() {
    let folder = hall("audit-scale");
    assert_eq!(report(&folder, FLY)["warnings"], json!([]));
    let (_, _, notes) = muro(&folder, "audit a.tmx --radius 0.3 --moves fly --time-limit 0");
    assert!(notes.contains("tiny") && notes.contains("--scale"), "{notes}");
}

#[test]
fn a_levels_warnings_reach_every_command_until_a_flag_settles_them() {
    let folder = scratch("audit-warnings");
    fs::write(folder.join("a.obj"), "v 0 0 0\nv 0 0 4\nv 4 0 0\no floor\nf 1 2 3\no nav-navmesh\nf 1 2 3\n").unwrap();
    let audit = "audit a.obj --start 1,1,1 --radius 0.4 --moves walk";
    for command in ["inspect a.obj", audit] {
        assert!(report(&folder, command)["warnings"][0].as_str().unwrap().contains("nav-navmesh"));
        assert_eq!(report(&folder, &format!("{command} --follow godot"))["warnings"], json!([]));
    }
    assert!(muro(&folder, audit).2.contains("warning: a.obj: Godot's"));
    assert!(muro(&folder, "run muro-audit/leak-1.json").2.contains("nav-navmesh"));
    assert!(muro(&folder, "inspect a.obj").1.contains("warning: Godot's"));
}

#[test]
fn the_page_has_a_plan_for_each_storey_and_coordinates() {
    let folder = scratch("audit-storeys");
    let slab = |y: f64| json!({ "name": format!("slab {y}"), "kind": "static", "shape": { "type": "box", "size": [6, 0.2, 6] }, "position": [0, y, 0] });
    fs::write(folder.join("a.json"), json!({ "dimensions": 3, "body": ([-0.1, 3.9, 7.9].map(slab)) }).to_string())
        .unwrap();
    muro(&folder, "audit a.json --start 0,1,0 --radius 0.4 --moves walk");
    let page = fs::read_to_string(folder.join("muro-audit/report.html")).unwrap();
    assert_eq!(page.matches("<figure class=\"plan").count(), 2);
    assert!([">y = 0.0", ">y = 4.0", ">x 2<", ">z -2<"].iter().all(|words| page.contains(words)));
}
