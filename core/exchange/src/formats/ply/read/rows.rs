//! Reads the data section as numbers, from ASCII or binary.

use std::ops::Range;

use super::header::{Element, ScalarType};
use crate::progress::Progress;
use crate::reader::text::{Lines, Words, number, quoted};
use crate::reader::{ReadError, WithLocation};

#[derive(Clone)]
pub(super) struct Rows<'a> {
    lines: Lines<'a>,
    words: Words<'a>,
    is_big_endian: Option<bool>,
    size: usize,
}

/// The values of one item of an element.
#[derive(Default)]
pub(super) struct Row {
    values: Vec<f64>,
    /// The range in `values` of each property.
    spans: Vec<Range<usize>>,
}

impl Row {
    /// The property must not be a list.
    pub(super) fn value(&self, property: usize) -> f64 {
        self.values[self.spans[property].start]
    }

    pub(super) fn list(&self, property: usize) -> &[f64] {
        &self.values[self.spans[property].clone()]
    }
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>, is_big_endian: Option<bool>) -> Self {
        Self { size: lines.rest.len(), lines, words: Words::default(), is_big_endian }
    }

    /// Reads all items of the next element, and adds the item's index to errors.
    pub(super) fn visit(
        &mut self,
        element: &Element,
        progress: &Progress,
        mut visit: impl FnMut(&Row) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let mut row = Row::default();
        let what = element.name.escape_debug().to_string();
        for index in 0..if element.properties.is_empty() { 0 } else { element.count } {
            progress.report(self.size - self.lines.rest.len(), self.size)?;
            let result = self.read(element, &mut row).and_then(|()| visit(&row));
            let result = result.at(&what, format_args!("{index} of {}", element.count));
            if self.is_big_endian.is_some() { result? } else { result.at("line", self.lines.number)? }
        }
        Ok(())
    }

    pub(super) fn unread_bytes(&self) -> usize {
        self.lines.rest.len()
    }

    /// How many bytes are left, unless those are padding or comments.
    pub(super) fn extra_bytes(&self) -> usize {
        let has_more = match self.is_big_endian {
            // Padding is a line end, or zeros.
            Some(_) => self.lines.rest.trim_ascii().iter().any(|&byte| byte != 0),
            None => self.clone().word().is_some(),
        };
        if has_more { self.unread_bytes() } else { 0 }
    }

    fn read(&mut self, element: &Element, row: &mut Row) -> Result<(), ReadError> {
        row.values.clear();
        row.spans.clear();
        for property in &element.properties {
            let length = property.length.map_or(Ok(1), |scalar| to_u32(self.value(scalar)?, "a length"))?;
            let start = row.values.len();
            for _ in 0..length {
                row.values.push(self.value(property.value)?);
            }
            row.spans.push(start..row.values.len());
        }
        match self.words.next().filter(|word| !is_comment(word)) {
            Some(word) => {
                Err(ReadError::malformed(format!("{} is more than the header declares", quoted(word))))
            }
            None => {
                self.words = Words::default();
                Ok(())
            }
        }
    }

    #[inline]
    fn value(&mut self, scalar: ScalarType) -> Result<f64, ReadError> {
        let truncated = || ReadError::malformed("the file is truncated");
        // Text is read at full precision, also where the header says "float".
        let Some(is_big_endian) = self.is_big_endian else {
            return number(self.word().ok_or_else(truncated)?);
        };
        let (ScalarType::Signed(size) | ScalarType::Unsigned(size) | ScalarType::Float(size)) = scalar;
        let bytes = self.lines.rest.split_off(..size).ok_or_else(truncated)?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) };
        Ok(match scalar {
            ScalarType::Signed(_) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            ScalarType::Unsigned(_) => bits as f64,
            ScalarType::Float(4) => f32::from_bits(bits as u32).into(),
            ScalarType::Float(_) => f64::from_bits(bits),
        })
    }

    fn word(&mut self) -> Option<&'a [u8]> {
        loop {
            match self.words.next().filter(|word| !is_comment(word)) {
                Some(word) => return Some(word),
                None => self.words = Words(self.lines.next()?),
            }
        }
    }
}

pub(super) fn to_u32(value: f64, what: &str) -> Result<u32, ReadError> {
    let is_whole = f64::from(value as u32) == value;
    if is_whole {
        Ok(value as u32)
    } else {
        Err(ReadError::malformed(format!("{value} is out of range for {what}")))
    }
}

fn is_comment(word: &[u8]) -> bool {
    word[0] == b'#' || word.eq_ignore_ascii_case(b"comment")
}
