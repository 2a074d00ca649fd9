//! Encodes and decodes single values. No other module uses bincode.

use bincode::config::standard;
use bincode::error::DecodeError;
use serde::{Deserialize, Serialize};

use super::error::FileError;

pub(super) fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    bincode::serde::encode_into_std_write(value, bytes, standard())
        .expect("records are plain data, and a Vec takes any");
}

/// Decodes one value, and advances `bytes` past it.
///
/// The format's types borrow their text and are not recursive, and serde reserves little for a list before its items
/// arrive. A false length therefore costs neither memory nor stack.
pub(super) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, FileError> {
    let (value, length) = bincode::serde::borrow_decode_from_slice(bytes, standard()).map_err(|error| {
        FileError::invalid(match error {
            DecodeError::UnexpectedEnd { .. } => "a value runs past the end".to_owned(),
            DecodeError::Utf8 { .. } => "some text is not UTF-8".to_owned(),
            DecodeError::OtherString(cause) => cause,
            _ => "a number is malformed".to_owned(),
        })
    })?;
    *bytes = &bytes[length..];
    Ok(value)
}

pub(super) fn expect_no_more(bytes: &[u8]) -> Result<(), FileError> {
    if bytes.is_empty() { Ok(()) } else { Err(FileError::invalid("there are bytes after the last value")) }
}
