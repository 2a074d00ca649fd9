//! What the module asks of its worker, which `worker/host.ts` gives.

use std::io;
use std::ops::ControlFlow;

use pleach::ByteSource;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "pleach:host")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readRange)]
    fn read_range(offset: f64, buffer: &mut [u8]) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(catch, js_name = readSideFile)]
    fn read_side_file(path: &str) -> Result<Vec<u8>, js_sys::Error>;

    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(fraction: f64);

    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// The file that the worker has opened, which has this size.
pub(crate) struct Source(pub(crate) u64);

impl ByteSource for Source {
    fn size(&self) -> io::Result<u64> {
        Ok(self.0)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        read_range(offset as f64, buffer).map_err(io_error)
    }
}

pub(crate) fn side_file(path: &str) -> io::Result<Vec<u8>> {
    read_side_file(path).map_err(io_error)
}

/// Never cancels, since a busy worker hears nothing. The page ends the worker instead.
pub(crate) fn progress(fraction: f64) -> ControlFlow<()> {
    report_progress(fraction);
    ControlFlow::Continue(())
}

fn io_error(error: js_sys::Error) -> io::Error {
    let kind = if error.name() == "NotFoundError" { io::ErrorKind::NotFound } else { io::ErrorKind::Other };
    io::Error::new(kind, String::from(error.message()))
}

/// A panic ends in a trap, which has no message of its own.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
}
