//! Walks over the elements of an XML part as they come, without building a tree.

use std::borrow::Cow;

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{QName, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use crate::formats::three_mf::{CORE, MATERIALS};
use crate::progress::Progress;
use crate::reader::text::{finite, quoted};
use crate::reader::{Fault, Locate};
use crate::warnings::Warnings;

const DEEPEST: usize = 256;

pub(super) struct Xml<'a> {
    reader: NsReader<&'a [u8]>,
    text: &'a str,
    depth: usize,
    progress: &'a Progress,
}

pub(super) struct Tag<'a> {
    start: BytesStart<'a>,
    /// The depth of its children, if it can have any.
    inside: Option<usize>,
    /// Whether it is in the namespace of the core or of materials.
    is_known: bool,
}

/// Hands the root element to `read`, and says where in the text a fault lies.
pub(super) fn parse<T>(
    text: &str,
    progress: &Progress,
    read: impl for<'a> FnOnce(&mut Xml<'a>, Tag<'a>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut xml = Xml { reader: NsReader::from_str(text), text, depth: 0, progress };
    let root = xml.next_at(0).and_then(|root| root.ok_or_else(truncated));
    root.and_then(|root| read(&mut xml, root)).or_else(|fault| {
        let behind = &text.as_bytes()[..text.len().min(xml.reader.buffer_position() as usize)];
        let column = behind.iter().rev().take_while(|&&byte| byte != b'\n').count();
        Err(fault)
            .at("line", format_args!("{}, column {column}", memchr::memchr_iter(b'\n', behind).count() + 1))
    })
}

impl<'a> Xml<'a> {
    /// The next child, past whatever is left of the one before.
    pub(super) fn child_of(&mut self, parent: &Tag<'_>) -> Result<Option<Tag<'a>>, Fault> {
        parent.inside.map_or(Ok(None), |depth| self.next_at(depth))
    }

    pub(super) fn text_of(&mut self, tag: &Tag<'_>) -> Result<String, Fault> {
        if tag.inside.is_none() {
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

    fn next_at(&mut self, depth: usize) -> Result<Option<Tag<'a>>, Fault> {
        while self.depth >= depth {
            self.progress.step(self.reader.buffer_position() as usize, self.text.len())?;
            let (namespace, event) = self.reader.read_resolved_event().map_err(malformed)?;
            let is_known =
                !matches!(namespace, ResolveResult::Bound(own) if own.0 != CORE && own.0 != MATERIALS);
            match event {
                Event::Start(start) => {
                    self.depth += 1;
                    if self.depth > DEEPEST {
                        return Err(Fault::too_large(format!(
                            "its elements are nested more than {DEEPEST} deep"
                        )));
                    } else if self.depth == depth + 1 {
                        return Ok(Some(Tag { start, inside: Some(self.depth), is_known }));
                    }
                }
                Event::Empty(start) if self.depth == depth => {
                    return Ok(Some(Tag { start, inside: None, is_known }));
                }
                Event::End(_) => self.depth -= 1,
                Event::DocType(_) => return Err(Fault::malformed("it has a DTD, which 3MF forbids")),
                Event::Eof => return Err(truncated()),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Tag<'_> {
    /// Its name without the prefix, or nothing if it belongs to an extension that is not read.
    pub(super) fn name(&self) -> &str {
        if self.is_known { self.start.local_name().into_inner() } else { "" }
    }

    pub(super) fn leave_out(&self, warnings: &mut Warnings) {
        warnings.add(format!("the element {} is left out", quoted(self.start.name().0.as_bytes())));
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = Result<Attribute<'_>, Fault>> {
        let mut all = self.start.attributes();
        all.with_checks(false);
        all.map(|attribute| attribute.map_err(Fault::malformed))
    }

    /// A name that begins with a colon is found under any prefix.
    pub(super) fn text(&self, name: &str) -> Result<Option<Cow<'_, str>>, Fault> {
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

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>, Fault> {
        self.text(name)?.ok_or_else(|| self.lacks(name))
    }

    pub(super) fn id(&self, name: &str) -> Result<u32, Fault> {
        index(&self.required(name)?)
    }

    pub(super) fn index(&self, name: &str) -> Result<Option<u32>, Fault> {
        self.text(name)?.as_deref().map(index).transpose()
    }

    pub(super) fn lacks(&self, name: &str) -> Fault {
        Fault::malformed(format!("a {} has no {name}", self.name()))
    }
}

pub(super) fn index(text: &str) -> Result<u32, Fault> {
    text.trim_ascii()
        .parse()
        .map_err(|_| Fault::malformed(format!("{} is not an index", quoted(text.as_bytes()))))
}

pub(super) fn number(text: &str) -> Result<f64, Fault> {
    let word = text.trim_ascii().as_bytes();
    match finite(word)? {
        _ if word.contains(&b',') => Err(Fault::malformed(format!(
            "{} has a decimal comma, where the format needs a point",
            quoted(word)
        ))),
        value => Ok(value),
    }
}

fn truncated() -> Fault {
    Fault::malformed("it is truncated")
}

fn malformed(error: quick_xml::Error) -> Fault {
    Fault::malformed(format!(
        "it is not valid XML: {}",
        error.to_string().escape_debug().take(200).collect::<String>()
    ))
}
