//! Ctrl+C while a file is being written.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level::emulate_default_handler;

/// Defers the signals that end the program, so that a writer can remove its partial files first.
#[derive(Clone)]
pub(crate) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub(crate) fn defer() -> io::Result<Self> {
        let caught = Arc::default();
        for signal in [
            SIGINT,
            SIGTERM,
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ] {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        Ok(Self(caught))
    }

    /// Returns `Break` once a signal has arrived.
    pub(crate) fn check(&self) -> ControlFlow<()> {
        if self.0.load(SeqCst) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Ends the program as the signal would have, if one has come.
    pub(crate) fn resume(self) -> io::Result<()> {
        match self.0.load(SeqCst) {
            0 => Ok(()),
            signal => emulate_default_handler(signal as _),
        }
    }
}
