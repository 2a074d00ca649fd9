//! Checked access to the instances of one file.

use std::cell::Cell;
use std::io::{self, Read};

use pleach_geometry::glam::DVec3;
use step_io::parser::{Attribute, Graph, RawEntity};

use super::{archive, code_pages, repair, short_names};
use crate::progress::Progress;
use crate::reader::{Fault, Job};

pub(crate) struct File {
    graph: Graph,
    /// What may still be looked at. References can go in circles, and make a small file stand for any amount.
    allowance: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entity<'a> {
    file: &'a File,
    raw: &'a RawEntity,
    /// All those of a simple instance, or those that one type adds.
    attributes: &'a [Attribute],
}

/// An attribute, or an item of a list.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    owner: Entity<'a>,
    attribute: &'a Attribute,
}

struct Watched<'a> {
    text: &'a [u8],
    done: usize,
    progress: &'a Progress,
}

impl File {
    pub(crate) fn parse(bytes: &[u8], job: &mut Job) -> Result<Self, Fault> {
        const END: &str = "END-ISO-10303-21;";
        let bytes = archive::unpack(bytes, job)?;
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        // Padding, an end-of-file mark or a signature may follow.
        let text = &text[..text.rfind(END).map_or(text.len(), |at| at + END.len())];
        let parse = |text: &[u8]| step_io::parser::parse(Watched { text, done: 0, progress: &job.progress });
        let parsed = parse(text.as_bytes()).or_else(|error| {
            match text.ends_with(END) && job.progress.step(0, 1).is_ok() {
                true => parse(&repair::mended(text)),
                false => Err(error),
            }
        });
        job.progress.step(1, 1)?;
        let begins_well = || {
            text.as_bytes().windows(12).take(1 << 16).any(|word| word.eq_ignore_ascii_case(b"ISO-10303-21"))
        };
        let mut graph = parsed.map_err(|error| match begins_well() {
            true => Fault::malformed(error),
            false => Fault::malformed("it is not STEP, which begins with ISO-10303-21"),
        })?;
        expand(&mut graph, text.contains("\\P"));
        Ok(Self { graph, allowance: Cell::new((1 << 22) + 4 * text.len()) })
    }

    /// In the order of their numbers.
    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.graph.entities.values().map(|raw| Entity::new(self, raw))
    }

    pub(crate) fn spend(&self, looks: usize) -> Result<(), Fault> {
        self.allowance.set(self.allowance.get().saturating_sub(looks));
        match self.allowance.get() {
            0 => Err(Fault::too_large("its instances refer to each other far more often than a model needs")),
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

    /// The type of a simple instance, or nothing.
    pub(crate) fn kind(self) -> &'a str {
        if let RawEntity::Simple { name, .. } = self.raw { name } else { "" }
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.types().any(|own| own == kind)
    }

    /// The attributes that one type adds. A simple instance lists them after those that it has `inherited`.
    pub(crate) fn as_a(self, kind: &str, inherited: usize) -> Self {
        let attributes = match self.raw {
            RawEntity::Simple { attributes, .. } => attributes.get(inherited..),
            RawEntity::Complex { parts, .. } => {
                parts.iter().find(|part| part.name == kind).map(|part| &part.attributes[..])
            }
        };
        Self { attributes: attributes.unwrap_or_default(), ..self }
    }

    /// One that is missing counts as unset.
    pub(crate) fn get(self, index: usize) -> Value<'a> {
        Value { owner: self, attribute: self.attributes.get(index).unwrap_or(&Attribute::Unset) }
    }

    pub(crate) fn entity(self, index: usize) -> Result<Self, Fault> {
        self.get(index).entity()
    }

    /// The attribute's text without space around it, or nothing.
    pub(crate) fn text(self, index: usize) -> &'a str {
        self.get(index).text()
    }

    pub(crate) fn fault(self, problem: impl std::fmt::Display) -> Fault {
        Fault::malformed(format!("#{} {problem}", self.id()))
    }

    pub(crate) fn unknown(self, what: &str) -> Fault {
        let types = Vec::from_iter(self.types().take(8)).join(" ");
        Fault::unsupported(format!("#{} is {types:.200}, which is not read as {what}", self.id()))
    }
}

impl<'a> Value<'a> {
    pub(crate) fn is_set(self) -> bool {
        !matches!(self.attribute, Attribute::Unset | Attribute::Derived)
    }

    /// The number that it refers to, whether or not that exists.
    pub(crate) fn id(self) -> Option<u64> {
        if let Attribute::EntityRef(id) = *self.attribute { Some(id) } else { None }
    }

    pub(crate) fn entity(self) -> Result<Entity<'a>, Fault> {
        let file = self.owner.file;
        let id = self.id().ok_or_else(|| self.owner.fault("lacks a reference"))?;
        file.spend(1)?;
        let raw = file
            .graph
            .get(id)
            .ok_or_else(|| self.owner.fault(format_args!("refers to #{id}, which is missing")))?;
        Ok(Entity::new(file, raw))
    }

    pub(crate) fn real(self) -> Result<f64, Fault> {
        match *self.bare() {
            Attribute::Real(value) if value.is_finite() => Ok(value),
            Attribute::Integer(value) => Ok(value as f64),
            _ => Err(self.owner.fault("lacks a number")),
        }
    }

    pub(crate) fn count(self) -> Result<usize, Fault> {
        let value = self.real()?;
        let is_whole = value.fract() == 0.0 && (0.0..4e9).contains(&value);
        if is_whole { Ok(value as usize) } else { Err(self.owner.fault("lacks a whole number")) }
    }

    /// Two or three numbers. A third that is missing is zero.
    pub(crate) fn vector(self) -> Result<DVec3, Fault> {
        let mut items = self.list()?;
        if !(2..=3).contains(&items.len()) {
            return Err(self.owner.fault(format_args!("has {} coordinates", items.len())));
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
        match self.bare() {
            Attribute::String(text) | Attribute::Enum(text) => {
                _ = self.owner.file.spend(text.len() / 8);
                text.trim()
            }
            _ => "",
        }
    }

    pub(crate) fn list(self) -> Result<impl ExactSizeIterator<Item = Self> + Clone, Fault> {
        let Attribute::List(items) = self.bare() else { return Err(self.owner.fault("lacks a list")) };
        self.owner.file.spend(items.len())?;
        Ok(items.iter().map(move |attribute| Self { attribute, ..self }))
    }

    pub(crate) fn item(self, index: usize) -> Option<Self> {
        let Attribute::List(items) = self.attribute else { return None };
        Some(Self { attribute: items.get(index)?, ..self })
    }

    pub(crate) fn map<T>(self, read: impl FnMut(Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.list()?.map(read).collect()
    }

    /// Those items of a list that are instances. It is for what may be passed over, such as styles.
    pub(crate) fn entities(self) -> impl Iterator<Item = Entity<'a>> {
        self.list().into_iter().flatten().filter_map(|item| item.entity().ok())
    }

    /// Without a type such as `LENGTH_MEASURE` around it.
    fn bare(self) -> &'a Attribute {
        if let Attribute::Typed { value, .. } = self.attribute { value } else { self.attribute }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.step(self.done, self.text.len()).map_err(|_| io::Error::other("cancelled"))?;
        let count = (&self.text[self.done..]).read(buffer)?;
        self.done += count;
        Ok(count)
    }
}

/// `has_pages` says whether any string may have a `\P`.
fn expand(graph: &mut Graph, has_pages: bool) {
    let spell = |name: &mut String, attributes: &mut Vec<Attribute>| {
        if let Some(long) = short_names::long_name(name) {
            *name = long.to_owned();
        }
        if has_pages {
            attributes.iter_mut().for_each(code_pages::decode_strings);
        }
    };
    for entity in graph.entities.values_mut() {
        match entity {
            RawEntity::Simple { name, attributes, .. } => spell(name, attributes),
            RawEntity::Complex { parts, .. } => {
                parts.iter_mut().for_each(|part| spell(&mut part.name, &mut part.attributes))
            }
        }
    }
}
