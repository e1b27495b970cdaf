//! Misère play: outcomes, Grundy values, the genus, the class, the phylum and equality.
//!
//! The value of a sum does not follow from those of its parts, unless they are tame. So the work is
//! on whole sums, and is exponential. It is cut down in steps:
//!
//! 1. The [catalog] replaces each component that is not large by an equal *atom*.
//! 2. A [reduced sum](reduced_sum) is a multiset of atoms and large components, with \*1 and \*2
//!    counted apart.
//! 3. Without a large component, [every sum that arises](genera) gets its genus. With one, the
//!    proof-number search [runs on whole sums](play), and the [tail] of the genus is proved apart.
//! 4. The [class] belongs to the literal tree, so it is searched for on [literal sums](literal_sum),
//!    whose values come from step 3.
//!
//! A sum of one game's heaps first tries a [quotient](by_quotient). If that does not decide it, it
//! still [guides](guide) step 3. Some games are tame by a theorem, and need no step.

mod by_quotient;
mod catalog;
mod class;
mod compact;
mod equal_heaps;
mod equality;
mod evaluator;
mod evidence;
mod genera;
mod guesses;
mod guide;
mod keep;
mod knowledge;
mod literal_sum;
mod literal_trees;
mod moves;
mod names;
mod nim_heaps;
mod options;
mod oracle;
mod phylum;
mod play;
mod reduced_sum;
mod reduction;
mod restore;
mod stored_scope;
mod tail;
mod term;
mod topics;
mod unplayed;

pub(crate) use by_quotient::Extent;
pub(crate) use compact::compact;
pub(crate) use equality::{Cancelled, have_one_form, tell_apart};
pub(crate) use evaluator::Oracle;
pub(crate) use evidence::{Evidence, Summand};
pub(crate) use guesses::Guesses;
pub(crate) use knowledge::Misere;
pub(crate) use restore::audit;
pub(crate) use term::{SMALL_RANK, check_heap};
