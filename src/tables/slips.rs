//! Tells a misspelt column of results from a spare column.

use super::column::Spec;

/// The result among `specs` whose name differs from this one by one character, by punctuation, or by
/// the order of its words.
pub(super) fn meant(name: &str, specs: &[Spec]) -> Option<Spec> {
    /// Words in their own right, that are one letter from `nimber`, `lives`, `options`, `firm` and `rare`.
    const SPARE: [&str; 5] = ["number", "lines", "option", "form", "rate"];
    let mut results = specs.iter().copied().filter(|spec| spec.is_result() && spec.name.len() > 1);
    let meant = results.find(|spec| {
        let synonyms = ["nimber", "grundy_value", "grundy_number"]
            .map(|synonym| spec.name.replace("grundy", synonym));
        is_slip(name, spec.name) || synonyms.iter().any(|synonym| is_slip(name, synonym))
    });
    meant.filter(|_| !SPARE.contains(&name))
}

fn is_slip(typed: &str, name: &str) -> bool {
    let [mut typed, mut name] = [typed, name]
        .map(|text| text.split(|c: char| !c.is_alphanumeric()).take(8).collect::<Vec<_>>());
    let is_near =
        |typed: &[&str], name: &[&str]| strsim::osa_distance(&typed.concat(), &name.concat()) <= 1;
    is_near(&typed, &name) || {
        typed.sort_unstable();
        name.sort_unstable();
        is_near(&typed, &name)
    }
}

pub(super) fn refusal(name: &str, meant: Spec) -> String {
    format!(
        "the column `{name}` would not be checked (did you mean `{}`?): mend its name, or give a \
         spare column another",
        meant.name
    )
}
