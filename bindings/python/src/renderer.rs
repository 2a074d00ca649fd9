//! The renderers: offscreen ones on a thread of their own, and one in a host's OpenGL context.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, PoisonError};

use pleach::interop::{Error, ErrorCode, Result, guarded};
use pleach::{Backend, Frame, Image, Renderer, RendererOptions};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::calls::quick;
use crate::error::OrRaise;
use crate::handles::View;
use crate::values::Any;

type Job = (Frame, Option<Backend>, Sender<Result<Image>>);

/// Draws offscreen. A renderer is slow to start and cannot change threads, so one thread keeps them all.
pub(crate) fn render(frame: Frame, backend: Option<Backend>) -> Result<Image> {
    /// With the id of the process, since a forked child does not have the thread.
    static JOBS: Mutex<Option<(u32, Sender<Job>)>> = Mutex::new(None);
    let (reply, result) = channel();
    let mut jobs = JOBS.lock().unwrap_or_else(PoisonError::into_inner);
    let (process, sender) = jobs.get_or_insert_with(|| (std::process::id(), start_thread()));
    if *process != std::process::id() {
        let message =
            "a process that has rendered cannot render in a forked child; use multiprocessing's \"spawn\"";
        return Err(Error::new(ErrorCode::Unavailable, message));
    }
    _ = sender.send((frame, backend, reply));
    drop(jobs);
    result.recv().map_err(|error| Error::new(ErrorCode::Internal, error))?
}

fn start_thread() -> Sender<Job> {
    let (sender, jobs) = channel::<Job>();
    std::thread::spawn(move || {
        let mut renderers = HashMap::new();
        for (frame, backend, reply) in jobs {
            let image = guarded(|| {
                let renderer = match renderers.entry(backend) {
                    Entry::Occupied(own) => own.into_mut(),
                    Entry::Vacant(new) => new.insert(pleach::headless_renderer(
                        &RendererOptions::default().with_backend(backend),
                    )?),
                };
                Ok(renderer.render(&frame)?)
            });
            if image.is_err() {
                renderers.remove(&backend);
            }
            _ = reply.send(image);
        }
    });
    sender
}

/// Draws in the current OpenGL context, for `pleach.qt`. Unless it is closed, it leaves its objects to that context.
#[pyclass(unsendable, module = "pleach._native")]
pub(crate) struct OpenGlRenderer {
    inner: Option<ManuallyDrop<pleach::OpenGlRenderer>>,
    has_drawn: bool,
}

#[pymethods]
impl OpenGlRenderer {
    #[new]
    fn new(address_of: &Any<'_>) -> PyResult<Self> {
        let load = |name: &CStr| {
            let address = address_of
                .call1((PyBytes::new(address_of.py(), name.to_bytes()),))
                .and_then(|own| own.extract());
            std::ptr::with_exposed_provenance::<c_void>(address.unwrap_or(0))
        };
        // SAFETY: only `pleach.qt` makes one, and it keeps the context current for each call. Dropping makes no call.
        let inner =
            guarded(|| Ok(unsafe { pleach::OpenGlRenderer::hosted(load, &RendererOptions::default()) }?));
        Ok(Self { inner: Some(ManuallyDrop::new(inner.or_raise()?)), has_drawn: false })
    }

    /// Draws a frame if one is due, and shows the last one in a framebuffer.
    fn paint(&mut self, py: Python<'_>, view: &View, framebuffer: u32) -> PyResult<()> {
        let view = &view.shared;
        quick(py, view.document(), || {
            let renderer =
                self.inner.as_mut().ok_or_else(|| Error::new(ErrorCode::Closed, "the renderer is closed"))?;
            let (is_due, size) =
                view.read(|view, scene| Ok((view.needs_frame(scene), view.size().as_ivec2())))?;
            if is_due || !self.has_drawn {
                view.draw(|frame| renderer.draw(frame))?;
                self.has_drawn = true;
            }
            Ok(renderer.show_in(framebuffer, [0, 0, size.x, size.y])?)
        })
    }

    /// Frees the renderer's objects.
    fn close(&mut self) {
        self.inner.take().map(ManuallyDrop::into_inner);
    }
}
