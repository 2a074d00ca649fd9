//! Checked access to the entity instances of one file.

use std::cell::Cell;

use pleach_geometry::glam::DVec3;

use super::parser::{SIGNATURE, parse};
use super::tape::{Instance, PackedToken, Tape, Token, values};
use super::{archive, repair};
use crate::reader::{ImportJob, ReadError};

pub(crate) struct File {
    tape: Tape,
    /// The length of the text.
    pub(crate) bytes: usize,
    /// The remaining budget of look-ups. References can form cycles, so a small file could otherwise cause unbounded
    /// work.
    budget: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entity<'a> {
    file: &'a File,
    instance: &'a Instance,
    /// All attributes of a simple instance, or only the attributes that one entity type adds.
    attributes: &'a [PackedToken],
}

/// An attribute, or an item of a list.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    owner: Entity<'a>,
    /// Never empty.
    tokens: &'a [PackedToken],
}

impl File {
    pub(crate) fn parse(bytes: &[u8], job: &mut ImportJob) -> Result<Self, ReadError> {
        let bytes = archive::unpack(bytes, job)?;
        let text = job.decoder.decode(&bytes, &mut job.warnings);
        let mut start = text.as_bytes().windows(SIGNATURE.len()).take(1 << 16);
        if !start.any(|word| word.eq_ignore_ascii_case(SIGNATURE.as_bytes())) {
            return Err(ReadError::malformed("it is not STEP, which begins with ISO-10303-21"));
        }
        let tape = parse(&text, &job.progress).or_else(|_| {
            job.progress.report(0, 1)?;
            parse(&repair::repaired(&text), &job.progress)
        })?;
        job.progress.report(1, 1)?;
        Ok(Self { tape, bytes: text.len(), budget: Cell::new((1 << 22) + 4 * text.len()) })
    }

    /// The instances of these types, in the order of their ids. `is_wanted` is asked once for each name.
    pub(crate) fn entities_of(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Entity<'_>> {
        let mut known = vec![None; self.tape.texts.len()];
        let has_type = move |instance: &&Instance| match known.get_mut(instance.type_name as usize) {
            Some(known) => {
                *known.get_or_insert_with(|| is_wanted(&self.tape.texts[instance.type_name as usize]))
            }
            None => Entity::new(self, instance).types().any(&is_wanted),
        };
        self.tape.instances.iter().filter(has_type).map(|instance| Entity::new(self, instance))
    }

    /// The entities of the header section.
    pub(crate) fn header(&self) -> impl Iterator<Item = Entity<'_>> {
        self.tape.header.iter().map(|instance| Entity::new(self, instance))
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
    fn new(file: &'a File, instance: &'a Instance) -> Self {
        let is_simple = instance.type_name != Instance::COMPLEX;
        Self { file, instance, attributes: if is_simple { file.tape.contents(instance) } else { &[] } }
    }

    pub(crate) fn id(self) -> u64 {
        self.instance.id
    }

    pub(crate) fn file(self) -> &'a File {
        self.file
    }

    /// The one type of a simple instance, or all those of a complex one.
    pub(crate) fn types(self) -> impl Iterator<Item = &'a str> {
        let simple = Some(self.type_name()).filter(|name| !name.is_empty());
        simple.into_iter().chain(self.parts().map(|(name, _)| name))
    }

    /// The type of a simple instance, or an empty string for a complex instance.
    pub(crate) fn type_name(self) -> &'a str {
        self.file.tape.texts.get(self.instance.type_name as usize).map_or("", |name| name)
    }

    /// The name and the attributes of each type of a complex instance.
    fn parts(self) -> impl Iterator<Item = (&'a str, &'a [PackedToken])> {
        let tape = &self.file.tape;
        let is_complex = self.instance.type_name == Instance::COMPLEX;
        values(if is_complex { tape.contents(self.instance) } else { &[] }).filter_map(move |part| {
            _ = self.file.charge(1);
            let Token::Typed(name) = part[0].get() else { return None };
            Some((&*tape.texts[name as usize], &part[2..]))
        })
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.types().any(|own| own == kind)
    }

    /// Narrows the instance to the attributes that one entity type adds. A simple instance lists them after its
    /// `inherited` attributes.
    pub(crate) fn attributes_of(self, kind: &str, inherited: usize) -> Self {
        if self.instance.type_name == Instance::COMPLEX {
            let own = self.parts().find(|&(name, _)| name == kind);
            return Self { attributes: own.map_or(&[], |(_, attributes)| attributes), ..self };
        }
        let all = self.file.tape.contents(self.instance);
        Self { attributes: &all[values(all).take(inherited).map(<[_]>::len).sum()..], ..self }
    }

    /// The attribute at this index. A missing attribute counts as unset.
    pub(crate) fn get(self, index: usize) -> Value<'a> {
        Value { owner: self, tokens: values(self.attributes).nth(index).unwrap_or(&[PackedToken::UNSET]) }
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
        !matches!(self.tokens[0].get(), Token::Unset)
    }

    /// The id of the referenced instance, whether or not that instance exists.
    pub(crate) fn id(self) -> Option<u64> {
        if let Token::Reference(id) = self.tokens[0].get() { Some(id) } else { None }
    }

    pub(crate) fn entity(self) -> Result<Entity<'a>, ReadError> {
        let file = self.owner.file;
        let id = self.id().ok_or_else(|| self.owner.error("lacks a reference"))?;
        file.charge(1)?;
        let instance = file
            .tape
            .find(id)
            .ok_or_else(|| self.owner.error(format_args!("refers to #{id}, which is missing")))?;
        Ok(Entity::new(file, instance))
    }

    pub(crate) fn real(self) -> Result<f64, ReadError> {
        match self.untyped()[0].get() {
            Token::Number(value) if value.is_finite() => Ok(value),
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
        let count = items.clone().count();
        if !(2..=3).contains(&count) {
            return Err(self.owner.error(format_args!("has {count} coordinates")));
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
        match self.untyped()[0].get() {
            Token::Text(index) => {
                let text = &self.owner.file.tape.texts[index as usize];
                _ = self.owner.file.charge(text.len() / 8);
                text.trim()
            }
            _ => "",
        }
    }

    pub(crate) fn list(self) -> Result<impl Iterator<Item = Self> + Clone, ReadError> {
        let list = self.untyped();
        let Token::List(length) = list[0].get() else { return Err(self.owner.error("lacks a list")) };
        self.owner.file.charge(length as usize)?;
        Ok(values(&list[1..]).map(move |tokens| Self { tokens, ..self }))
    }

    pub(crate) fn map<T>(self, read: impl FnMut(Self) -> Result<T, ReadError>) -> Result<Vec<T>, ReadError> {
        self.list()?.map(read).collect()
    }

    /// The items of a list that are instances. Errors are ignored, so use this only for optional data, such as styles.
    pub(crate) fn entities(self) -> impl Iterator<Item = Entity<'a>> {
        self.list().into_iter().flatten().filter_map(|item| item.entity().ok())
    }

    /// The items of a list in a typed parameter. Open CASCADE leaves out the list's own parentheses.
    pub(crate) fn members(self) -> Result<Vec<Entity<'a>>, ReadError> {
        match self.tokens {
            [first, _, inside @ ..] if matches!(first.get(), Token::Typed(_)) && self.list().is_err() => {
                values(inside).map(|tokens| Self { tokens, ..self }.entity()).collect()
            }
            _ => self.map(Self::entity),
        }
    }

    /// The value inside a typed parameter such as `LENGTH_MEASURE(1.)`.
    fn untyped(self) -> &'a [PackedToken] {
        match self.tokens {
            [first, _, inside @ ..] if matches!(first.get(), Token::Typed(_)) => {
                values(inside).next().unwrap_or(self.tokens)
            }
            plain => plain,
        }
    }
}
