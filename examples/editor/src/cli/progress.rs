use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// Draws a bar on standard error if that is a terminal, and clears it when it is dropped.
pub(crate) fn bar(doing: &'static str) -> impl Fn(f64) -> ControlFlow<()> + Send + Sync {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
    let bar = bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
    move |share| {
        if bar.elapsed() > PATIENCE {
            bar.set_position((share * STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    }
}
