use harfrust::font::Blob;
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use pleach_geometry::glam::Vec2;
use skrifa::raw::TableProvider;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::font_file::FontFile;

/// Beyond these limits, text ends in an ellipsis.
const MAX_LINES: usize = 40;
const MAX_CHARACTERS: usize = 160;
/// The line spacing, and the distance from the top of a line to its baseline, in ems.
const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.0;

/// Shaped text, from the top left of its first line, with y downward.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) runs: Vec<Run>,
    /// Each line as it is shown, with the height of its baseline.
    pub(crate) lines: Vec<(String, f32)>,
    /// The width and the height.
    pub(crate) extent: Vec2,
    /// The size of an em, in which all else is measured.
    pub(crate) size: f32,
}

/// Glyphs of one font, one script and one direction, from left to right.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) font: FontFile,
    #[cfg_attr(not(feature = "pdf"), expect(dead_code))]
    pub(crate) text: String,
    /// The start of the baseline.
    pub(crate) origin: Vec2,
    pub(crate) glyphs: Vec<Glyph>,
}

#[derive(Debug)]
pub(crate) struct Glyph {
    pub(crate) id: u32,
    /// Where in the run's text the glyph's characters start.
    #[cfg_attr(not(feature = "pdf"), expect(dead_code))]
    pub(crate) cluster: usize,
    /// In ems, with y upward.
    pub(crate) offset: Vec2,
    pub(crate) advance: f32,
}

impl Layout {
    pub(super) fn new(text: &str, size: f32, font_for: impl Fn(char) -> FontFile) -> Self {
        let mut layout = Self { runs: Vec::new(), lines: Vec::new(), extent: Vec2::ZERO, size };
        let height = (size * LINE_HEIGHT).round();
        let mut lines = text.lines();
        let shown: Vec<_> = lines.by_ref().take(MAX_LINES).map(printable).collect();
        for line in shown.into_iter().chain(lines.next().map(|_| "…".into())) {
            let mut pen = Vec2::new(0.0, layout.extent.y + (size * BASELINE).round());
            let bidi = ParagraphBidiInfo::new(&line, None);
            let (levels, runs) =
                if line.is_empty() { (Vec::new(), Vec::new()) } else { bidi.visual_runs(0..line.len()) };
            for run in runs {
                let is_rtl = levels[run.start].is_rtl();
                let mut spans = split_by_font_and_script(&line[run], &font_for);
                if is_rtl {
                    spans.reverse();
                }
                for (font, text) in spans {
                    let glyphs = shape(&font, &text, is_rtl).unwrap_or_default();
                    let width = glyphs.iter().map(|glyph| glyph.advance).sum::<f32>() * size;
                    layout.runs.push(Run { font, text, origin: pen, glyphs });
                    pen.x += width;
                }
            }
            layout.extent = Vec2::new(layout.extent.x.max(pen.x), layout.extent.y + height);
            layout.lines.push((line, pen.y));
        }
        layout
    }
}

/// `None` if the font is damaged.
fn shape(file: &FontFile, text: &str, is_rtl: bool) -> Option<Vec<Glyph>> {
    let font = harfrust::Font::new(Blob::from(file.bytes()), file.index())?;
    let em = f32::from(file.parsed().head().ok()?.units_per_em().max(1));
    let mut buffer = Buffer::new();
    buffer.push_str(text);
    buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
    buffer.guess_segment_properties();
    harfrust::shape(&ShaperFont::new(&font), &mut buffer, ShapeOptions::new()).ok()?;
    let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| Glyph {
        id: info.glyph_id,
        cluster: info.cluster as usize,
        offset: Vec2::new(place.x_offset as f32, place.y_offset as f32) / em,
        advance: place.x_advance as f32 / em,
    });
    Some(glyphs.collect())
}

/// One line of text as it is shown. It has no character that XML forbids.
pub(crate) fn printable(line: &str) -> String {
    let mut characters = line.chars().map(|character| match character {
        '\t' => ' ',
        control if control.is_control() || matches!(control, '\u{fffe}' | '\u{ffff}') => {
            char::REPLACEMENT_CHARACTER
        }
        other => other,
    });
    let mut shown: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// Splits a text into spans of one font and one script, since each script is shaped by its own rules. Marks, spaces and
/// punctuation stay with the span before them.
fn split_by_font_and_script(text: &str, font_for: impl Fn(char) -> FontFile) -> Vec<(FontFile, String)> {
    let mut spans = Vec::<(FontFile, String)>::new();
    let mut script = None;
    for character in text.chars() {
        let own = Some(character.script()).filter(|own| !matches!(own, Script::Common | Script::Inherited));
        let last = spans
            .last()
            .map(|(font, _)| font)
            .filter(|last| !character.is_alphanumeric() && last.has(character));
        let font = last.cloned().unwrap_or_else(|| font_for(character));
        match spans.last_mut() {
            Some((last, span))
                if last.stamp() == font.stamp()
                    && own.zip(script).is_none_or(|(own, script)| own == script) =>
            {
                span.push(character)
            }
            _ => spans.push((font, character.into())),
        }
        script = own.or(script);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(files: &[&'static [u8]], text: &str) -> Vec<u32> {
        let fonts = Vec::from_iter(files.iter().map(|&file| FontFile::new(file.into(), 0).unwrap()));
        let font_for = |character| fonts.iter().find(|font| font.has(character)).unwrap_or(&fonts[0]).clone();
        Layout::new(text, 12.0, font_for)
            .runs
            .iter()
            .flat_map(|run| &run.glyphs)
            .map(|glyph| glyph.id)
            .collect()
    }

    #[test]
    fn scripts_run_their_own_way_and_join() {
        let set = |text| glyphs(&[dejavu::sans::regular()], text);
        assert_eq!(set("a אב"), [set("a "), set("ב"), set("א")].concat());
        assert_eq!(set("א بب"), [set("بب"), set(" "), set("א")].concat());
        assert!(set("بب").iter().all(|joined| !set("ب").contains(joined)));
    }

    #[test]
    fn a_character_is_set_in_the_first_font_that_has_it() {
        let mono = dejavu::sans_mono::regular();
        let sans = dejavu::sans::regular();
        assert_eq!(glyphs(&[mono], "א"), [0]);
        assert_eq!(glyphs(&[mono, sans], "жא"), [glyphs(&[mono], "ж"), glyphs(&[sans], "א")].concat());
    }
}
