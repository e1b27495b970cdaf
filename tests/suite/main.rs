//! Tests of the library and the program, from outside. `twin` holds the slow twins.

mod bad_input;
mod commands;
mod files;
mod misere;
mod program;
mod properties;
mod search;
mod sequences;
mod sources;
mod twin;
