//! Decodes text: UTF-8, UTF-16, or a legacy code page that is guessed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::warnings::Warnings;

/// The detector is slow, and a larger sample does not improve its guess.
const MAX_SAMPLE_BYTES: usize = 1 << 16;

/// Decodes the text of one model. Its files share one guess at a code page, so that their names match each other.
#[derive(Clone, Default)]
pub(crate) struct TextDecoder(Rc<OnceCell<&'static Encoding>>);

impl TextDecoder {
    pub(crate) fn decode<'a>(&self, bytes: &'a [u8], warnings: &mut Warnings) -> Cow<'a, str> {
        let (text, _, has_errors) = self.encoding_of(bytes).decode(bytes);
        if has_errors {
            warnings
                .add("some text is in no known encoding, and has U+FFFD in place of what could not be read");
        }
        text
    }

    /// Decodes a file name without a warning, since a wrong guess only means that the file is not found.
    pub(crate) fn decode_name<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.encoding_of(bytes).decode(bytes).0
    }

    fn encoding_of(&self, bytes: &[u8]) -> &'static Encoding {
        if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
            return UTF_8;
        }
        self.0.get_or_init(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let mut fed = 0;
            // Nearly all of a model is numbers, which say nothing about its names.
            for piece in bytes.split(|byte| b"\n\r'\"".contains(byte)).filter(|piece| !piece.is_ascii()) {
                detector.feed(piece, false);
                detector.feed(b"\n", false);
                fed += piece.len();
                if fed > MAX_SAMPLE_BYTES {
                    break;
                }
            }
            detector.guess(None, Utf8Detection::Allow)
        })
    }
}

/// Removes the byte order mark, and converts UTF-16 to UTF-8. Other bytes are unchanged, so binary files may pass
/// through.
pub(crate) fn strip_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, bom_length)) if encoding == UTF_8 => bytes[bom_length..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}
