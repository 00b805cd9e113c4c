//! The character controller.

/// Runs each of these generic functions as a test in 2D and in 3D.
macro_rules! in_2d_and_3d {
    ($($name:ident),+ $(,)?) => {
        $(mod $name {
            #[test]
            fn in_2d() {
                super::$name::<muro::D2>();
            }

            #[test]
            fn in_3d() {
                super::$name::<muro::D3>();
            }
        })+
    };
}

mod company;
mod crowds;
mod ground;
mod knocks;
mod mass;
mod moves;
mod one_way;
mod platforms;
mod rig;
mod tiles;
mod walls;
