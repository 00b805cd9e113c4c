use glam::{DVec2, IVec2};
use muro_geometry::TileKind;
use muro_levels::{Loader, Property};

use crate::kinds::tmx;
use crate::ldtk::project;
use crate::{area, map, solid_at};

#[test]
fn a_map_with_y_down_is_the_mirror_image_of_one_with_y_up() {
    let flip = DVec2::new(1.0, -1.0);
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        let [up, down] =
            [false, true].map(|y_down| map(&Loader::new().y_down(y_down), &[("a.tmx", &tmx(orientation))]));
        let ([low, high], colliders) = (down.bounds(), [&up, &down].map(|map| map.colliders().unwrap()));
        assert_eq!(up.bounds(), [low.with_y(high.y) * flip, high.with_y(low.y) * flip]);
        let mut solid = 0;
        for (x, y) in (-20..120).flat_map(|x| (0..70).map(move |y| (f64::from(x) + 0.31, f64::from(y) + 0.43))) {
            assert_eq!(solid_at(&colliders[0], x, y), solid_at(&colliders[1], x, -y), "{orientation} at {x}, {y}");
            solid += usize::from(solid_at(&colliders[0], x, y));
        }
        assert!(solid > 300);
        assert_eq!(colliders[1].last().unwrap().one_way, Some(DVec2::NEG_Y));
        let [above, below] = [&up, &down].map(|map| map.find("one way").unwrap());
        assert_eq!((below.position, below.rotation), (above.position * flip, 30f64.to_radians()));
        let [above, below] = [&up, &down].map(|map| map.layers()[0].grid.as_ref().unwrap().outline(IVec2::ONE));
        assert!(above.iter().all(|&corner| below.contains(&(corner * flip))));
        assert!(area(&below.iter().map(DVec2::to_array).collect::<Vec<_>>()) > 0.0);
    }
}

#[test]
fn cells_and_points_are_as_the_editor_shows_them() {
    let map = map(&Loader::new().y_down(true).scale(0.1), &[("game.ldtk", &project("Free").to_string())]);
    let collider = &map.colliders().unwrap()[0];
    let tiles = collider.shape.tiles().unwrap();
    assert_eq!((collider.position, tiles.get([0, 1])), (DVec2::new(0.1, 10.0), TileKind::SOLID));
    assert_eq!(tiles.one_way(tiles.get([1, 1])), Some(DVec2::NEG_Y));
    let hero = map.find("hero").unwrap();
    assert_eq!(hero.position, DVec2::new(5.0, 108.0) * 0.1);
    assert_eq!(hero.properties["goal"], Property::Point(DVec2::new(13.0, 104.0) * 0.1));
}
