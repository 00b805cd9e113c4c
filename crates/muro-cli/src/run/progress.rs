//! How far a long run has come, on stderr.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

const BAR_WIDTH: usize = 30;

/// On a terminal, a bar that appears after half a second and is wiped at the end. In a log, a line every 5 s.
pub struct Progress {
    what: &'static str,
    total: u64,
    started: Instant,
    next: Duration,
    on_terminal: bool,
    shown_width: usize,
}

impl Progress {
    pub fn new(what: &'static str, total: u64) -> Self {
        let on_terminal = stderr().is_terminal();
        let next = Duration::from_millis(if on_terminal { 500 } else { 5000 });
        Self { what, total, started: Instant::now(), next, on_terminal, shown_width: 0 }
    }

    pub fn update(&mut self, done: u64) {
        let elapsed = self.started.elapsed();
        if elapsed < self.next || done == 0 {
            return;
        }
        let fraction = done as f64 / self.total.max(done) as f64;
        let left = elapsed.as_secs_f64() * (1.0 / fraction - 1.0);
        let bar = "#".repeat((fraction * BAR_WIDTH as f64) as usize);
        let text = format!("[{bar:-<BAR_WIDTH$}] {} {done} of {}, {left:.0} s left", self.what, self.total);
        self.next = elapsed + Duration::from_millis(if self.on_terminal { 100 } else { 5000 });
        // A closed stderr is no reason to stop.
        let _ = if self.on_terminal {
            self.shown_width = self.shown_width.max(text.len());
            write!(stderr(), "{text:0$}\r", self.shown_width)
        } else {
            writeln!(stderr(), "{text}")
        };
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown_width > 0 {
            let _ = write!(stderr(), "{:1$}\r", "", self.shown_width);
        }
    }
}
