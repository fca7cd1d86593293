//! The module `mexly._native`. It passes text and JSON; the classes that users see are in `python/mexly`.
#![cfg(feature = "extension")]

mod function;
mod game;
mod running;
mod sweep;
mod values;

use std::ffi::OsString;

use pyo3::prelude::*;

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| mexly_cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("version", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<function::Function>()?;
    module.add_class::<game::Analysis>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<sweep::Results>()?;
    module.add_class::<sweep::Sweep>()?;
    module.add_function(wrap_pyfunction!(game::check, module)?)?;
    module.add_function(wrap_pyfunction!(values::calculate, module)?)?;
    module.add_function(wrap_pyfunction!(values::draw_value, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
