//! Encodes and decodes `.pleach` files and journal records, as `docs/file-format.md` specifies them.

mod codec;
mod container;
mod decode;
mod encode;
mod encoded;
mod envelope;
mod error;
mod id_validator;
mod index;
mod journal_header;
mod load;
mod operation;
mod record;
mod snapshot;
mod stored;

#[cfg(test)]
pub(crate) use container::preamble;
pub(crate) use container::{Section, expect_end, read_table};
pub(crate) use encode::{bytes_of, bytes_of_material};
pub(crate) use encoded::EncodedFile;
pub(crate) use envelope::{ChainPosition, Envelope};
pub use error::{FileError, FileErrorKind};
pub(crate) use id_validator::IdValidator;
pub(crate) use index::Levels;
pub(crate) use journal_header::JournalHeader;
pub(crate) use load::{LoadedFile, load, load_on_demand};
pub(crate) use operation::{MeshReplacements, Operation};
pub(crate) use record::{DecodedOperation, decode_record, encode_record, saving_record, select_record};
pub use snapshot::Snapshot;

/// The format version that this build writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 2;

fn check_version(version: u32) -> Result<(), FileError> {
    match version {
        1..=VERSION => Ok(()),
        0 => Err(FileError::invalid("there is no format version 0")),
        _ => Err(FileError::too_new(format_args!(
            "it has format version {version}, and this one reads up to {VERSION}"
        ))),
    }
}
