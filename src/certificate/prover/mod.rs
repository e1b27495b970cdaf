//! Chooses the lines of a certificate from what a solver knows. Nothing here needs to be trusted.

mod games;
mod misere;
mod normal;
mod replaced;
mod shapes;
mod sums;
mod witnesses;

pub(crate) use misere::MisereProof;
pub(crate) use normal::NormalProof;
