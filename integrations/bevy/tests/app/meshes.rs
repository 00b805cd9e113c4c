//! Colliders from meshes and scenes.

use crate::game::*;
use ColliderConstructor::{ConvexHullFromMesh, TrimeshFromMesh};
use bevy::prelude::*;
use bevy_asset::{AssetApp, AssetPlugin, Assets, Handle, RenderAssetUsages};
use bevy_mesh::{Indices, Mesh, Mesh2d, Mesh3d, PrimitiveTopology};
use bevy_muro::d2;
use bevy_muro::d3::*;

#[derive(Resource, Default)]
struct Ready(Vec<Entity>);

fn with_assets() -> Game {
    Game::with(|app| {
        app.add_plugins((AssetPlugin::default(), MuroPlugin::default(), d2::MuroPlugin::default()));
        app.init_asset::<Mesh>().init_resource::<Ready>();
        app.add_observer(|event: On<CollidersReady>, mut ready: ResMut<Ready>| ready.0.push(event.entity));
    })
}

fn meshes(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.world().resource_mut()
}

fn add(game: &mut Game, mesh: impl Into<Mesh>) -> Handle<Mesh> {
    meshes(game).add(mesh)
}

fn height(game: &mut Game, x: f32) -> Option<f32> {
    game.ray(Vec3::new(x, 10.0, 0.0), -Vec3::Y).map(|hit| hit.point.y)
}

#[test]
fn a_scene_gets_its_colliders_as_its_meshes_arrive() {
    let mut game = with_assets();
    let rules = ColliderConstructorHierarchy::new(TrimeshFromMesh)
        .with_constructor_for_name("Rock", ConvexHullFromMesh)
        .without_constructor_for_name("Grass");
    let level = game.spawn((rules, Transform::from_scale(Vec3::new(1.0, 2.0, 1.0))));
    game.run(2);
    let (block, late) = (add(&mut game, Cuboid::default()), meshes(&mut game).reserve_handle());
    // As in a glTF scene, a named node has its meshes as children.
    for (name, x, mesh) in [("Floor", 0.0, &block), ("Rock", 2.0, &block), ("Grass", 4.0, &block), ("Roof", 6.0, &late)]
    {
        game.spawn((Name::new(name), at(x, 0.0, 0.0), ChildOf(level), children![Mesh3d(mesh.clone())]));
    }
    game.spawn((Mesh3d(block), Collider::cuboid(1.0, 3.0, 1.0), at(8.0, 0.0, 0.0), ChildOf(level)));
    game.run(3);
    assert_eq!([0.0, 2.0, 4.0, 6.0, 8.0].map(|x| height(&mut game, x)), [Some(1.0), Some(1.0), None, None, Some(3.0)]);
    let inside = [0.0, 2.0].map(|x| game.ask(move |query| query.point_intersections(Vec3::X * x, &default())));
    assert_eq!(inside.map(|found| found.unwrap().len()), [0, 1]);
    assert_eq!(game.world().resource::<Ready>().0, []);
    meshes(&mut game).insert(&late, Cuboid::new(1.0, 2.0, 1.0).into()).unwrap();
    game.run(3);
    assert_eq!(height(&mut game, 6.0), Some(2.0));
    assert_eq!(game.world().resource::<Ready>().0, [level]);
    game.assert_no_refusals();
}

#[test]
fn a_hull_lands_on_a_mesh_and_an_edited_mesh_is_taken_again() {
    let mut game = with_assets();
    let (ground, block) = (add(&mut game, Cuboid::new(9.0, 2.0, 9.0)), add(&mut game, Cuboid::default()));
    game.spawn((Mesh3d(ground.clone()), TrimeshFromMesh));
    let body = game.spawn((RigidBody::Dynamic, Mesh3d(block), ConvexHullFromMesh, at(0.0, 2.0, 0.0)));
    game.run(50);
    assert_near(game.position(body).y, 1.5);
    meshes(&mut game).insert(&ground, Cuboid::new(9.0, 1.0, 9.0).into()).unwrap();
    game.run(50);
    assert_near(game.position(body).y, 1.0);
}

#[test]
fn a_flat_mesh_is_solid_with_its_hole_open() {
    let mut game = with_assets();
    let ring = add(&mut game, Annulus::new(2.0, 3.0));
    game.spawn((Mesh2d(ring), TrimeshFromMesh));
    game.run(2);
    let [in_hole, in_ring] =
        [0.0, 2.5].map(|x| game.spawn((RigidBody::Dynamic, d2::Collider::circle(0.1), at(x, 0.0, 0.0))));
    game.run(50);
    assert!((-1.91..-1.85).contains(&game.position(in_hole).y));
    assert_says(game.refusal(in_ring, Change::Spawn), "no room");
}

#[test]
fn a_mesh_that_cannot_be_a_collider_is_reported() {
    let empty = |topology| Mesh::new(topology, RenderAssetUsages::default());
    let three =
        |topology| empty(topology).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::X, Vec3::Y, Vec3::Z]);
    let cases = [
        (empty(PrimitiveTopology::TriangleList), "no positions"),
        (three(PrimitiveTopology::LineStrip), "not triangles"),
        (three(PrimitiveTopology::TriangleList).with_inserted_indices(Indices::U16(vec![0, 1, 9])), "vertex 9"),
    ];
    let mut game = with_assets();
    for (mesh, words) in cases {
        let mesh = add(&mut game, mesh);
        let entity = game.spawn((Mesh3d(mesh), TrimeshFromMesh));
        game.run(3);
        assert_says(game.refusal(entity, Change::Mesh), words);
    }
    assert!(Collider::trimesh_from_mesh(&three(PrimitiveTopology::TriangleStrip)).is_ok());
}

#[cfg(feature = "decompose")]
#[test]
fn a_closed_mesh_is_cut_into_a_dynamic_body_that_keeps_its_hollow() {
    let mut game = with_assets();
    // A thin V, with the two ends of its outline for each of its two sides.
    let outline = [[0.0, 0.0], [4.0, 1.0], [4.0, 1.25], [0.0, 0.25], [-4.0, 1.25], [-4.0, 1.0]];
    let corners: Vec<_> = [0.125, -0.125].iter().flat_map(|&z| outline.map(|[x, y]| [x, y, z])).collect();
    let front = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]];
    let back = front.map(|[a, b, c]| [c + 6, b + 6, a + 6]);
    let rim = (0..6).map(|a| [a, (a + 1) % 6]).flat_map(|[a, b]| [[b, a, a + 6], [b, a + 6, b + 6]]);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_indices(Indices::U32(front.into_iter().chain(back).chain(rim).flatten().collect()));
    let mesh = Mesh3d(add(&mut game, mesh));
    game.spawn((RigidBody::Dynamic, GravityScale(0.0), mesh, ColliderConstructor::ConvexDecompositionFromMesh));
    game.run(3);
    game.assert_no_refusals();
    assert!((0.24..0.4).contains(&height(&mut game, 0.0).unwrap()));
    assert_near(height(&mut game, 3.0).unwrap(), 1.0);
    let sheet = add(&mut game, Plane3d::default());
    let open = game.spawn((Mesh3d(sheet), ColliderConstructor::ConvexDecompositionFromMesh));
    game.run(3);
    assert_says(game.refusal(open, Change::Mesh), "mesh is open");
    assert_says(Collider::convex_decomposition([Vec3::X, Vec3::Y, Vec3::Z], [[0, 1, 2]]).unwrap_err(), "mesh is open");
}
