use pleach_geometry::Stamp;

use crate::error::RenderError;

/// A backend's latest request for an ID buffer, kept until another request replaces it.
#[derive(Debug)]
pub struct IdRequest<T>(Option<(Stamp, T)>);

impl<T> IdRequest<T> {
    /// Keeps a new request, and returns its ticket.
    pub fn replace(&mut self, request: T) -> Stamp {
        self.0.insert((Stamp::fresh(), request)).0
    }

    /// The request with this ticket.
    pub fn get(&mut self, ticket: Stamp) -> Result<&mut T, RenderError> {
        match &mut self.0 {
            Some((latest, request)) if *latest == ticket => Ok(request),
            _ => Err(RenderError::Superseded),
        }
    }
}

impl<T> Default for IdRequest<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// Converts the bytes of an ID buffer.
pub fn ids_from_bytes(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}
