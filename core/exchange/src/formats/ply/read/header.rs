use crate::reader::text::{Lines, Words, lowercase, quoted};
use crate::reader::{ReadError, WithLocation};

#[derive(Default)]
pub(super) struct Header {
    /// `None` for ASCII.
    pub(super) is_big_endian: Option<bool>,
    pub(super) elements: Vec<Element>,
    pub(super) texture_files: Vec<Vec<u8>>,
}

/// An element declared in the header. Its name and those of its properties are in lower case.
pub(super) struct Element {
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

pub(super) struct Property {
    pub(super) name: String,
    pub(super) value: ScalarType,
    /// The type of the list's length, for a list property.
    pub(super) length: Option<ScalarType>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScalarType {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Header {
    /// Reads the header, and leaves `lines` at the start of the data.
    pub(super) fn read(lines: &mut Lines<'_>) -> Result<Self, ReadError> {
        let first = lines.by_ref().find_map(|line| Words(line).next().filter(|word| word[0] != b'#'));
        if !first.is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
            return Err(ReadError::malformed("it is not PLY: it does not begin with \"ply\""));
        }
        let mut header = Self::default();
        let mut has_format = false;
        while let Some(line) = lines.next() {
            let mut words = Words(line);
            let mut buffer = Default::default();
            match lowercase(words.next().unwrap_or_default(), &mut buffer) {
                b"end_header" if has_format => return Ok(header),
                b"end_header" => return Err(ReadError::malformed("its header names no format")),
                _ if lines.rest.is_empty() => break,
                keyword => {
                    has_format |= keyword == b"format";
                    header.apply(keyword, words).at("line", lines.number)?;
                }
            }
        }
        Err(ReadError::malformed("the file is truncated: its header has no end"))
    }

    fn apply(&mut self, keyword: &[u8], mut words: Words<'_>) -> Result<(), ReadError> {
        let mut next = || String::from_utf8_lossy(words.next().unwrap_or_default()).to_ascii_lowercase();
        match keyword {
            b"format" => {
                self.is_big_endian = match next().as_str() {
                    "ascii" => None,
                    "binary_little_endian" => Some(false),
                    "binary_big_endian" => Some(true),
                    other => {
                        return Err(ReadError::unsupported(format!(
                            "there is no format {}",
                            quoted(other.as_bytes())
                        )));
                    }
                }
            }
            b"element" => {
                let name = next();
                let count = next();
                let count = count.parse().map_err(|_| {
                    ReadError::malformed(format!("{} is not a count", quoted(count.as_bytes())))
                })?;
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            b"property" => {
                let first = next();
                let length = if first == "list" { Some(ScalarType::named(&next())?) } else { None };
                let value = ScalarType::named(&if length.is_some() { next() } else { first })?;
                let element = self
                    .elements
                    .last_mut()
                    .ok_or_else(|| ReadError::malformed("a property has no element"))?;
                element.properties.push(Property { name: next(), value, length });
            }
            b"comment" if next() == "texturefile" => self.texture_files.push(words.rest().to_vec()),
            b"" | b"comment" | b"obj_info" | [b'#', ..] => {}
            // Blender once wrote this comment without the keyword.
            b"created" => {}
            other => {
                return Err(ReadError::malformed(format!("{} does not belong in the header", quoted(other))));
            }
        }
        Ok(())
    }
}

impl ScalarType {
    fn named(name: &str) -> Result<Self, ReadError> {
        Ok(match name {
            "char" | "int8" => Self::Signed(1),
            "short" | "int16" => Self::Signed(2),
            "int" | "int32" => Self::Signed(4),
            "int64" => Self::Signed(8),
            "uchar" | "uint8" => Self::Unsigned(1),
            "ushort" | "uint16" => Self::Unsigned(2),
            "uint" | "uint32" => Self::Unsigned(4),
            "uint64" => Self::Unsigned(8),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(ReadError::malformed(format!("there is no type {}", quoted(name.as_bytes())))),
        })
    }
}
