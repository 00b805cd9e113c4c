//! Each example scene shows what it says it does.

use muro::glam::DVec3;
use muro_levels::Level;
use muro_scene::SceneFile;
use serde_json::json;

use crate::{Trace, assert_near, distance, speed};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes");

fn run(name: &str) -> Trace {
    Trace::of(&SceneFile::open(format!("{FOLDER}/{name}.toml")).unwrap())
}

fn first_contact(trace: &Trace, name: &str) -> Option<usize> {
    trace.events("contact_begin", name).first().map(|event| event.0)
}

fn length(route: &[Vec<f64>]) -> f64 {
    route.windows(2).map(|leg| distance(&leg[0], &leg[1])).sum()
}

#[test]
fn discrete_detection_holds_a_slow_point_and_loses_a_fast_one() {
    let trace = run("tunnelling-discrete");
    assert_eq!((first_contact(&trace, "9 m/s"), first_contact(&trace, "54 m/s")), (Some(67), None));
    assert!(trace.end("9 m/s")[0] < 10.06 && trace.end("54 m/s")[0] > 70.0);
}

#[test]
fn a_higher_tick_rate_only_moves_the_limit() {
    let trace = run("tunnelling-120hz");
    assert_eq!((first_contact(&trace, "54 m/s"), first_contact(&trace, "108 m/s")), (Some(23), None));
}

#[test]
fn continuous_detection_stops_every_point_at_the_exact_time() {
    let trace = run("tunnelling-continuous");
    for speed in [9.0, 54.0, 5400.0] {
        let name = format!("{speed} m/s");
        let time = trace.events("contact_begin", &name)[0].1["time"].as_f64().unwrap();
        assert_near(&[time * speed, trace.end(&name)[0]], &[10.0, 10.0], 2e-3);
    }
}

/// Whether a straight leg passes through a triangle, by the signs of five volumes.
fn crosses([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let side = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p) > 0.0;
    side(a, b, c, from) != side(a, b, c, to)
        && side(from, to, a, b) == side(from, to, b, c)
        && side(from, to, b, c) == side(from, to, c, a)
}

#[test]
fn no_bullet_crosses_the_hall_and_all_keep_flying() {
    let (trace, level) = (run("bullets"), Level::load(format!("{FOLDER}/hall.obj")).unwrap());
    let model = level.as_model().unwrap();
    let triangles: Vec<_> = model.triangles().iter().map(|own| own.map(|i| model.vertices()[i as usize])).collect();
    assert_eq!(trace.names().len(), 200);
    for name in trace.names() {
        let route = trace.route(name);
        for leg in route.windows(2).map(|leg| [0, 1].map(|end| DVec3::from_slice(&leg[end]))) {
            assert!(!triangles.iter().any(|&triangle| crosses(leg, triangle)), "{name}: {leg:?}");
        }
        assert!(length(&route) > 30.0, "{name} went only {} m", length(&route));
    }
    let energy: f64 = trace.names().iter().map(|name| speed(trace.last(name))).map(|speed| speed * speed).sum();
    assert_near(&[energy / 200.0], &[1e4], 200.0);
}

#[test]
fn sprites_keep_bouncing_inside_the_screen() {
    let trace = run("sprites");
    for name in trace.names() {
        let route = trace.route(name);
        assert!(route.iter().all(|at| (9.0..631.0).contains(&at[0]) && (9.0..471.0).contains(&at[1])), "{name}");
        assert!(length(&route) > 200.0, "{name}");
    }
    assert!(trace.events("contact_begin", "bounds").len() > 20);
}

#[test]
fn agents_keep_walking_and_stay_out_of_the_voxels_and_each_other() {
    let file = SceneFile::open(format!("{FOLDER}/agents.toml")).unwrap();
    let (trace, slices) = (Trace::of(&file), file.scene().body[0].shape.as_ref().unwrap().slices.as_ref().unwrap());
    let is_solid = |at: &Vec<f64>| {
        let row = slices.get(at[1] as usize).and_then(|slice| slice.get((at[2] / 2.0) as usize));
        row.is_some_and(|row| row.as_bytes()[(at[0] / 2.0) as usize] == b'#')
    };
    let routes: Vec<_> = trace.names().iter().map(|name| trace.route(name)).collect();
    assert_eq!(routes.len(), 300);
    assert!(!routes.iter().flatten().any(is_solid));
    assert!(routes.iter().map(|route| length(route)).sum::<f64>() > 300.0 * 6.0);
    for (index, route) in routes.iter().enumerate() {
        assert!(routes[..index].iter().all(|other| distance(route.last().unwrap(), other.last().unwrap()) > 0.57));
    }
}

#[test]
fn the_flipper_sends_the_ball_up_the_table() {
    let trace = run("flipper");
    let hit = trace.events("contact_begin", "flipper")[0].0;
    assert!((36..=37).contains(&hit), "the ball meets the flipper in tick {hit}");
    assert!(speed(&trace.0[38]["bodies"]["ball"]) > 1.5);
    let route = trace.route("ball");
    assert!(route.iter().any(|at| at[1] > 0.3) && route.iter().all(|at| at[0].abs() < 0.15 && at[1] < 0.51));
}

#[test]
fn one_press_halts_and_the_other_crushes() {
    let trace = run("crusher");
    assert_eq!(trace.events("crush", "spared")[0].1["bodies"], json!(["spared", "gentle press"]));
    assert_eq!(trace.events("crush", "crushed")[0].1["against"], "floor");
    assert_near(&trace.end("gentle press"), &[-2.0, 1.5], 0.04);
    assert_near(&trace.end("crusher"), &[2.0, 3.5 - 2.0 * 80.0 / 60.0], 1e-9);
    assert_eq!((&trace.last("spared")["enabled"], &trace.last("crushed")["enabled"]), (&json!(null), &json!(false)));
    ["spared", "crushed"].iter().for_each(|name| assert_near(&trace.end(name)[1..], &[0.5], 0.02));
}

#[test]
fn the_balls_on_the_table_scatter_and_come_to_rest() {
    let trace = run("table");
    assert!(trace.names().iter().filter(|name| length(&trace.route(name)) > 0.1).count() >= 6);
    assert!(trace.names().iter().all(|name| speed(trace.last(name)) == 0.0));
    assert_eq!(trace.0[560]["bodies"], trace.0[600]["bodies"]);
}

#[test]
fn the_chain_keeps_its_length_and_the_ball_fells_the_wall() {
    let trace = run("chain");
    let route = trace.route("ball");
    assert!(route.iter().all(|at| distance(at, &[0.0, 11.0]) < 9.0 * 1.002) && route.iter().any(|at| at[0] > 5.0));
    assert!((0..21).filter(|index| trace.end(&format!("crate.{index}"))[0] > 5.5).count() > 7);
}

#[test]
fn the_car_crosses_the_bridge() {
    let trace = run("bridge");
    assert!(trace.end("rear wheel")[0] > 12.0 && trace.route("car").iter().all(|at| (0.4..1.1).contains(&at[1])));
}

#[test]
fn the_mob_gets_through_the_door() {
    let trace = run("mob");
    assert!(trace.names().len() == 50 && trace.names().iter().all(|name| trace.end(name)[0] > 0.0));
}

#[test]
fn a_grenade_throws_the_hammer_into_the_pond_and_spares_the_crate() {
    let trace = run("grenade");
    assert_eq!((trace.events("blast", "hammer").len(), trace.events("blast", "crate").len()), (1, 0));
    assert_near(&trace.end("crate"), &[-2.5, 0.3], 0.02);
    let splash = trace.events("sensor_enter", "hammer")[0].1;
    assert_eq!((&splash["colliders"][1], &splash["tile"]["kind"]), (&json!("pond"), &json!("water")));
    assert!(trace.end("hammer")[1] < 0.0);
}
