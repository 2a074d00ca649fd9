use std::cell::Cell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::{self, Int};
use crate::error::{Fault, Locate};
use crate::side_files::SideFiles;

/// The binary data of a file, and a budget for what may be made of it.
///
/// The budget is needed because accessors can overlap, and one without a view can claim any count.
pub(super) struct Buffers<'a> {
    views: &'a [json::BufferView],
    buffers: Vec<Bytes<'a>>,
    values_left: Cell<usize>,
}

enum Bytes<'a> {
    Chunk(&'a [u8]),
    Loaded(Rc<Vec<u8>>),
}

impl<'a> Buffers<'a> {
    const VALUES_FOR_ANY_FILE: usize = 1 << 22;
    const VALUES_PER_BYTE: usize = 8;

    pub(super) fn load(
        file: &'a json::File,
        mut chunk: Option<&'a [u8]>,
        file_size: usize,
        side_files: &mut SideFiles<'_>,
    ) -> Result<Self, Fault> {
        let load = |(index, buffer)| Bytes::load(buffer, chunk.take(), side_files).at("buffer", index);
        let buffers = file.buffers.iter().enumerate().map(load).collect::<Result<_, _>>()?;
        let values = (file_size + side_files.bytes_read()).saturating_mul(Self::VALUES_PER_BYTE);
        let values_left = Cell::new(values.saturating_add(Self::VALUES_FOR_ANY_FILE));
        Ok(Self { views: &file.buffer_views, buffers, values_left })
    }

    /// The bytes of a view, and its stride if it has one.
    pub(super) fn view(&self, index: Int) -> Result<(&[u8], Option<usize>), Fault> {
        let view = index.of(self.views, "buffer view")?;
        let buffer = view.buffer.of(&self.buffers, "buffer").at("buffer view", index)?.as_slice();
        let bytes = buffer.get(view.byte_offset.0..).and_then(|rest| rest.get(..view.byte_length.0));
        let overrun =
            || Fault::malformed(format!("buffer view {index} runs past the end of buffer {}", view.buffer));
        Ok((bytes.ok_or_else(overrun)?, Some(view.byte_stride.0).filter(|&stride| stride > 0)))
    }

    /// To be called before that many indices, vertices or the like are made.
    pub(super) fn spend(&self, values: usize) -> Result<(), Fault> {
        let left = self.values_left.get().checked_sub(values).ok_or_else(|| {
            let per_byte = Self::VALUES_PER_BYTE;
            Fault::too_large(format!("the file expands to more than {per_byte} values for each of its bytes"))
        })?;
        self.values_left.set(left);
        Ok(())
    }
}

impl<'a> Bytes<'a> {
    fn load(
        buffer: &json::Buffer,
        chunk: Option<&'a [u8]>,
        side_files: &mut SideFiles<'_>,
    ) -> Result<Self, Fault> {
        let bytes = match &buffer.uri {
            Some(uri) => Self::Loaded(fetch(uri, side_files)?),
            None => {
                Self::Chunk(chunk.ok_or_else(|| Fault::malformed("it has neither a URI nor a binary chunk"))?)
            }
        };
        let (found, needed) = (bytes.as_slice().len(), buffer.byte_length.0);
        if found < needed {
            let file = buffer.uri.as_ref().filter(|uri| !is_data(uri));
            let what = file.map_or("it".to_owned(), |uri| format!("the file {uri:?}"));
            return Err(Fault::malformed(format!("{what} is truncated: it has {found} of {needed} bytes")));
        }
        Ok(bytes)
    }

    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Chunk(bytes) => bytes,
            Self::Loaded(bytes) => bytes,
        }
    }
}

/// The contents of a data URI or of a side file.
pub(super) fn fetch(uri: &str, side_files: &mut SideFiles<'_>) -> Result<Rc<Vec<u8>>, Fault> {
    if is_data(uri) {
        let (_, data) =
            uri.split_once(";base64,").ok_or_else(|| Fault::malformed("its data URI is not base64"))?;
        let damaged = |error| Fault::malformed(format!("its data URI is damaged: {error}"));
        return STANDARD_PAD_INDIFFERENT.decode(data).map(Rc::new).map_err(damaged);
    }
    if uri.contains("://") {
        return Err(Fault::unreadable(format!("{uri:?} is not a file in the model's folder")));
    }
    side_files.read(&percent_decode_str(uri).decode_utf8_lossy())
}

fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}
