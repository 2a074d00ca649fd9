use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve, OutlinedGlyph, Point, PxScaleFactor, Rect, point};
use pleach_geometry::glam::{Mat2, Vec2};
use rustybuzz::{Direction, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

/// Beyond these limits, text ends in an ellipsis.
const MAX_LINES: usize = 40;
const MAX_CHARACTERS: usize = 160;
/// The line spacing, and the distance from the top of a line to its baseline, in ems.
const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.0;

pub(super) struct Face<'a> {
    shaper: rustybuzz::Face<'a>,
    outlines: FontRef<'a>,
}

/// Shaped glyphs, positioned in texels from the top left of the first line and then slanted.
pub(super) struct Layout {
    pub(super) glyphs: Vec<OutlinedGlyph>,
    /// The width and height before slanting.
    extent: Vec2,
    slant: Mat2,
    /// The font's size in texels.
    pub(super) size: f32,
}

impl<'a> Face<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Option<Self> {
        Some(Self {
            shaper: rustybuzz::Face::from_slice(file, 0)?,
            outlines: FontRef::try_from_slice(file).ok()?,
        })
    }

    /// A glyph's outline. `unit` is in texels for each font unit.
    fn outlined(&self, id: GlyphId, unit: f32, at: Vec2, slant: Mat2) -> Option<OutlinedGlyph> {
        // In a font, y runs upward.
        let flip = Mat2::from_diagonal(Vec2::new(1.0, -1.0));
        let mut outline = self.outlines.outline(id)?;
        let slant = flip * slant * flip;
        let vector = |Point { x, y }| Vec2::new(x, y);
        let slanted = |at: Point| Point::from((slant * vector(at)).to_array());
        for curve in &mut outline.curves {
            *curve = match *curve {
                OutlineCurve::Line(a, b) => OutlineCurve::Line(slanted(a), slanted(b)),
                OutlineCurve::Quad(a, b, c) => OutlineCurve::Quad(slanted(a), slanted(b), slanted(c)),
                OutlineCurve::Cubic(a, b, c, d) => {
                    OutlineCurve::Cubic(slanted(a), slanted(b), slanted(c), slanted(d))
                }
            };
        }
        let [min, max] = slanted_box(slant, vector(outline.bounds.min), vector(outline.bounds.max));
        outline.bounds = Rect { min: point(min.x, max.y), max: point(max.x, min.y) };
        let scale = PxScaleFactor { horizontal: unit, vertical: unit };
        Some(OutlinedGlyph::new(id.with_scale_and_position(unit, point(at.x, at.y)), outline, scale))
    }

    fn has(&self, character: char) -> bool {
        self.shaper.glyph_index(character).is_some()
    }
}

impl Layout {
    pub(super) fn new(faces: &[Face<'_>], text: &str, size: f32, slant: Mat2) -> Self {
        let mut layout = Self { glyphs: Vec::new(), extent: Vec2::ZERO, slant, size };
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
                let mut spans = split_by_face_and_script(faces, &line[run]);
                if is_rtl {
                    spans.reverse();
                }
                for (face, span) in &spans {
                    layout.shape(&faces[*face], span, is_rtl, &mut pen);
                }
            }
            layout.extent = Vec2::new(layout.extent.x.max(pen.x), layout.extent.y + height);
        }
        layout
    }

    /// The top left and bottom right corners of the slanted text's bounding box.
    pub(super) fn bounds(&self) -> [Vec2; 2] {
        slanted_box(self.slant, Vec2::ZERO, self.extent)
    }

    fn shape(&mut self, face: &Face<'_>, text: &str, is_rtl: bool, pen: &mut Vec2) {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        let shaped = rustybuzz::shape(&face.shaper, &[], buffer);
        let unit = self.size / face.shaper.units_per_em() as f32;
        for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let at = *pen + Vec2::new(place.x_offset as f32, -place.y_offset as f32) * unit;
            self.glyphs.extend(face.outlined(
                GlyphId(info.glyph_id as u16),
                unit,
                self.slant * at,
                self.slant,
            ));
            pen.x += place.x_advance as f32 * unit;
        }
    }
}

fn slanted_box(slant: Mat2, corner: Vec2, opposite: Vec2) -> [Vec2; 2] {
    let middle = slant * corner.midpoint(opposite);
    let half_size = slant.abs() * (opposite - corner).abs() * 0.5;
    [middle - half_size, middle + half_size]
}

fn printable(line: &str) -> String {
    let mut characters = line.chars().map(|character| match character {
        '\t' => ' ',
        control if control.is_control() => char::REPLACEMENT_CHARACTER,
        other => other,
    });
    let mut shown: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
}

/// Splits a text into spans of one face and one script, since each script is shaped by its own rules. Marks, spaces and
/// punctuation stay with the span before them.
fn split_by_face_and_script(faces: &[Face<'_>], text: &str) -> Vec<(usize, String)> {
    let mut spans = Vec::<(usize, String)>::new();
    let mut script = None;
    for character in text.chars() {
        let own = Some(character.script()).filter(|own| !matches!(own, Script::Common | Script::Inherited));
        let last = spans.last().map(|&(face, _)| face);
        let face = last
            .filter(|&last| !character.is_alphanumeric() && faces[last].has(character))
            .or_else(|| faces.iter().position(|face| face.has(character)))
            .unwrap_or(0);
        let continues = last == Some(face) && own.zip(script).is_none_or(|(own, script)| own == script);
        match spans.last_mut() {
            Some((_, span)) if continues => span.push(character),
            _ => spans.push((face, character.into())),
        }
        script = own.or(script);
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(files: &[&[u8]], text: &str) -> Vec<u16> {
        let faces: Vec<_> = files.iter().map(|file| Face::parse(file).unwrap()).collect();
        Layout::new(&faces, text, 12.0, Mat2::IDENTITY)
            .glyphs
            .iter()
            .map(|glyph| glyph.glyph().id.0)
            .collect()
    }

    #[test]
    fn scripts_run_their_own_way_and_join() {
        let set = |text| glyphs(&[dejavu::sans::regular()], text);
        assert_eq!(set("a אב"), [set("a"), set("ב"), set("א")].concat());
        assert_eq!(set("א بب"), [set("بب"), set("א")].concat());
        assert!(set("بب").iter().all(|joined| !set("ب").contains(joined)));
    }

    #[test]
    fn a_character_is_set_in_the_first_face_that_has_it() {
        let mono = dejavu::sans_mono::regular();
        let sans = dejavu::sans::regular();
        assert_eq!(glyphs(&[mono], "א"), [0]);
        assert_eq!(glyphs(&[mono, sans], "жא"), [glyphs(&[mono], "ж"), glyphs(&[sans], "א")].concat());
    }
}
