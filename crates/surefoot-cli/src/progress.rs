use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this would only make a bar flicker.
const PATIENCE: Duration = Duration::from_millis(300);

/// A bar on standard error, if that is a terminal and the work takes a while. It clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    is_waiting: bool,
}

impl Progress {
    pub fn new(ticks: u64, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} tick {human_pos} of {human_len}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::hidden());
        let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), is_waiting: is_wanted }
    }

    pub fn advance(&mut self) {
        self.advance_by(1);
    }

    pub fn advance_by(&mut self, ticks: u64) {
        self.bar.inc(ticks);
        if self.is_waiting && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.is_waiting = false;
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.bar.elapsed()
    }
}
