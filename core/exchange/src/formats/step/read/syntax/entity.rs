//! Checked access to the entity instances of one file.

use std::cell::Cell;
use std::io::{self, Read};

use pleach_geometry::glam::DVec3;
use step_io::parser::{Attribute, Graph, RawEntity};

use super::{archive, code_pages, repair, short_names};
use crate::progress::Progress;
use crate::reader::{ImportJob, ReadError};

pub(crate) struct File {
    graph: Graph,
    /// The remaining budget of look-ups. References can form cycles, so a small file could otherwise cause unbounded
    /// work.
    budget: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entity<'a> {
    file: &'a File,
    raw: &'a RawEntity,
    /// All attributes of a simple instance, or only the attributes that one entity type adds.
    attributes: &'a [Attribute],
}

/// An attribute, or an item of a list.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    owner: Entity<'a>,
    attribute: &'a Attribute,
}

/// Feeds text to the parser, while reporting progress and allowing cancellation.
struct ProgressReader<'a> {
    text: &'a [u8],
    done: usize,
    progress: &'a Progress,
}

impl File {
    pub(crate) fn parse(bytes: &[u8], job: &mut ImportJob) -> Result<Self, ReadError> {
        const END: &str = "END-ISO-10303-21;";
        let bytes = archive::unpack(bytes, job)?;
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        // Padding, an end-of-file mark or a signature may follow.
        let text = &text[..text.rfind(END).map_or(text.len(), |at| at + END.len())];
        let parse =
            |text: &[u8]| step_io::parser::parse(ProgressReader { text, done: 0, progress: &job.progress });
        let parsed = parse(text.as_bytes()).or_else(|error| {
            if text.ends_with(END) && job.progress.report(0, 1).is_ok() {
                parse(&repair::repaired(text))
            } else {
                Err(error)
            }
        });
        job.progress.report(1, 1)?;
        let has_signature = || {
            text.as_bytes().windows(12).take(1 << 16).any(|word| word.eq_ignore_ascii_case(b"ISO-10303-21"))
        };
        let mut graph = parsed.map_err(|error| {
            if has_signature() {
                ReadError::malformed(error)
            } else {
                ReadError::malformed("it is not STEP, which begins with ISO-10303-21")
            }
        })?;
        expand(&mut graph, text.contains("\\P"));
        Ok(Self { graph, budget: Cell::new((1 << 22) + 4 * text.len()) })
    }

    /// All instances, in the order of their ids.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.graph.entities.values().map(|raw| Entity::new(self, raw))
    }

    pub(crate) fn charge(&self, cost: usize) -> Result<(), ReadError> {
        self.budget.set(self.budget.get().saturating_sub(cost));
        match self.budget.get() {
            0 => Err(ReadError::too_large(
                "its instances refer to each other far more often than a model needs",
            )),
            _ => Ok(()),
        }
    }
}

impl<'a> Entity<'a> {
    fn new(file: &'a File, raw: &'a RawEntity) -> Self {
        let attributes = if let RawEntity::Simple { attributes, .. } = raw { &attributes[..] } else { &[] };
        Self { file, raw, attributes }
    }

    pub(crate) fn id(self) -> u64 {
        self.raw.id()
    }

    pub(crate) fn file(self) -> &'a File {
        self.file
    }

    /// The one type of a simple instance, or all those of a complex one.
    pub(crate) fn types(self) -> impl Iterator<Item = &'a str> {
        let (name, parts) = match self.raw {
            RawEntity::Simple { name, .. } => (Some(name), &[][..]),
            RawEntity::Complex { parts, .. } => (None, &parts[..]),
        };
        name.into_iter().chain(parts.iter().map(|part| &part.name)).map(String::as_str)
    }

    /// The type of a simple instance, or an empty string for a complex instance.
    pub(crate) fn type_name(self) -> &'a str {
        if let RawEntity::Simple { name, .. } = self.raw { name } else { "" }
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.types().any(|own| own == kind)
    }

    /// Narrows the instance to the attributes that one entity type adds. A simple instance lists them after its
    /// `inherited` attributes.
    pub(crate) fn attributes_of(self, kind: &str, inherited: usize) -> Self {
        let attributes = match self.raw {
            RawEntity::Simple { attributes, .. } => attributes.get(inherited..),
            RawEntity::Complex { parts, .. } => {
                parts.iter().find(|part| part.name == kind).map(|part| &part.attributes[..])
            }
        };
        Self { attributes: attributes.unwrap_or_default(), ..self }
    }

    /// The attribute at this index. A missing attribute counts as unset.
    pub(crate) fn get(self, index: usize) -> Value<'a> {
        Value { owner: self, attribute: self.attributes.get(index).unwrap_or(&Attribute::Unset) }
    }

    pub(crate) fn entity(self, index: usize) -> Result<Self, ReadError> {
        self.get(index).entity()
    }

    /// The attribute's trimmed text, or an empty string.
    pub(crate) fn text(self, index: usize) -> &'a str {
        self.get(index).text()
    }

    pub(crate) fn error(self, problem: impl std::fmt::Display) -> ReadError {
        ReadError::malformed(format!("#{} {problem}", self.id()))
    }

    pub(crate) fn unsupported_as(self, what: &str) -> ReadError {
        let types = Vec::from_iter(self.types().take(8)).join(" ");
        ReadError::unsupported(format!("#{} is {types:.200}, which is not read as {what}", self.id()))
    }
}

impl<'a> Value<'a> {
    pub(crate) fn is_set(self) -> bool {
        !matches!(self.attribute, Attribute::Unset | Attribute::Derived)
    }

    /// The id of the referenced instance, whether or not that instance exists.
    pub(crate) fn id(self) -> Option<u64> {
        if let Attribute::EntityRef(id) = *self.attribute { Some(id) } else { None }
    }

    pub(crate) fn entity(self) -> Result<Entity<'a>, ReadError> {
        let file = self.owner.file;
        let id = self.id().ok_or_else(|| self.owner.error("lacks a reference"))?;
        file.charge(1)?;
        let raw = file
            .graph
            .get(id)
            .ok_or_else(|| self.owner.error(format_args!("refers to #{id}, which is missing")))?;
        Ok(Entity::new(file, raw))
    }

    pub(crate) fn real(self) -> Result<f64, ReadError> {
        match *self.untyped() {
            Attribute::Real(value) if value.is_finite() => Ok(value),
            Attribute::Integer(value) => Ok(value as f64),
            _ => Err(self.owner.error("lacks a number")),
        }
    }

    pub(crate) fn count(self) -> Result<usize, ReadError> {
        let value = self.real()?;
        let is_whole = value.fract() == 0.0 && (0.0..4e9).contains(&value);
        if is_whole { Ok(value as usize) } else { Err(self.owner.error("lacks a whole number")) }
    }

    /// Two or three coordinates. A missing third is zero.
    pub(crate) fn vector(self) -> Result<DVec3, ReadError> {
        let mut items = self.list()?;
        if !(2..=3).contains(&items.len()) {
            return Err(self.owner.error(format_args!("has {} coordinates", items.len())));
        }
        let mut next = || items.next().map_or(Ok(0.0), Self::real);
        Ok(DVec3::new(next()?, next()?, next()?))
    }

    /// Only `.F.` is false.
    pub(crate) fn flag(self) -> bool {
        !self.text().eq_ignore_ascii_case("F")
    }

    /// A string or a name from an enumeration.
    pub(crate) fn text(self) -> &'a str {
        match self.untyped() {
            Attribute::String(text) | Attribute::Enum(text) => {
                _ = self.owner.file.charge(text.len() / 8);
                text.trim()
            }
            _ => "",
        }
    }

    pub(crate) fn list(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone, ReadError> {
        let Attribute::List(items) = self.untyped() else { return Err(self.owner.error("lacks a list")) };
        self.owner.file.charge(items.len())?;
        Ok(items.iter().map(move |attribute| Self { attribute, ..self }))
    }

    pub(crate) fn item(self, index: usize) -> Option<Self> {
        let Attribute::List(items) = self.attribute else { return None };
        Some(Self { attribute: items.get(index)?, ..self })
    }

    pub(crate) fn map<T>(self, read: impl FnMut(Self) -> Result<T, ReadError>) -> Result<Vec<T>, ReadError> {
        self.list()?.map(read).collect()
    }

    /// The items of a list that are instances. Errors are ignored, so use this only for optional data, such as styles.
    pub(crate) fn entities(self) -> impl Iterator<Item = Entity<'a>> {
        self.list().into_iter().flatten().filter_map(|item| item.entity().ok())
    }

    /// The value inside a typed parameter such as `LENGTH_MEASURE(1.)`.
    fn untyped(self) -> &'a Attribute {
        if let Attribute::Typed { value, .. } = self.attribute { value } else { self.attribute }
    }
}

impl Read for ProgressReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(self.done, self.text.len()).map_err(|_| io::Error::other("cancelled"))?;
        let count = (&self.text[self.done..]).read(buffer)?;
        self.done += count;
        Ok(count)
    }
}

/// Expands short names, and decodes code pages in strings. `has_pages` says whether any string may have a `\P`.
fn expand(graph: &mut Graph, has_pages: bool) {
    let expand_one = |name: &mut String, attributes: &mut Vec<Attribute>| {
        if let Some(long) = short_names::long_name(name) {
            *name = long.to_owned();
        }
        if has_pages {
            for attribute in attributes {
                code_pages::decode_strings(attribute);
            }
        }
    };
    for entity in graph.entities.values_mut() {
        match entity {
            RawEntity::Simple { name, attributes, .. } => expand_one(name, attributes),
            RawEntity::Complex { parts, .. } => {
                for part in parts {
                    expand_one(&mut part.name, &mut part.attributes);
                }
            }
        }
    }
}
