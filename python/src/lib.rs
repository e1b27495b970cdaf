//! The compiled part of the Python package. `package/nimtab` wraps it, and `_native.pyi` has its types.

mod call;
mod cells;
mod collector;
mod errors;
mod game;
mod listing;
mod numbering;
mod position;
mod query;
mod results;
mod rows;
mod ruleset;
mod shown;
mod shutdown;
mod solver;
mod turns;

use pyo3::prelude::*;

// Python aligns an object only to two words, so a class must box whatever needs more.
const _: () = {
    const fn fits<T>() -> bool {
        align_of::<T>() <= 2 * size_of::<usize>()
    }
    assert!(fits::<game::Game>() && fits::<numbering::Waiting>() && fits::<ruleset::Ruleset>());
    assert!(fits::<position::Position>() && fits::<position::Sum>() && fits::<solver::Solver>());
    assert!(fits::<results::Proof>() && fits::<results::Quotients>());
};

#[pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::position::{Position, Sum};
    #[pymodule_export]
    use crate::query::kinds;
    #[pymodule_export]
    use crate::results::{Proof, Quotients, save_certificate};
    #[pymodule_export]
    use crate::ruleset::Ruleset;
    #[pymodule_export]
    use crate::shown::{draw_table, lay_out, mark_table, render_table, save_picture, save_table};
    #[pymodule_export]
    use crate::solver::Solver;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
