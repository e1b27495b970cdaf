//! The progress bar on standard error.

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};

use crate::solve::Progress;

impl Progress for ProgressBar {
    fn begin(&self, stage: &str, units: &str, total: Option<u64>) {
        let template = match total {
            Some(_) => format!(
                "{stage} {{wide_bar}} {{human_pos}}/{{human_len}} {units}, {{rate}}, {{eta}} left"
            ),
            None => format!("{stage} {{spinner}} {{human_pos}} {units}, {{rate}}, {{elapsed}}"),
        };
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        self.set_style(style.with_key(
            "rate",
            |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                #[allow(clippy::cast_sign_loss)]
                let rate = HumanCount(state.per_sec() as u64);
                _ = write!(out, "{rate}/s");
            },
        ));
        self.set_length(total.unwrap_or(u64::MAX));
        self.reset();
    }

    fn advance(&self, count: u64) {
        self.inc(count);
    }
}

pub(super) fn name_step(bar: &ProgressBar, step: String) {
    bar.set_style(ProgressStyle::default_spinner());
    bar.set_message(step);
}
