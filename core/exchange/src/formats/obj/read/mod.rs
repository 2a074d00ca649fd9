mod groups;
mod materials;
mod statements;

use pleach_geometry::glam::{DVec3, Vec2, Vec3};
use pleach_scene::{Scene, UpAxis};

use crate::formats::header_comment;
use crate::reader::text::{before_zeros, check_commas, finite, number, quoted};
use crate::reader::{Corner, FETCHED, Fault, Job, PARSED, Parts, Place, filled};
use groups::Groups;
use materials::Materials;
use statements::Statement;

#[derive(Default)]
struct Reader {
    parts: Parts,
    /// One for each position up to the last that has a colour.
    colors: Vec<Option<[f32; 4]>>,
    /// What stands for a full colour, and for full opacity. Some programs write bytes, and most write fractions.
    full: [f32; 2],
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// How many positions, texture coordinates and normals lie behind. Negative indices count from there.
    behind: [usize; 3],
    materials: Materials,
    paint: Option<usize>,
    groups: Groups,
    corners: Vec<Corner>,
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    let text = job.decoder.decode(bytes, &mut job.warnings);
    let text = before_zeros(text.as_bytes(), &mut job.warnings)?;
    check_commas(text, |keyword| matches!(keyword, [b'v' | b'V'] | [b'v' | b'V', _]))?;
    let mut reader = Reader { full: [1.0; 2], ..Reader::default() };
    // Twice through, since an element may come before its vertices and materials.
    let halfway = FETCHED.midpoint(PARSED);
    let passes = [
        (FETCHED..halfway, Reader::define as fn(&mut _, Statement<'_>, &mut _) -> _),
        (halfway..PARSED, Reader::apply),
    ];
    for (stage, pass) in passes {
        job.progress.stage(stage);
        statements::for_each(text, |statement| {
            job.progress.step(statement.end, text.len())?;
            pass(&mut reader, statement, job)
        })?;
    }
    let scene = header_comment::read(text).unwrap_or_else(|| Scene::new().with_up_axis(UpAxis::Y));
    if reader.parts.is_empty() {
        reader.show_vertices(text, job)?;
    }
    let Reader { parts, mut materials, groups, .. } = reader;
    filled(scene, |edit| {
        let bodies = parts.finish(groups.count(), PARSED..1.0, &mut materials.palette, job, edit)?;
        groups.place(bodies, &job.stem, edit)
    })
}

impl Reader {
    fn define(&mut self, statement: Statement<'_>, job: &mut Job) -> Result<(), Fault> {
        let mut values = statement.values();
        match statement.keyword {
            b"v" => {
                self.parts.positions.push(DVec3::new(
                    values.coordinate()?,
                    values.coordinate()?,
                    values.coordinate()?,
                ));
                let mut color = [-1.0; 4];
                let mut count = 0;
                for word in values {
                    color[count.min(3)] = finite(word)? as f32;
                    count += 1;
                }
                match count {
                    // A fourth number is a weight, which only curves use.
                    0 | 1 => {}
                    3 | 4 => self.add_color(color),
                    _ => return Err(Fault::malformed(format!("a vertex has {} numbers", count + 3))),
                }
            }
            b"vt" | b"vn" => {
                let mut all = [0.0; 3];
                let is_normal = statement.keyword == b"vn";
                let mut count = 0;
                for (value, word) in all.iter_mut().zip(values) {
                    *value = number(word).unwrap_or(f64::NAN) as f32;
                    count += 1;
                }
                if count < if is_normal { 3 } else { 1 } {
                    if statement.is_unended {
                        return Err(Fault::malformed("a number is missing: the line is truncated"));
                    }
                    all = [f32::NAN; 3];
                }
                if !Vec3::from(all).is_finite() {
                    job.warnings.add_at_line(
                        statement.line,
                        "normals and texture coordinates that are not finite numbers are left out",
                    );
                }
                if is_normal {
                    self.normals.push(all.into())
                } else {
                    self.uvs.push(Vec2::new(all[0], all[1]))
                }
            }
            b"mtllib" => self.materials.load(statement.name(), job),
            _ => {}
        }
        Ok(())
    }

    fn add_color(&mut self, color: [f32; 4]) {
        for (at, _) in color.iter().enumerate().filter(|(_, channel)| **channel >= 2.0) {
            self.full[at / 3] = 255.0;
        }
        self.colors.resize(self.parts.positions.len() - 1, None);
        self.colors.push(Some(color));
    }

    fn apply(&mut self, statement: Statement<'_>, job: &mut Job) -> Result<(), Fault> {
        match statement.keyword {
            b"v" => self.behind[0] += 1,
            b"vt" => self.behind[1] += 1,
            b"vn" => self.behind[2] += 1,
            b"f" | b"fo" | b"l" | b"p" => self.add_element(&statement, job)?,
            b"o" => self.groups.begin_object(statement.name()),
            b"g" => self.groups.begin_group(statement.name()),
            b"usemtl" => self.paint = self.materials.paint(statement.name(), job),
            // Creases take the place of smoothing groups.
            b"mtllib" | b"s" => {}
            b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"curv" | b"curv2" | b"surf" | b"parm"
            | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" => {
                job.warnings.add_at_line(statement.line, "free-form curves and surfaces are left out");
            }
            // A damaged vertex would shift every index after it.
            [b'v' | b'f', next, ..] if !next.is_ascii_alphabetic() => {
                return Err(Fault::malformed(format!("{} is not a keyword", quoted(statement.keyword))));
            }
            other => job
                .warnings
                .add_at_line(statement.line, format!("the statement {} is left out", quoted(other))),
        }
        Ok(())
    }

    fn add_element(&mut self, statement: &Statement<'_>, job: &mut Job) -> Result<(), Fault> {
        self.corners.clear();
        for word in statement.values() {
            let (corner, lacking) = self.corner(word)?;
            if let Some(what) = lacking {
                job.warnings.add_at_line(
                    statement.line,
                    format!("faces name {what} that the file lacks, and do without"),
                );
            }
            self.corners.push(corner);
        }
        let (what, least) = match statement.keyword {
            b"p" => ("point statement", 1),
            b"l" => ("line", 2),
            _ => ("face", 3),
        };
        if self.corners.len() < least {
            if statement.is_unended {
                let count = self.corners.len();
                return Err(Fault::malformed(format!(
                    "a {what} has only {count} vertices: the file is truncated"
                )));
            }
            job.warnings.add_at_line(statement.line, format!("a {what} with too few vertices is left out"));
            return Ok(());
        }
        let place = Place { part: self.groups.part(), paint: self.paint };
        match least {
            1 => self.corners.iter().try_for_each(|&corner| self.parts.add_point(place, corner)),
            2 => self.parts.add_polyline(place, &self.corners),
            _ => self.parts.add_polygon(place, &self.corners),
        }
    }

    /// It also tells what the corner names beside its position, if the file lacks that.
    fn corner(&self, word: &[u8]) -> Result<(Corner, Option<&'static str>), Fault> {
        let wrong = || {
            Fault::malformed(format!("{} is not a vertex of the form 1, 1/2, 1//3 or 1/2/3", quoted(word)))
        };
        let lists = [
            ("vertices", self.parts.positions.len()),
            ("texture coordinates", self.uvs.len()),
            ("normals", self.normals.len()),
        ];
        let mut indices = [None; 3];
        let mut lacking = None;
        for (slot, field) in
            word.split(|&byte| byte == b'/').enumerate().filter(|(_, field)| !field.is_empty())
        {
            let given: i64 =
                str::from_utf8(field).ok().and_then(|field| field.parse().ok()).ok_or_else(wrong)?;
            let (what, count) = *lists.get(slot).ok_or_else(wrong)?;
            // Some programs write zero for none.
            if slot > 0 && given == 0 {
                continue;
            }
            let index = if given < 0 { given + self.behind[slot] as i64 } else { given - 1 };
            indices[slot] = usize::try_from(index).ok().filter(|&index| index < count);
            match (slot, indices[slot]) {
                (0, None) => {
                    return Err(Fault::malformed(format!(
                        "the index {given} is out of range for {count} {what}"
                    )));
                }
                (_, None) => lacking = Some(what),
                _ => {}
            }
        }
        let [position, uv, normal] = indices;
        let corner = Corner {
            uv: uv.map(|index| self.uvs[index]),
            normal: normal.map_or(Vec3::ZERO, |index| self.normals[index]),
            ..self.vertex(position.ok_or_else(wrong)?)
        };
        Ok((corner, lacking))
    }

    fn vertex(&self, index: usize) -> Corner {
        // An opacity that is not given is negative.
        let byte = |at: usize, channel: f32| match (at, channel) {
            (3, ..0.0) => u8::MAX,
            _ => (channel / self.full[at / 3] * 255.0).round() as u8,
        };
        let bytes = |color: [f32; 4]| std::array::from_fn(|at| byte(at, color[at]));
        Corner { color: self.colors.get(index).copied().flatten().map(bytes), ..Corner::at(index as u32) }
    }

    /// For a file without elements.
    fn show_vertices(&mut self, text: &[u8], job: &mut Job) -> Result<(), Fault> {
        if self.parts.positions.is_empty() {
            return statements::for_each(text, |statement| match statement.keyword {
                b"o" | b"g" | b"s" | b"mtllib" | b"usemtl" => Ok(()),
                other => {
                    Err(Fault::malformed(format!("it is not OBJ: it has no vertices, and {}", quoted(other))))
                }
            });
        }
        job.warnings.add("the file has no faces or lines, so its vertices are shown as points");
        let place = Place { part: self.groups.part(), paint: None };
        (0..self.parts.positions.len()).try_for_each(|index| self.parts.add_point(place, self.vertex(index)))
    }
}
