//! Tile maps, voxels, and floors in many pieces.

use super::rig::*;
use muro::{BodyDef, BodyId, Controller, Error, Shape, TileKind, Tiles, Vector};

in_2d_and_3d!(
    seams_in_a_floor_do_not_snag,
    a_ball_bounces_straight_off_a_seam,
    seams_in_a_wall_do_not_catch_a_fall,
    it_fits_a_shaft_and_a_tunnel_of_its_own_size,
    it_walks_over_a_hill_of_sloped_tiles,
    tiles_can_be_dug_and_built_around_it,
);

const PIXELS: Setup = Setup { metre: 16.0, ..BOX };

/// Adds a grid of one-metre tiles, whose last row is just under y = 0. `=` is one-way; `/` and `\` are ramps.
pub fn add_map<D: Space>(rig: &mut Rig<D>, rows: &[&str]) -> BodyId {
    let metre = rig.setup.metre;
    let prism = |corners: [[f64; 2]; 3]| {
        Shape::hull(corners.into_iter().flat_map(|[x, y]| [0.0, 1.0].map(|z| xyz::<D>(x, y, z) * metre))).unwrap()
    };
    let mut tiles = Tiles::<D>::new(D::Vector::splat(metre)).unwrap();
    let rising = tiles.add_kind(&prism([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])).unwrap();
    let falling = tiles.add_kind(&prism([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])).unwrap();
    let plank = Shape::aabb(xyz::<D>(0.0, 0.9, 0.0) * metre, D::Vector::splat(metre)).unwrap();
    let plank = tiles.add_one_way_kind(&plank, D::Vector::axis(1)).unwrap();
    for (row, y) in rows.iter().rev().zip(-1..) {
        for (letter, x) in row.chars().zip(0..) {
            let kinds = [('#', TileKind::SOLID), ('/', rising), ('\\', falling), ('=', plank)];
            let kind = kinds.iter().find(|kind| kind.0 == letter).map_or(TileKind::EMPTY, |kind| kind.1);
            tiles.set(D::cell(x, y), kind).unwrap();
        }
    }
    rig.add(BodyDef::fixed(tiles.into()).at(xyz::<D>(0.0, 0.0, -0.5 * metre)))
}

/// A hundred tiles in a row: as a grid, as separate boxes, and as segments or triangles.
fn floors<D: Space>(setup: Setup, gravity: f64) -> [Rig<D>; 3] {
    let [mut grid, mut boxes, mut sheet] = [(); 3].map(|_| Rig::new(setup, gravity));
    add_map(&mut grid, &[&"#".repeat(100)]);
    (0..100).map(f64::from).for_each(|x| _ = boxes.block([x, x + 1.0], [-1.0, 0.0]));
    sheet.sheet(&(0..=100).map(|x| [f64::from(x), 0.0]).collect::<Vec<_>>());
    [grid, boxes, sheet]
}

fn seams_in_a_floor_do_not_snag<D: Space>() {
    for mut rig in FIGURES.into_iter().flat_map(|figure| floors::<D>(Setup { figure, ..PIXELS }, 900.0 / 16.0)) {
        match rig.setup.figure {
            Figure::Box => rig.spawn_shape(rig.cuboid(0.75, 1.0), 0.5, 0.5),
            _ => rig.spawn(0.5, 0.0),
        }
        rig.control(Controller::new().step_height(0.0));
        rig.walk(7.5, 0.0);
        rig.watch(10.0, |rig| near((rig.state().ground().unwrap().normal - Vector::axis(1)).length(), 0.0, 1e-9));
        near(rig.x() * 16.0, 1208.0, 1e-6);
        near(rig.feet(), 0.0, 1e-9);
    }
}

fn a_ball_bounces_straight_off_a_seam<D: Space>() {
    for x in [31.9, 32.0, 32.1] {
        for mut rig in floors::<D>(PIXELS, 0.0) {
            let ball = BodyDef::dynamic(Shape::ball(4.0).unwrap()).restitution(1.0);
            let ball = rig.add(ball.at(xyz::<D>(x, 20.0, 0.0)).velocity(xyz::<D>(0.0, -300.0, 0.0)));
            rig.run(4.0 / 60.0);
            let ball = rig.world.body(ball).unwrap();
            near((ball.position() - xyz::<D>(x, 8.0, 0.0)).length(), 0.0, 1e-6);
            near((ball.velocity() - xyz::<D>(0.0, 300.0, 0.0)).length(), 0.0, 1e-6);
        }
    }
}

fn seams_in_a_wall_do_not_catch_a_fall<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        add_map(&mut rig, &["#"; 20]);
        rig.spawn(-0.4, 15.0);
        rig.walk(5.0, 0.0);
        rig.watch(1.5, |rig| assert!(!rig.grounded()));
        near(rig.feet(), 15.0 - 11.25, 1e-6);
    }
}

fn it_fits_a_shaft_and_a_tunnel_of_its_own_size<D: Space>() {
    let mut rig = Rig::<D>::new(PIXELS, 900.0 / 16.0);
    add_map(&mut rig, &["#.####", "#.####", "#....#", "######"]);
    rig.spawn_shape(rig.cuboid(1.0, 1.0), 1.5, 4.0);
    rig.run(1.0);
    near(rig.feet(), 0.0, 1e-3);
    rig.walk(4.0, 0.0);
    rig.run_grounded(1.0);
    near(rig.x(), 4.5, 1e-3);
}

fn it_walks_over_a_hill_of_sloped_tiles<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        add_map(&mut rig, &["..../\\", ".../##\\./#\\", "##############"]);
        rig.spawn(1.0, 0.0);
        rig.control(Controller::new().step_height(0.0));
        for (speed, end) in [(4.0, 13.0), (-4.0, 1.0)] {
            rig.walk(speed, 0.0);
            rig.run_grounded(3.0);
            near(rig.x(), end, 1e-3);
        }
    }
}

fn tiles_can_be_dug_and_built_around_it<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        let map = add_map(&mut rig, &["#####", "#####"]);
        rig.spawn(1.5, 1.0);
        rig.run_grounded(0.1);
        assert!(matches!(rig.world.set_tile(map, D::cell(1, 1), TileKind::SOLID), Err(Error::NoRoom { .. })));
        rig.world.set_tile(map, D::cell(3, 1), TileKind::SOLID).unwrap();
        rig.walk(4.0, 0.0);
        rig.run_grounded(0.5);
        near(rig.x(), 2.6, 1e-3);
        rig.world.set_tile(map, D::cell(2, 0), TileKind::EMPTY).unwrap();
        rig.run(1.0);
        near(rig.feet(), 0.0, 1e-3);
    }
}
