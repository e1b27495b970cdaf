//! Slow twins, straight from the definitions. They share no code with nimtab.

pub mod boards;
pub mod codes;
pub mod heaps;
pub mod named_games;
pub mod planar_map;
pub mod random_game;
pub mod scribe;
pub mod sums;
pub mod trees;
pub mod vectors;
