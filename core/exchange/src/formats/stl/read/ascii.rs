use pleach_geometry::glam::DVec3;
use pleach_scene::{Scene, UpAxis};

use super::solids::{Solids, last_is_closed};
use crate::reader::text::{Lines, Words, check_commas, check_holes, lower, quoted, without_mark};
use crate::reader::{Fault, Job, Locate};

#[derive(Clone, Copy, PartialEq, Default)]
enum Inside {
    #[default]
    Nothing,
    Solid,
    Facet,
}

#[derive(Default)]
struct Reader {
    solids: Solids,
    inside: Inside,
    has_begun: bool,
    /// Whether the last solid has one.
    has_facet: bool,
}

/// Whether the start has words that only the text form has, whatever strange bytes lie between them.
pub(super) fn has_keywords(text: &[u8]) -> bool {
    let words = Words(text.get(super::HEADER..text.len().min(1024)).unwrap_or_default());
    words.filter(|word| word.eq_ignore_ascii_case(b"vertex")).count() > 1
}

pub(super) fn read(text: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    check_holes(text)?;
    check_commas(text, |first| {
        !first.eq_ignore_ascii_case(b"solid") && !first.eq_ignore_ascii_case(b"endsolid")
    })?;
    let mut reader = Reader::default();
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        job.progress.step(text.len() - lines.rest.len(), text.len())?;
        let is_cut =
            || lines.rest.is_empty() && !Words(line).any(|word| word.eq_ignore_ascii_case(b"endsolid"));
        let had_begun = reader.has_begun;
        match reader.read_line(Words(without_mark(line)), lines.number, job) {
            Err(_) if had_begun && reader.inside != Inside::Nothing && is_cut() => break,
            Err(_) if had_begun && reader.inside == Inside::Nothing && !has_vertices(line, lines.rest) => {
                job.warnings.add_at_line(lines.number, "what follows the last solid is left out");
                break;
            }
            other => other.at("line", lines.number)?,
        }
    }
    if !reader.has_begun {
        return Err(Fault::malformed("it is not STL: it has no solid"));
    }
    let truncated = || {
        Fault::malformed(format!(
            "the file is truncated: it ends at line {}, without \"endsolid\"",
            lines.number
        ))
    };
    if reader.inside == Inside::Facet {
        return Err(truncated());
    }
    // One solid is written, and under the name of the whole scene.
    job.has_read_all = reader.solids.is_plain();
    let scene = reader.solids.finish(Scene::new().with_up_axis(UpAxis::Z), job)?;
    if reader.inside == Inside::Solid {
        if !reader.has_facet || !last_is_closed(&scene)? {
            return Err(truncated());
        }
        job.warnings.add("the file ends without \"endsolid\", so further solids may be missing");
    }
    Ok(scene)
}

fn has_vertices(line: &[u8], rest: &[u8]) -> bool {
    Words(line).chain(Words(rest)).any(|word| word.eq_ignore_ascii_case(b"vertex"))
}

impl Reader {
    fn read_line(&mut self, mut words: Words<'_>, line: usize, job: &mut Job) -> Result<(), Fault> {
        let mut buffer = Default::default();
        while let Some(word) = words.next() {
            let mut keyword = lower(word, &mut buffer);
            if keyword == b"end" {
                keyword = match lower(words.next().unwrap_or_default(), &mut buffer) {
                    b"loop" => b"endloop",
                    b"facet" => b"endfacet",
                    b"solid" => b"endsolid",
                    _ => b"end",
                };
            }
            match (self.inside, keyword) {
                (Inside::Facet, b"vertex") => {
                    self.solids.add_vertex(
                        DVec3::new(words.coordinate()?, words.coordinate()?, words.coordinate()?),
                        None,
                    );
                }
                (Inside::Facet, b"normal") => {
                    // It is not used, so it may be anything, or missing.
                    let is_value = |word: &&[u8]| {
                        !matches!(lower(word, &mut Default::default()), b"outer" | b"outerloop" | b"vertex")
                    };
                    let count = words.clone().take(3).take_while(is_value).count();
                    words.by_ref().take(count).for_each(drop);
                }
                (Inside::Facet, b"outer" | b"loop" | b"outerloop" | b"endloop") => {}
                (Inside::Facet, b"endfacet" | b"facet") => {
                    if !self.solids.end_facet()? {
                        job.warnings.add_at_line(line, "facets with fewer than three vertices are left out");
                    }
                    self.has_facet = true;
                    if keyword == b"facet" {
                        job.warnings.add_at_line(line, "a facet begins before the last has ended");
                    } else {
                        self.inside = Inside::Solid;
                    }
                }
                (Inside::Solid, b"facet") => self.inside = Inside::Facet,
                (Inside::Solid, b"endsolid") => {
                    self.inside = Inside::Nothing;
                    skip_to_next_solid(&mut words);
                }
                (Inside::Nothing | Inside::Solid, b"solid") => {
                    if self.inside == Inside::Solid {
                        job.warnings.add_at_line(line, "a solid begins before the last has ended");
                    }
                    self.solids.begin(String::from_utf8_lossy(title(&mut words)).into());
                    self.inside = Inside::Solid;
                    self.has_begun = true;
                    self.has_facet = false;
                }
                (_, [b'#' | b';', ..] | [b'/', b'/', ..]) => return Ok(()),
                (Inside::Solid | Inside::Facet, b"color") => {
                    job.warnings.add_at_line(line, "colours are left out");
                    return Ok(());
                }
                (inside, _) => {
                    let expected = match inside {
                        Inside::Nothing if !self.has_begun => "it is not STL: expected \"solid\"",
                        Inside::Nothing => "expected \"solid\"",
                        Inside::Solid => "expected \"facet\" or \"endsolid\"",
                        Inside::Facet => "expected \"vertex\" or \"endfacet\"",
                    };
                    return Err(Fault::malformed(format!("{expected}, found {}", quoted(word))));
                }
            }
        }
        Ok(())
    }
}

/// Takes the name of a solid. That is the rest of the line, unless the whole file is on it.
fn title<'a>(words: &mut Words<'a>) -> &'a [u8] {
    let (line, is) = (words.0, |word: Option<&[u8]>, keyword: &[u8]| {
        word.is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    });
    let is_one_line = words.clone().any(|word| word.eq_ignore_ascii_case(b"endfacet"));
    while !(is_one_line && is(words.clone().next(), b"facet")) && words.next().is_some() {}
    Words(&line[..line.len() - words.0.len()]).rest()
}

/// Passes the name after "endsolid". That too is the rest of the line, unless more facets are on it.
fn skip_to_next_solid(words: &mut Words<'_>) {
    let has_more = words.clone().any(|word| word.eq_ignore_ascii_case(b"endfacet"));
    let is_start = |word: &[u8]| word.eq_ignore_ascii_case(b"solid") || word.eq_ignore_ascii_case(b"facet");
    while !(has_more && words.clone().next().is_some_and(is_start)) && words.next().is_some() {}
}
