//! Files whose values can be checked: certificates, and the databases of other solvers.

pub(crate) mod certificate;
pub(crate) mod checker;
pub(crate) mod spr;
