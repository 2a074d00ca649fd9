//! Parses the text of a file into a [`Tape`].

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::tape::{Instance, PackedToken, Tape, Token};
use super::{short_names, strings};
use crate::progress::Progress;
use crate::reader::ReadError;

pub(super) const SIGNATURE: &str = "ISO-10303-21";
const MAX_NESTING: usize = 64;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    tape: Tape,
    /// The index in the tape's texts of each string and each name, by how it was written.
    strings: FxHashMap<&'a str, u32>,
    names: FxHashMap<Cow<'a, str>, u32>,
}

pub(super) fn parse(text: &str, progress: &Progress) -> Result<Tape, ReadError> {
    let mut parser = Parser {
        text,
        at: 0,
        tape: Tape::default(),
        strings: FxHashMap::default(),
        names: FxHashMap::default(),
    };
    if !parser.word().eq_ignore_ascii_case(SIGNATURE) {
        return Err(parser.expected(SIGNATURE));
    }
    loop {
        parser.expect(b';')?;
        match &*parser.word().to_ascii_uppercase() {
            "END-ISO-10303-21" => break,
            "HEADER" | "DATA" => parser.section(progress)?,
            // These sections of the third edition hold nothing of the model.
            "ANCHOR" | "REFERENCE" | "SIGNATURE" => parser.skip_past("ENDSEC"),
            _ => return Err(parser.expected("a section")),
        }
    }
    parser.expect(b';')?;
    let mut tape = parser.tape;
    tape.instances.sort_unstable_by_key(|instance| instance.id);
    match tape.instances.array_windows().find(|[a, b]| a.id == b.id) {
        Some([repeated, _]) => Err(ReadError::malformed(format!("#{} is defined twice", repeated.id))),
        None => Ok(tape),
    }
}

impl<'a> Parser<'a> {
    /// Parses a section from after its name, up to the semicolon that ends it.
    fn section(&mut self, progress: &Progress) -> Result<(), ReadError> {
        if self.peek() == Some(b'(') {
            self.list(0)?;
        }
        loop {
            // Some writers forget a semicolon in the header.
            if !self.take(b';') && !self.tape.instances.is_empty() {
                return Err(self.expected("`;`"));
            }
            progress.report(self.at, self.text.len())?;
            if self.take(b'#') {
                let id = self.id()?;
                self.expect(b'=')?;
                let name = self.word();
                let instance = self.instance(id, name)?;
                self.tape.instances.push(instance);
                continue;
            }
            match self.word() {
                name if name.eq_ignore_ascii_case("ENDSEC") => return Ok(()),
                name if name.is_empty() => return Err(self.expected("an instance")),
                name if self.tape.instances.is_empty() => {
                    let entity = self.instance(0, name)?;
                    self.tape.header.push(entity);
                }
                _ => return Err(self.expected("an instance")),
            }
        }
    }

    /// A complex instance has no name before its list.
    fn instance(&mut self, id: u64, name: Cow<'a, str>) -> Result<Instance, ReadError> {
        let start = u32::try_from(self.tape.tokens.len())
            .map_err(|_| ReadError::too_large("it has more than 2³² values"))?;
        if !name.is_empty() {
            let type_name = self.name(name);
            self.list(0)?;
            return Ok(Instance { id, type_name, start });
        }
        self.expect(b'(')?;
        self.push(Token::List(0));
        while !self.take(b')') {
            let name = self.word();
            self.typed(name, 0)?;
        }
        self.close_list(start as usize);
        Ok(Instance { id, type_name: Instance::COMPLEX, start })
    }

    fn list(&mut self, depth: usize) -> Result<(), ReadError> {
        if depth > MAX_NESTING {
            return Err(self.expected("lists that are nested less deeply"));
        }
        self.expect(b'(')?;
        let start = self.tape.tokens.len();
        self.push(Token::List(0));
        if !self.take(b')') {
            self.value(depth)?;
            while self.take(b',') {
                self.value(depth)?;
            }
            self.expect(b')')?;
        }
        self.close_list(start);
        Ok(())
    }

    fn close_list(&mut self, start: usize) {
        self.tape.tokens[start] = PackedToken::new(Token::List((self.tape.tokens.len() - start - 1) as u64));
    }

    fn value(&mut self, depth: usize) -> Result<(), ReadError> {
        let token = match self.peek() {
            Some(b'(') => return self.list(depth + 1),
            Some(b'\'') => Token::Text(self.string()?.into()),
            Some(b'#') => {
                self.at += 1;
                Token::Reference(self.id()?)
            }
            // Some writers leave an unset attribute empty.
            Some(b',' | b')') => Token::Unset,
            // A binary value, or the address of something in another file.
            Some(open @ (b'"' | b'<')) => {
                self.at += 1;
                self.skip_past(if open == b'<' { ">" } else { "\"" });
                Token::Unset
            }
            _ => match self.word() {
                word if matches!(word.as_bytes(), b"$" | b"*" | [b'@', ..]) => Token::Unset,
                word if let [b'.', _, .., b'.'] = word.as_bytes() => Token::Text(self.name(word).into()),
                word if let [b'0'..=b'9' | b'+' | b'-' | b'.', ..] = word.as_bytes() => {
                    let number = word.parse().ok().filter(|number: &f64| !number.is_nan());
                    Token::Number(number.ok_or_else(|| self.expected("a number"))?)
                }
                word => return self.typed(word, depth + 1),
            },
        };
        self.push(token);
        Ok(())
    }

    fn typed(&mut self, name: Cow<'a, str>, depth: usize) -> Result<(), ReadError> {
        if name.is_empty() {
            return Err(self.expected("a value"));
        }
        let name = self.name(name);
        self.push(Token::Typed(name.into()));
        self.list(depth)
    }

    fn id(&mut self) -> Result<u64, ReadError> {
        let id = self.word().parse().ok().filter(|&id| id <= PackedToken::MAX_PAYLOAD);
        id.ok_or_else(|| self.expected("an instance's number below 2⁴⁸"))
    }

    fn string(&mut self) -> Result<u32, ReadError> {
        let bytes = self.text.as_bytes();
        let start = self.at + 1;
        let mut end = start;
        loop {
            end +=
                memchr::memchr(b'\'', &bytes[end..]).ok_or_else(|| self.expected("the end of a string"))?;
            if bytes.get(end + 1) != Some(&b'\'') {
                break;
            }
            end += 2;
        }
        self.at = end + 1;
        let texts = &mut self.tape.texts;
        Ok(*self.strings.entry(&self.text[start..end]).or_insert_with_key(|written| {
            texts.push(strings::decode(written).into());
            texts.len() as u32 - 1
        }))
    }

    /// The index of the name of a type, or of an enumeration's name without its points.
    fn name(&mut self, written: Cow<'a, str>) -> u32 {
        let texts = &mut self.tape.texts;
        *self.names.entry(written).or_insert_with_key(|written| {
            let name = written.to_ascii_uppercase();
            texts.push(short_names::long_name(&name).unwrap_or(name.trim_matches('.')).into());
            texts.len() as u32 - 1
        })
    }

    /// The next keyword, number or enumeration. A line may be broken anywhere, also within one.
    fn word(&mut self) -> Cow<'a, str> {
        self.peek();
        let rest = &self.text[self.at..];
        let mut is_broken = false;
        let is_in_word = |&byte: &u8| {
            is_broken |= matches!(byte, b'\r' | b'\n');
            byte.is_ascii_alphanumeric()
                || matches!(byte, b'_' | b'.' | b'+' | b'-' | b'$' | b'*' | b'!' | b'@' | b'\r' | b'\n')
        };
        let word = &rest[..rest.bytes().take_while(is_in_word).count()];
        self.at += word.len();
        if is_broken { word.replace(['\r', '\n'], "").into() } else { word.into() }
    }

    /// The next byte after any white space and comments.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes()[self.at..] {
                [byte, ..] if byte <= b' ' => self.at += 1,
                [b'/', b'*', ..] => {
                    self.at += 2;
                    self.skip_past("*/");
                }
                [byte, ..] => return Some(byte),
                [] => return None,
            }
        }
    }

    fn take(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, wanted: u8) -> Result<(), ReadError> {
        if self.take(wanted) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(wanted)))) }
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.text[self.at..].find(end).map_or(self.text.len(), |found| self.at + found + end.len());
    }

    fn push(&mut self, token: Token) {
        self.tape.tokens.push(PackedToken::new(token));
    }

    #[cold]
    fn expected(&self, what: &str) -> ReadError {
        if self.at == self.text.len() {
            return ReadError::malformed(format!("it is truncated: it ends where {what} should follow"));
        }
        let before = &self.text.as_bytes()[..self.at];
        let [returns, feeds] = [b'\r', b'\n'].map(|end| memchr::memchr_iter(end, before).count());
        ReadError::malformed(format!("line {}: expected {what}", 1 + returns.max(feeds)))
    }
}
