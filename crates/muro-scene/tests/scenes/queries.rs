//! Contacts, all hits, and the options of a filter.

use serde_json::{Value, json};

use crate::{Trace, assert_mistake, assert_near, numbers};

const SCENE: &str = r#"dimensions = 2
ticks = 90
body = [
    { name = "floor", kind = "static", shape = { type = "tiles", size = [4, 1], rows = ["-", "", "", "", '#'] }, position = [-2, -1] },
    { name = "crate", kind = "dynamic", position = [0, 0.5], mass = 10, collider = [{ name = "base", shape = { type = "box", size = 1 } }] },
    { name = "lid", kind = "kinematic", shape = { type = "box", size = 1 }, position = [1, 0.5] },
]
[[query]]
name = "q"
tick = 90
"#;

fn ask(keys: &str) -> Value {
    Trace::of_text(&format!("{SCENE}{keys}")).0[90]["queries"]["q"].clone()
}

#[test]
fn contacts_name_colliders_and_tiles_and_give_the_force() {
    let contacts = ask("type = 'contacts'\nbody = 'crate'");
    let floor = contacts.as_array().unwrap().iter().find(|contact| contact["body"] == "floor").unwrap();
    assert_eq!((&floor["colliders"], &floor["tile"]), (&json!(["base", null]), &json!({ "cell": [0, 0] })));
    assert_near(&numbers(&floor["normal"]), &[0.0, -1.0], 1e-6);
    assert_near(&numbers(&floor["force"]), &[0.0, 98.1], 2.0);
}

#[test]
fn a_ray_or_cast_gives_all_hits_in_order() {
    for kind in ["type = 'ray'", "type = 'cast'\nshape = { type = 'ball', radius = 0.1 }"] {
        let hits = ask(&format!("{kind}\norigin = [9, 0.5]\ndirection = [-1, 0]\nall = true"));
        let names: Vec<_> = hits.as_array().unwrap().iter().map(|hit| json!([hit["body"], hit["collider"]])).collect();
        assert_eq!(names, [json!(["lid", null]), json!(["crate", "base"])]);
    }
}

#[test]
fn each_option_of_the_filter_changes_the_answer() {
    let ray = |keys: &str| ask(&format!("type = 'ray'\norigin = [0, 0.5]\ndirection = [0, 1]\n{keys}"));
    assert_eq!(ray("")["body"], "crate");
    assert_eq!(ray("leave_overlaps = true")["tile"]["cell"], json!([0, 4]));
    assert_eq!(ray("leave_overlaps = true\npass_one_way = true"), Value::Null);
    let overlap = "type = 'overlap'\norigin = [1, 0.5]\nshape = { type = 'box', size = 1.004 }";
    assert_eq!(ask(overlap), json!(["crate", "floor", "lid"]));
    assert_eq!(ask(&format!("{overlap}\nskip_touching = true")), json!(["lid"]));
    let pairs = |keys: &str| {
        let scene = SCENE.replace("[1, 0.5]", "[0.998, 0.5]").replace("tick = 90", "tick = 0");
        Trace::of_text(&format!("{scene}type = 'pairs'\n{keys}")).0[0]["queries"]["q"].clone()
    };
    assert_eq!((pairs(""), pairs("skip_touching = true")), (json!([["crate", "lid"]]), json!([])));
}

#[test]
fn a_key_that_a_query_would_not_obey_is_refused() {
    for (keys, key, words) in [
        ("type = 'contacts'\nbody = 'crate'\nsensors = true", "sensors", "`contacts`"),
        ("type = 'contacts'\nbody = 'nobody'", "body", "no body named"),
        ("type = 'ray'\nskip_touching = true", "skip_touching", "`ray`"),
        ("type = 'overlap'\npass_one_way = true", "pass_one_way", "`overlap`"),
        ("type = 'ray'\nall = true\nrewind_to = 90", "rewind_to", "`all`"),
    ] {
        assert_mistake(&format!("{SCENE}{keys}"), keys.lines().last().unwrap(), &format!("query[0].{key}"), words);
    }
}
