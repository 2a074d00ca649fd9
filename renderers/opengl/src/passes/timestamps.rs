use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use glow::HasContext;
use pleach_frame::RenderError;

use crate::device::context::Context;

/// The device's clock at the start and the end of each submission. Unlike a query of the elapsed time, timestamps do not
/// disturb a host's own queries.
pub(crate) struct Timestamps {
    pending: VecDeque<glow::Query>,
    gl: Rc<Context>,
}

impl Timestamps {
    pub(crate) fn new(gl: &Rc<Context>) -> Self {
        Self { pending: VecDeque::new(), gl: gl.clone() }
    }

    pub(crate) fn write(&mut self) -> Result<(), RenderError> {
        // SAFETY: the name is used only after it is made.
        unsafe {
            let query = *self.pending.push_back_mut(self.gl.create_query().map_err(RenderError::Driver)?);
            self.gl.query_counter(query, glow::TIMESTAMP);
        }
        Ok(())
    }

    /// The time between the oldest two, if the device has reached both.
    pub(crate) fn take_time(&mut self) -> Option<Duration> {
        let gl = &self.gl;
        // SAFETY: the queries have been written, and no query buffer is bound.
        unsafe {
            self.pending
                .get(1)
                .filter(|&&end| gl.get_query_parameter_u32(end, glow::QUERY_RESULT_AVAILABLE) != 0)?;
            let queries = [self.pending.pop_front()?, self.pending.pop_front()?];
            let [start, end] = queries.map(|query| gl.get_query_parameter_u64(query, glow::QUERY_RESULT));
            queries.into_iter().for_each(|query| gl.delete_query(query));
            Some(Duration::from_nanos(end.saturating_sub(start)))
        }
    }
}

impl Drop for Timestamps {
    fn drop(&mut self) {
        // SAFETY: the driver keeps a query for as long as it must write to it.
        self.pending.drain(..).for_each(|query| unsafe { self.gl.delete_query(query) });
    }
}
