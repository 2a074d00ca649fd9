//! The one place where bytes become text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::warnings::Warnings;

/// The detector is slow, and gains nothing from more.
const SAMPLE_BYTES: usize = 1 << 16;

/// Decodes the text of one model. Its files share one guess at a code page, so that their names match each other.
#[derive(Clone, Default)]
pub(crate) struct Decoder(Rc<OnceCell<&'static Encoding>>);

impl Decoder {
    pub(crate) fn decode<'a>(&self, bytes: &'a [u8], warnings: &mut Warnings) -> Cow<'a, str> {
        let (text, _, is_garbled) = self.encoding_of(bytes).decode(bytes);
        if is_garbled {
            warnings
                .add("some text is in no known encoding, and has U+FFFD in place of what could not be read");
        }
        text
    }

    /// For the name of a file, in which a wrong guess only means that it is not found.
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
                if fed > SAMPLE_BYTES {
                    break;
                }
            }
            detector.guess(None, Utf8Detection::Allow)
        })
    }
}

/// For formats that may be text or binary: the bytes without a byte order mark, and as UTF-8 if that named UTF-16.
pub(crate) fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].into(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}
