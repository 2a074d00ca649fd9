use std::cell::Cell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::{self, Int};
use crate::reader::text::trailing_zeros;
use crate::reader::{ReadError, SideFiles, WithLocation};

/// The buffers of a file, and a budget for the values that may be decoded from them.
///
/// The budget is needed because accessors can overlap, and one without a view can claim any count.
pub(super) struct Buffers<'a> {
    views: &'a [json::BufferView],
    /// A buffer that failed to load is an error only when it is used. Compressed files list fallback buffers that never
    /// are.
    buffers: Vec<Result<Bytes<'a>, ReadError>>,
    /// The decoded bytes of each meshopt-compressed buffer view.
    #[cfg(feature = "meshopt")]
    decoded: Vec<std::cell::OnceCell<Vec<u8>>>,
    values_per_byte: usize,
    /// The most zero bytes that any buffer ends in.
    pub(super) trailing_zeros: usize,
    pub(super) budget: Cell<usize>,
}

enum Bytes<'a> {
    Chunk(&'a [u8]),
    Loaded(Rc<Vec<u8>>),
}

impl<'a> Buffers<'a> {
    const BASE_BUDGET: usize = 1 << 22;

    pub(super) fn load(
        file: &'a json::File,
        mut chunk: Option<&'a [u8]>,
        file_size: usize,
        is_compressed: bool,
        side_files: &mut SideFiles,
    ) -> Self {
        let load = |(index, buffer)| Bytes::load(buffer, chunk.take(), side_files).at("buffer", index);
        let buffers: Vec<_> = file.buffers.iter().enumerate().map(load).collect();
        let trailing_zeros =
            buffers.iter().flatten().map(|bytes| trailing_zeros(bytes.as_slice())).max().unwrap_or(0);
        let values_per_byte = if is_compressed { 128 } else { 8 };
        let values = (file_size + side_files.bytes_read()).saturating_mul(values_per_byte);
        Self {
            views: &file.buffer_views,
            buffers,
            #[cfg(feature = "meshopt")]
            decoded: vec![Default::default(); file.buffer_views.len()],
            values_per_byte,
            trailing_zeros,
            budget: Cell::new(values.saturating_add(Self::BASE_BUDGET)),
        }
    }

    /// The bytes of a view, and its stride if it has one.
    pub(super) fn view(&self, index: Int) -> Result<(&[u8], Option<usize>), ReadError> {
        let view = index.of(self.views, "buffer view")?;
        let stride = Some(view.byte_stride.0).filter(|&stride| stride > 0);
        #[cfg(feature = "meshopt")]
        if let Some(compressed) = &view.extensions.meshopt {
            if let Some(bytes) = self.decoded[index.0].get() {
                return Ok((bytes, stride));
            }
            self.charge(compressed.count.0.saturating_mul(compressed.byte_stride.0.div_ceil(8)))?;
            let bytes =
                self.range(index, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
            let bytes = super::meshopt::decode(compressed, bytes).at("buffer view", index)?;
            return Ok((self.decoded[index.0].get_or_init(|| bytes), stride));
        }
        Ok((self.range(index, view.buffer, view.byte_offset, view.byte_length)?, stride))
    }

    fn range(&self, view: Int, buffer: Int, offset: Int, length: Int) -> Result<&[u8], ReadError> {
        let whole =
            buffer.of(&self.buffers, "buffer").at("buffer view", view)?.as_ref().map_err(ReadError::clone)?;
        let overrun =
            || ReadError::malformed(format!("buffer view {view} runs past the end of buffer {buffer}"));
        whole.as_slice().get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(overrun)
    }

    /// Charges the budget. Call it before allocating this many indices, vertices or other values.
    pub(super) fn charge(&self, values: usize) -> Result<(), ReadError> {
        let left = self.budget.get().checked_sub(values).ok_or_else(|| {
            let per_byte = self.values_per_byte;
            ReadError::too_large(format!(
                "the file expands to more than {per_byte} values for each of its bytes"
            ))
        })?;
        self.budget.set(left);
        Ok(())
    }
}

impl<'a> Bytes<'a> {
    fn load(
        buffer: &json::Buffer,
        chunk: Option<&'a [u8]>,
        side_files: &mut SideFiles,
    ) -> Result<Self, ReadError> {
        let bytes = match &buffer.uri {
            Some(uri) => Self::Loaded(fetch(uri, side_files)?),
            None => Self::Chunk(
                chunk.ok_or_else(|| ReadError::malformed("it has neither a URI nor a binary chunk"))?,
            ),
        };
        let found = bytes.as_slice().len();
        let needed = buffer.byte_length.0;
        if found < needed {
            let file = buffer.uri.as_ref().filter(|uri| !is_data(uri));
            let what = file.map_or("it".to_owned(), |uri| format!("the file {uri:?}"));
            return Err(ReadError::malformed(format!(
                "{what} is truncated: it has {found} of {needed} bytes"
            )));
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
pub(super) fn fetch(uri: &str, side_files: &mut SideFiles) -> Result<Rc<Vec<u8>>, ReadError> {
    if is_data(uri) {
        let (_, data) =
            uri.split_once(";base64,").ok_or_else(|| ReadError::malformed("its data URI is not base64"))?;
        let damaged = |error| ReadError::malformed(format!("its data URI is damaged: {error}"));
        return STANDARD_PAD_INDIFFERENT.decode(data).map(Rc::new).map_err(damaged);
    }
    if uri.contains("://") {
        return Err(ReadError::unreadable(format!("{uri:?} is not a file in the model's folder")));
    }
    let name = Vec::from_iter(percent_decode_str(uri));
    side_files.read(&side_files.decoder.decode_name(&name))
}

fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}
