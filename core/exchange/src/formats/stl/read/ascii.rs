use pleach_geometry::glam::DVec3;
use pleach_scene::{Scene, UpAxis};

use super::solids::{Solids, last_is_closed};
use crate::reader::text::{Lines, Words, check_commas, check_zero_runs, lowercase, quoted, strip_line_bom};
use crate::reader::{ImportJob, ReadError, WithLocation};

#[derive(Clone, Copy, PartialEq, Default)]
enum State {
    #[default]
    Outside,
    Solid,
    Facet,
}

#[derive(Default)]
struct Reader {
    solids: Solids,
    state: State,
    has_begun: bool,
    /// Whether the current solid has a facet.
    has_facet: bool,
}

/// Whether the start of the file has keywords of ASCII STL, even with binary bytes between them.
pub(super) fn has_keywords(text: &[u8]) -> bool {
    let words = Words(text.get(super::HEADER_BYTES..text.len().min(1024)).unwrap_or_default());
    words.filter(|word| word.eq_ignore_ascii_case(b"vertex")).count() > 1
}

pub(super) fn read(text: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    check_zero_runs(text)?;
    check_commas(text, |first| {
        !first.eq_ignore_ascii_case(b"solid") && !first.eq_ignore_ascii_case(b"endsolid")
    })?;
    let mut reader = Reader::default();
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        job.progress.report(text.len() - lines.rest.len(), text.len())?;
        let is_truncated =
            || lines.rest.is_empty() && !Words(line).any(|word| word.eq_ignore_ascii_case(b"endsolid"));
        let had_begun = reader.has_begun;
        match reader.read_line(Words(strip_line_bom(line)), lines.number, job) {
            Err(_) if had_begun && reader.state != State::Outside && is_truncated() => break,
            Err(_) if had_begun && reader.state == State::Outside && !has_vertices(line, lines.rest) => {
                job.warnings.add_at_line(lines.number, "what follows the last solid is left out");
                break;
            }
            other => other.at("line", lines.number)?,
        }
    }
    if !reader.has_begun {
        return Err(ReadError::malformed("it is not STL: it has no solid"));
    }
    let truncated = || {
        ReadError::malformed(format!(
            "the file is truncated: it ends at line {}, without \"endsolid\"",
            lines.number
        ))
    };
    if reader.state == State::Facet {
        return Err(truncated());
    }
    // Export writes a single solid, named after the whole scene, so only one unnamed solid is fully represented.
    job.has_read_all = reader.solids.is_single_unnamed();
    let scene = reader.solids.finish(Scene::new().with_up_axis(UpAxis::Z), job)?;
    if reader.state == State::Solid {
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
    fn read_line(&mut self, mut words: Words<'_>, line: usize, job: &mut ImportJob) -> Result<(), ReadError> {
        let mut buffer = Default::default();
        while let Some(word) = words.next() {
            let mut keyword = lowercase(word, &mut buffer);
            if keyword == b"end" {
                keyword = match lowercase(words.next().unwrap_or_default(), &mut buffer) {
                    b"loop" => b"endloop",
                    b"facet" => b"endfacet",
                    b"solid" => b"endsolid",
                    _ => b"end",
                };
            }
            match (self.state, keyword) {
                (State::Facet, b"vertex") => {
                    self.solids.add_vertex(
                        DVec3::new(words.coordinate()?, words.coordinate()?, words.coordinate()?),
                        None,
                    );
                }
                (State::Facet, b"normal") => {
                    // The normal is not used, so it may be invalid or missing.
                    let is_value = |word: &&[u8]| {
                        !matches!(
                            lowercase(word, &mut Default::default()),
                            b"outer" | b"outerloop" | b"vertex"
                        )
                    };
                    let count = words.clone().take(3).take_while(is_value).count();
                    words.by_ref().take(count).for_each(drop);
                }
                (State::Facet, b"outer" | b"loop" | b"outerloop" | b"endloop") => {}
                (State::Facet, b"endfacet" | b"facet") => {
                    if !self.solids.end_facet()? {
                        job.warnings.add_at_line(line, "facets with fewer than three vertices are left out");
                    }
                    self.has_facet = true;
                    if keyword == b"facet" {
                        job.warnings.add_at_line(line, "a facet begins before the last has ended");
                    } else {
                        self.state = State::Solid;
                    }
                }
                (State::Solid, b"facet") => self.state = State::Facet,
                (State::Solid, b"endsolid") => {
                    self.state = State::Outside;
                    skip_to_next_solid(&mut words);
                }
                (State::Outside | State::Solid, b"solid") => {
                    if self.state == State::Solid {
                        job.warnings.add_at_line(line, "a solid begins before the last has ended");
                    }
                    self.solids.begin(String::from_utf8_lossy(take_solid_name(&mut words)).into());
                    self.state = State::Solid;
                    self.has_begun = true;
                    self.has_facet = false;
                }
                (_, [b'#' | b';', ..] | [b'/', b'/', ..]) => return Ok(()),
                (State::Solid | State::Facet, b"color") => {
                    job.warnings.add_at_line(line, "colours are left out");
                    return Ok(());
                }
                (state, _) => {
                    let expected = match state {
                        State::Outside if !self.has_begun => "it is not STL: expected \"solid\"",
                        State::Outside => "expected \"solid\"",
                        State::Solid => "expected \"facet\" or \"endsolid\"",
                        State::Facet => "expected \"vertex\" or \"endfacet\"",
                    };
                    return Err(ReadError::malformed(format!("{expected}, found {}", quoted(word))));
                }
            }
        }
        Ok(())
    }
}

/// Consumes the name of a solid: the rest of the line, unless the whole file is on one line.
fn take_solid_name<'a>(words: &mut Words<'a>) -> &'a [u8] {
    let line = words.0;
    let is_facet = |word: &[u8]| word.eq_ignore_ascii_case(b"facet");
    let is_one_line = words.clone().any(|word| word.eq_ignore_ascii_case(b"endfacet"));
    while !(is_one_line && words.clone().next().is_some_and(is_facet)) && words.next().is_some() {}
    Words(&line[..line.len() - words.0.len()]).rest()
}

/// Skips the name after "endsolid": the rest of the line, unless more facets are on that line.
fn skip_to_next_solid(words: &mut Words<'_>) {
    let has_more = words.clone().any(|word| word.eq_ignore_ascii_case(b"endfacet"));
    let is_start = |word: &[u8]| word.eq_ignore_ascii_case(b"solid") || word.eq_ignore_ascii_case(b"facet");
    while !(has_more && words.clone().next().is_some_and(is_start)) && words.next().is_some() {}
}
