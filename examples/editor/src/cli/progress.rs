use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const SHOW_DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// A progress callback that draws a bar on standard error if that is a terminal. Dropping it clears the bar.
pub(crate) fn bar(message: &'static str) -> impl Fn(f64) -> ControlFlow<()> + Send + Sync {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
    let bar = bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    move |fraction| {
        if bar.elapsed() > SHOW_DELAY {
            bar.set_position((fraction * STEPS as f64) as u64);
        }
        ControlFlow::Continue(())
    }
}
