use std::cell::Cell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::json::{self, Int};
use crate::reader::text::trailing_zeros;
use crate::reader::{Fault, Locate, SideFiles};

/// The binary data of a file, and a budget for what may be made of it.
///
/// The budget is needed because accessors can overlap, and one without a view can claim any count.
pub(super) struct Buffers<'a> {
    views: &'a [json::BufferView],
    /// One that could not be loaded is a fault only when it is used. Compressed files list some that never are.
    buffers: Vec<Result<Bytes<'a>, Fault>>,
    /// For each view.
    #[cfg(feature = "meshopt")]
    unpacked: Vec<std::cell::OnceCell<Vec<u8>>>,
    values_per_byte: usize,
    /// The most zero bytes that any buffer ends in.
    pub(super) trailing_zeros: usize,
    pub(super) values_left: Cell<usize>,
}

enum Bytes<'a> {
    Chunk(&'a [u8]),
    Loaded(Rc<Vec<u8>>),
}

impl<'a> Buffers<'a> {
    const VALUES_FOR_ANY_FILE: usize = 1 << 22;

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
            unpacked: vec![Default::default(); file.buffer_views.len()],
            values_per_byte,
            trailing_zeros,
            values_left: Cell::new(values.saturating_add(Self::VALUES_FOR_ANY_FILE)),
        }
    }

    /// The bytes of a view, and its stride if it has one.
    pub(super) fn view(&self, index: Int) -> Result<(&[u8], Option<usize>), Fault> {
        let view = index.of(self.views, "buffer view")?;
        let stride = Some(view.byte_stride.0).filter(|&stride| stride > 0);
        #[cfg(feature = "meshopt")]
        if let Some(packed) = &view.extensions.meshopt {
            if let Some(bytes) = self.unpacked[index.0].get() {
                return Ok((bytes, stride));
            }
            self.spend(packed.count.0.saturating_mul(packed.byte_stride.0.div_ceil(8)))?;
            let bytes = self.range(index, packed.buffer, packed.byte_offset, packed.byte_length)?;
            let bytes = super::meshopt::unpack(packed, bytes).at("buffer view", index)?;
            return Ok((self.unpacked[index.0].get_or_init(|| bytes), stride));
        }
        Ok((self.range(index, view.buffer, view.byte_offset, view.byte_length)?, stride))
    }

    fn range(&self, view: Int, buffer: Int, offset: Int, length: Int) -> Result<&[u8], Fault> {
        let whole =
            buffer.of(&self.buffers, "buffer").at("buffer view", view)?.as_ref().map_err(Fault::clone)?;
        let overrun = || Fault::malformed(format!("buffer view {view} runs past the end of buffer {buffer}"));
        whole.as_slice().get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(overrun)
    }

    /// To be called before that many indices, vertices or the like are made.
    pub(super) fn spend(&self, values: usize) -> Result<(), Fault> {
        let left = self.values_left.get().checked_sub(values).ok_or_else(|| {
            let per_byte = self.values_per_byte;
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
        side_files: &mut SideFiles,
    ) -> Result<Self, Fault> {
        let bytes = match &buffer.uri {
            Some(uri) => Self::Loaded(fetch(uri, side_files)?),
            None => {
                Self::Chunk(chunk.ok_or_else(|| Fault::malformed("it has neither a URI nor a binary chunk"))?)
            }
        };
        let found = bytes.as_slice().len();
        let needed = buffer.byte_length.0;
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
pub(super) fn fetch(uri: &str, side_files: &mut SideFiles) -> Result<Rc<Vec<u8>>, Fault> {
    if is_data(uri) {
        let (_, data) =
            uri.split_once(";base64,").ok_or_else(|| Fault::malformed("its data URI is not base64"))?;
        let damaged = |error| Fault::malformed(format!("its data URI is damaged: {error}"));
        return STANDARD_PAD_INDIFFERENT.decode(data).map(Rc::new).map_err(damaged);
    }
    if uri.contains("://") {
        return Err(Fault::unreadable(format!("{uri:?} is not a file in the model's folder")));
    }
    let name = Vec::from_iter(percent_decode_str(uri));
    side_files.read(&side_files.decoder.decode_name(&name))
}

fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}
