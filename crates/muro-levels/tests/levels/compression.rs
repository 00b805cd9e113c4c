//! The files in `packed` hold one grid of 5 by 5 points, whose height is `x * z % 3`. `draco.glb` was written by Google's
//! encoder through glTF Transform, and the others by gltfpack 1.3 with `-cc` and with `-cz -ce khr -vpf`.

use muro_levels::{ErrorKind, Loader};

use crate::{Dice, vector_areas};

const FILES: [(&[u8], &str, bool); 3] = [
    (include_bytes!("packed/draco.glb"), "draco", cfg!(feature = "draco")),
    (include_bytes!("packed/meshopt.glb"), "meshopt", cfg!(feature = "meshopt")),
    (include_bytes!("packed/meshopt-khr.glb"), "meshopt", cfg!(feature = "meshopt")),
];

#[test]
fn a_packed_file_gives_its_grid_or_names_the_feature_that_it_needs() {
    for (bytes, feature, is_built) in FILES {
        let level = Loader::new().load_bytes("a.glb", bytes, |_| None);
        if !is_built {
            let error = level.unwrap_err();
            assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(&format!("`{feature}`")));
            continue;
        }
        let level = level.unwrap();
        let model = level.as_model().unwrap();
        assert!(model.warnings().is_empty() && model.triangles().len() == 32);
        for vertex in model.vertices() {
            let whole = vertex.round();
            assert!(vertex.distance(whole) < 1e-3 && whole.y == whole.x * whole.z % 3.0, "{feature}: {vertex}");
        }
        assert!(vector_areas(model).iter().all(|area| (area.y - 0.5).abs() < 1e-3), "{feature}");
    }
}

#[test]
fn damaged_packed_data_loads_or_is_refused() {
    let (mut dice, loader) = (Dice(5), Loader::new().memory_limit(1 << 20));
    for (clean, ..) in FILES {
        let mut refused = 0;
        for _ in 0..2000 {
            let mut bytes = clean.to_vec();
            let at = bytes.len() - 1 - dice.below(120);
            bytes[at] = dice.below(256) as u8;
            match loader.load_bytes("a.glb", &bytes, |_| None) {
                Ok(level) => assert!(level.as_model().unwrap().vertices().iter().all(|vertex| vertex.is_finite())),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 0);
    }
}
