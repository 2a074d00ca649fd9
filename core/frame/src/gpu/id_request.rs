use pleach_geometry::Stamp;

use crate::RenderError;

/// What a backend keeps of its latest request for ids, until another replaces it.
#[derive(Debug)]
pub struct IdRequest<T>(Option<(Stamp, T)>);

impl<T> IdRequest<T> {
    /// Keeps a new request, and returns its ticket.
    pub fn replace(&mut self, request: T) -> Stamp {
        self.0.insert((Stamp::fresh(), request)).0
    }

    /// The request with this ticket.
    pub fn get(&mut self, ticket: Stamp) -> Result<&mut T, RenderError> {
        self.0
            .as_mut()
            .filter(|(kept, _)| *kept == ticket)
            .map(|(_, request)| request)
            .ok_or(RenderError::Superseded)
    }
}

impl<T> Default for IdRequest<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// The ids in the bytes of a target.
pub fn ids_from(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}
