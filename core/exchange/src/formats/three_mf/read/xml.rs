//! A streaming reader for the elements of an XML part.

use std::borrow::Cow;

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{QName, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use crate::formats::three_mf::{CORE_NAMESPACE, MATERIALS_NAMESPACE};
use crate::progress::Progress;
use crate::reader::text::{finite, quoted};
use crate::reader::{ReadError, WithLocation};
use crate::warnings::Warnings;

const MAX_DEPTH: usize = 256;

pub(super) struct XmlReader<'a> {
    reader: NsReader<&'a [u8]>,
    text: &'a str,
    depth: usize,
    progress: &'a Progress,
}

pub(super) struct Element<'a> {
    start: BytesStart<'a>,
    /// The depth of the element's children, or `None` for an empty-element tag.
    child_depth: Option<usize>,
    /// Whether the element is in the core or the materials namespace.
    is_known: bool,
}

/// Passes the root element to `read`, and adds the line and column to errors.
pub(super) fn parse<T>(
    text: &str,
    progress: &Progress,
    read: impl for<'a> FnOnce(&mut XmlReader<'a>, Element<'a>) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let mut xml = XmlReader { reader: NsReader::from_str(text), text, depth: 0, progress };
    let root = xml.next_at(0).and_then(|root| root.ok_or_else(truncated));
    root.and_then(|root| read(&mut xml, root)).or_else(|error| {
        let consumed = &text.as_bytes()[..text.len().min(xml.reader.buffer_position() as usize)];
        let column = consumed.iter().rev().take_while(|&&byte| byte != b'\n').count();
        Err(error)
            .at("line", format_args!("{}, column {column}", memchr::memchr_iter(b'\n', consumed).count() + 1))
    })
}

impl<'a> XmlReader<'a> {
    /// The next child of `parent`. Whatever is left of the previous child is skipped.
    pub(super) fn child_of(&mut self, parent: &Element<'_>) -> Result<Option<Element<'a>>, ReadError> {
        parent.child_depth.map_or(Ok(None), |depth| self.next_at(depth))
    }

    pub(super) fn text_of(&mut self, tag: &Element<'_>) -> Result<String, ReadError> {
        if tag.child_depth.is_none() {
            return Ok(String::new());
        }
        let raw = self.reader.read_text(tag.start.name()).map_err(malformed)?.into_inner();
        self.depth -= 1;
        let literal = raw.trim().strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        Ok(literal
            .map(Cow::from)
            .or(quick_xml::escape::unescape(&raw).ok())
            .unwrap_or(Cow::from(&*raw))
            .into_owned())
    }

    pub(super) fn namespace_of(&self, prefix: &str) -> Option<String> {
        match self.reader.resolver().resolve_element(QName(&format!("{prefix}:any"))).0 {
            ResolveResult::Bound(namespace) => Some(namespace.0.to_owned()),
            _ => None,
        }
    }

    fn next_at(&mut self, depth: usize) -> Result<Option<Element<'a>>, ReadError> {
        while self.depth >= depth {
            self.progress.report(self.reader.buffer_position() as usize, self.text.len())?;
            let (namespace, event) = self.reader.read_resolved_event().map_err(malformed)?;
            let is_known = !matches!(namespace, ResolveResult::Bound(own) if own.0 != CORE_NAMESPACE && own.0 != MATERIALS_NAMESPACE);
            match event {
                Event::Start(start) => {
                    self.depth += 1;
                    if self.depth > MAX_DEPTH {
                        return Err(ReadError::too_large(format!(
                            "its elements are nested more than {MAX_DEPTH} deep"
                        )));
                    } else if self.depth == depth + 1 {
                        return Ok(Some(Element { start, child_depth: Some(self.depth), is_known }));
                    }
                }
                Event::Empty(start) if self.depth == depth => {
                    return Ok(Some(Element { start, child_depth: None, is_known }));
                }
                Event::End(_) => self.depth -= 1,
                Event::DocType(_) => return Err(ReadError::malformed("it has a DTD, which 3MF forbids")),
                Event::Eof => return Err(truncated()),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Element<'_> {
    /// The local name, or an empty string for an element of an unsupported extension.
    pub(super) fn name(&self) -> &str {
        if self.is_known { self.start.local_name().into_inner() } else { "" }
    }

    pub(super) fn warn_ignored(&self, warnings: &mut Warnings) {
        warnings.add(format!("the element {} is left out", quoted(self.start.name().0.as_bytes())));
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = Result<Attribute<'_>, ReadError>> {
        let mut all = self.start.attributes();
        all.with_checks(false);
        all.map(|attribute| attribute.map_err(ReadError::malformed))
    }

    /// The value of an attribute. A name that begins with a colon matches under any prefix.
    pub(super) fn text(&self, name: &str) -> Result<Option<Cow<'_, str>>, ReadError> {
        for attribute in self.attributes() {
            let attribute = attribute?;
            if attribute.key.0 == name || (name.starts_with(':') && attribute.key.0.ends_with(name)) {
                // A bare ampersand in a name is a common mistake, and means itself.
                return Ok(Some(
                    attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value),
                ));
            }
        }
        Ok(None)
    }

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>, ReadError> {
        self.text(name)?.ok_or_else(|| self.missing(name))
    }

    pub(super) fn id(&self, name: &str) -> Result<u32, ReadError> {
        index(&self.required(name)?)
    }

    pub(super) fn index(&self, name: &str) -> Result<Option<u32>, ReadError> {
        self.text(name)?.as_deref().map(index).transpose()
    }

    pub(super) fn missing(&self, name: &str) -> ReadError {
        ReadError::malformed(format!("a {} has no {name}", self.name()))
    }
}

pub(super) fn index(text: &str) -> Result<u32, ReadError> {
    text.trim_ascii()
        .parse()
        .map_err(|_| ReadError::malformed(format!("{} is not an index", quoted(text.as_bytes()))))
}

pub(super) fn number(text: &str) -> Result<f64, ReadError> {
    let word = text.trim_ascii().as_bytes();
    match finite(word)? {
        _ if word.contains(&b',') => Err(ReadError::malformed(format!(
            "{} has a decimal comma, where the format needs a point",
            quoted(word)
        ))),
        value => Ok(value),
    }
}

fn truncated() -> ReadError {
    ReadError::malformed("it is truncated")
}

fn malformed(error: quick_xml::Error) -> ReadError {
    ReadError::malformed(format!(
        "it is not valid XML: {}",
        error.to_string().escape_debug().take(200).collect::<String>()
    ))
}
