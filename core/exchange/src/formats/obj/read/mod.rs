mod groups;
mod materials;
mod statements;

use pleach_geometry::glam::{DVec3, Vec2, Vec3};
use pleach_scene::{Scene, UpAxis};

use crate::formats::header_comment;
use crate::reader::text::{check_commas, finite, number, quoted, trim_zero_tail};
use crate::reader::{
    Assignment, Corner, FETCH_END, ImportJob, PARSE_END, PolygonSoup, ReadError, build_scene,
};
use groups::Groups;
use materials::Materials;
use statements::Statement;

#[derive(Default)]
struct Reader {
    soup: PolygonSoup,
    /// The colour of each position, up to the last position that has one.
    colors: Vec<Option<[f32; 4]>>,
    /// The value of a full colour channel, and of full opacity. Some programs write 0 to 255, and most write 0 to 1.
    full_scale: [f32; 2],
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// How many positions, texture coordinates and normals precede the statement. Negative indices are relative to
    /// these.
    counts_so_far: [usize; 3],
    materials: Materials,
    material_index: Option<usize>,
    groups: Groups,
    corners: Vec<Corner>,
}

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    let text = job.decoder.decode(bytes, &mut job.warnings);
    let text = trim_zero_tail(text.as_bytes(), &mut job.warnings)?;
    check_commas(text, |keyword| matches!(keyword, [b'v' | b'V'] | [b'v' | b'V', _]))?;
    let mut reader = Reader { full_scale: [1.0; 2], ..Reader::default() };
    // Two passes, since an element may precede its vertices and materials.
    let halfway = FETCH_END.midpoint(PARSE_END);
    let passes = [
        (FETCH_END..halfway, Reader::read_definition as fn(&mut _, Statement<'_>, &mut _) -> _),
        (halfway..PARSE_END, Reader::read_statement),
    ];
    for (phase, pass) in passes {
        job.progress.begin_phase(phase);
        statements::for_each(text, |statement| {
            job.progress.report(statement.end, text.len())?;
            pass(&mut reader, statement, job)
        })?;
    }
    let scene = header_comment::read(text).unwrap_or_else(|| Scene::new().with_up_axis(UpAxis::Y));
    if reader.soup.is_empty() {
        reader.add_vertices_as_points(text, job)?;
    }
    let Reader { soup, mut materials, groups, .. } = reader;
    build_scene(scene, |edit| {
        let bodies = soup.finish(groups.count(), PARSE_END..1.0, &mut materials.material_table, job, edit)?;
        groups.add_nodes(bodies, &job.stem, edit)
    })
}

impl Reader {
    fn read_definition(&mut self, statement: Statement<'_>, job: &mut ImportJob) -> Result<(), ReadError> {
        let mut values = statement.values();
        match statement.keyword {
            b"v" => {
                self.soup.positions.push(DVec3::new(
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
                    _ => return Err(ReadError::malformed(format!("a vertex has {} numbers", count + 3))),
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
                    if statement.is_unterminated {
                        return Err(ReadError::malformed("a number is missing: the line is truncated"));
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
            b"mtllib" => self.materials.load_libraries(statement.name(), job),
            _ => {}
        }
        Ok(())
    }

    fn add_color(&mut self, color: [f32; 4]) {
        for (at, &channel) in color.iter().enumerate() {
            if channel >= 2.0 {
                self.full_scale[at / 3] = 255.0;
            }
        }
        self.colors.resize(self.soup.positions.len() - 1, None);
        self.colors.push(Some(color));
    }

    fn read_statement(&mut self, statement: Statement<'_>, job: &mut ImportJob) -> Result<(), ReadError> {
        match statement.keyword {
            b"v" => self.counts_so_far[0] += 1,
            b"vt" => self.counts_so_far[1] += 1,
            b"vn" => self.counts_so_far[2] += 1,
            b"f" | b"fo" | b"l" | b"p" => self.add_element(&statement, job)?,
            b"o" => self.groups.begin_object(statement.name()),
            b"g" => self.groups.begin_group(statement.name()),
            b"usemtl" => self.material_index = self.materials.index_of(statement.name(), job),
            // Creases take the place of smoothing groups.
            b"mtllib" | b"s" => {}
            b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"curv" | b"curv2" | b"surf" | b"parm"
            | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" => {
                job.warnings.add_at_line(statement.line, "free-form curves and surfaces are left out");
            }
            // A damaged vertex would shift every index after it.
            [b'v' | b'f', next, ..] if !next.is_ascii_alphabetic() => {
                return Err(ReadError::malformed(format!("{} is not a keyword", quoted(statement.keyword))));
            }
            other => job
                .warnings
                .add_at_line(statement.line, format!("the statement {} is left out", quoted(other))),
        }
        Ok(())
    }

    fn add_element(&mut self, statement: &Statement<'_>, job: &mut ImportJob) -> Result<(), ReadError> {
        self.corners.clear();
        for word in statement.values() {
            let (corner, missing) = self.corner(word)?;
            if let Some(what) = missing {
                job.warnings.add_at_line(
                    statement.line,
                    format!("faces name {what} that the file lacks, and do without"),
                );
            }
            self.corners.push(corner);
        }
        let (what, min_corners) = match statement.keyword {
            b"p" => ("point statement", 1),
            b"l" => ("line", 2),
            _ => ("face", 3),
        };
        if self.corners.len() < min_corners {
            if statement.is_unterminated {
                let count = self.corners.len();
                return Err(ReadError::malformed(format!(
                    "a {what} has only {count} vertices: the file is truncated"
                )));
            }
            job.warnings.add_at_line(statement.line, format!("a {what} with too few vertices is left out"));
            return Ok(());
        }
        let assignment = Assignment { part: self.groups.part(), material_index: self.material_index };
        match min_corners {
            1 => {
                for &corner in &self.corners {
                    self.soup.add_point(assignment, corner)?;
                }
                Ok(())
            }
            2 => self.soup.add_polyline(assignment, &self.corners),
            _ => self.soup.add_polygon(assignment, &self.corners),
        }
    }

    /// Parses a corner. Also returns the name of an attribute whose index is out of range, if there is one.
    fn corner(&self, word: &[u8]) -> Result<(Corner, Option<&'static str>), ReadError> {
        let invalid = || {
            ReadError::malformed(format!(
                "{} is not a vertex of the form 1, 1/2, 1//3 or 1/2/3",
                quoted(word)
            ))
        };
        let lists = [
            ("vertices", self.soup.positions.len()),
            ("texture coordinates", self.uvs.len()),
            ("normals", self.normals.len()),
        ];
        let mut indices = [None; 3];
        let mut missing = None;
        for (slot, field) in
            word.split(|&byte| byte == b'/').enumerate().filter(|(_, field)| !field.is_empty())
        {
            let given: i64 =
                str::from_utf8(field).ok().and_then(|field| field.parse().ok()).ok_or_else(invalid)?;
            let (what, count) = *lists.get(slot).ok_or_else(invalid)?;
            // Some programs write zero for none.
            if slot > 0 && given == 0 {
                continue;
            }
            let index = if given < 0 { given + self.counts_so_far[slot] as i64 } else { given - 1 };
            indices[slot] = usize::try_from(index).ok().filter(|&index| index < count);
            match (slot, indices[slot]) {
                (0, None) => {
                    return Err(ReadError::malformed(format!(
                        "the index {given} is out of range for {count} {what}"
                    )));
                }
                (_, None) => missing = Some(what),
                _ => {}
            }
        }
        let [position, uv, normal] = indices;
        let corner = Corner {
            uv: uv.map(|index| self.uvs[index]),
            normal: normal.map_or(Vec3::ZERO, |index| self.normals[index]),
            ..self.vertex(position.ok_or_else(invalid)?)
        };
        Ok((corner, missing))
    }

    fn vertex(&self, index: usize) -> Corner {
        // An opacity that is not given is negative.
        let byte = |at: usize, channel: f32| match (at, channel) {
            (3, ..0.0) => u8::MAX,
            _ => (channel / self.full_scale[at / 3] * 255.0).round() as u8,
        };
        let bytes = |color: [f32; 4]| std::array::from_fn(|at| byte(at, color[at]));
        Corner { color: self.colors.get(index).copied().flatten().map(bytes), ..Corner::at(index as u32) }
    }

    /// Makes a point cloud of a file that has no elements.
    fn add_vertices_as_points(&mut self, text: &[u8], job: &mut ImportJob) -> Result<(), ReadError> {
        if self.soup.positions.is_empty() {
            return statements::for_each(text, |statement| match statement.keyword {
                b"o" | b"g" | b"s" | b"mtllib" | b"usemtl" => Ok(()),
                other => Err(ReadError::malformed(format!(
                    "it is not OBJ: it has no vertices, and {}",
                    quoted(other)
                ))),
            });
        }
        job.warnings.add("the file has no faces or lines, so its vertices are shown as points");
        let assignment = Assignment { part: self.groups.part(), material_index: None };
        for index in 0..self.soup.positions.len() {
            self.soup.add_point(assignment, self.vertex(index))?;
        }
        Ok(())
    }
}
