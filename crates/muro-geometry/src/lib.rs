//! Shapes, distances, sweeps and broad phases in 2D and 3D.
