mod header;
mod properties;
mod rows;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use pleach_geometry::{Color, Material, Sampler};
use pleach_scene::{Scene, UpAxis};

use crate::formats::header_comment;
use crate::reader::text::{Lines, before_zeros, check_commas, quoted, trailing_zeros, zero_tail};
use crate::reader::{Corner, Fault, Images, Job, PARSED, Palette, Parts, Place, filled, unmarked};
use header::{Element, Header};
use properties::Columns;
use rows::{Rows, whole};

/// More zero bytes than the last face or point has.
const ZERO_TAIL: usize = 64;

#[derive(Default)]
struct Reader {
    parts: Parts,
    /// Each is empty, or has an entry for every position.
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<[u8; 4]>,
    /// For each texture file.
    paints: Vec<Option<usize>>,
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    let bytes = unmarked(bytes);
    let mut lines = Lines::new(&bytes);
    let header = Header::read(&mut lines)?;
    if header.is_big_endian.is_none() {
        check_commas(&bytes, |first| !first[0].is_ascii_alphabetic())?;
        lines.rest = before_zeros(lines.rest, &mut job.warnings)?;
    }
    let zeros = trailing_zeros(lines.rest);
    let mut reader = Reader::default();
    let mut palette = Palette::default();
    let mut images = Images::default();
    for file in &header.texture_files {
        let mut material = Material::new(Color::WHITE);
        material.texture = images.find(&job.decoder.decode_name(file), Sampler::default(), job);
        reader.paints.push(material.texture.is_some().then(|| palette.add(material)));
    }

    let mut rows = Rows::new(lines, header.is_big_endian);
    let mut early = Vec::new();
    let vertices = header.elements.iter().position(|element| element.name == "vertex");
    let vertices = vertices.ok_or_else(|| Fault::malformed("it has no vertex element"))?;
    for (index, element) in header.elements.iter().enumerate() {
        if index < vertices {
            early.push((element, rows.clone()));
            rows.visit(element, &job.progress, |_| Ok(()))?;
        } else if index == vertices {
            reader.read_vertices(element, &mut rows, job)?;
        } else {
            reader.read_element(element, &mut rows, job)?;
        }
    }
    early.into_iter().try_for_each(|(element, mut rows)| reader.read_element(element, &mut rows, job))?;
    let extra = rows.extra_bytes();
    let points = header.elements[vertices].count;
    // With a wrong header every number is wrong, which only the indices of faces would have shown.
    if extra >= points.max(16) && reader.parts.is_empty() && header.is_big_endian.is_some() {
        return Err(Fault::malformed("it has more data than its header declares"));
    } else if extra > 0 {
        job.warnings.add(format!("{extra} bytes after the data that the header declares are left out"));
    } else if zeros >= rows.unread_bytes() + ZERO_TAIL {
        job.warnings.add(zero_tail(zeros));
    }
    if reader.parts.is_empty() {
        reader.add_points(job)?;
    }

    let Reader { parts, .. } = reader;
    let noted = header_comment::read(&bytes);
    job.has_read_all = noted.is_some();
    job.has_geometry = !parts.positions.is_empty() || extra > 0;
    filled(noted.unwrap_or_else(|| Scene::new().with_up_axis(UpAxis::Z)), |edit| {
        for bodies in
            parts.finish(1, PARSED..1.0, &mut palette, job, edit)?.into_iter().filter(|all| !all.is_empty())
        {
            let part = edit.add_part(&job.stem, bodies)?;
            edit.add_child(edit.root(), part, DAffine3::IDENTITY)?;
        }
        Ok(())
    })
}

impl Reader {
    fn read_vertices(&mut self, element: &Element, rows: &mut Rows<'_>, job: &mut Job) -> Result<(), Fault> {
        let mut columns = Columns::new(element);
        let position = columns
            .values(&[["x", "y", "z"]])
            .ok_or_else(|| Fault::malformed("its vertices have no x, y and z"))?;
        let normal = columns.values(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
        let uv =
            columns.values(&[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]]);
        let color = columns.color(rows);
        columns.warn_of_the_rest(&mut job.warnings);
        rows.visit(element, &job.progress, |row| {
            let vector = |columns: [usize; 3]| DVec3::from(columns.map(|column| row.value(column)));
            self.parts.positions.push(vector(position));
            self.normals.extend(normal.map(|columns| vector(columns).as_vec3()));
            self.uvs.extend(uv.map(|[u, v]| DVec2::new(row.value(u), row.value(v)).as_vec2()));
            self.colors.extend(color.as_ref().map(|columns| columns.of(row)));
            Ok(())
        })
    }

    fn read_element(&mut self, element: &Element, rows: &mut Rows<'_>, job: &mut Job) -> Result<(), Fault> {
        match element.name.as_str() {
            _ if element.count == 0 => Ok(()),
            "face" | "tristrips" => self.read_faces(element, rows, job),
            "edge" => self.read_edges(element, rows, job),
            other => {
                job.warnings.add(format!("the element {} is left out", quoted(other.as_bytes())));
                rows.visit(element, &job.progress, |_| Ok(()))
            }
        }
    }

    fn read_faces(&mut self, element: &Element, rows: &mut Rows<'_>, job: &mut Job) -> Result<(), Fault> {
        let mut columns = Columns::new(element);
        let indices = columns.list(&["vertex_indices", "vertex_index"]);
        let indices = indices.ok_or_else(|| Fault::malformed("its faces have no vertex_indices"))?;
        let uvs = columns.list(&["texcoord"]);
        let texture = columns.values(&[["texnumber"]]);
        // Where both have colours, those of the vertices say more, unless they are all alike.
        let color = self.colors.array_windows().all(|[a, b]| a == b).then(|| columns.color(rows)).flatten();
        columns.warn_of_the_rest(&mut job.warnings);

        let is_strips = element.name == "tristrips";
        let mut corners = Vec::new();
        rows.visit(element, &job.progress, |row| {
            let texture = texture.map_or(0, |[column]| row.value(column) as i64 as usize);
            let place = Place { part: 0, paint: self.paints.get(texture).copied().flatten() };
            let uvs = uvs.map_or(&[][..], |column| row.list(column)).as_chunks::<2>().0;
            let color = color.as_ref().map(|columns| columns.of(row));
            for run in row.list(indices).split(|&index| is_strips && index == -1.0) {
                corners.clear();
                for (number, &index) in run.iter().enumerate() {
                    let own = self.corner(whole(index, "an index")?);
                    let uv = uvs.get(number).map(|&uv| DVec2::from(uv).as_vec2());
                    corners.push(Corner { uv: uv.or(own.uv), color: color.or(own.color), ..own });
                }
                if is_strips {
                    self.add_strip(place, &corners)?;
                } else if corners.len() >= 3 {
                    self.parts.add_polygon(place, &corners)?;
                } else {
                    job.warnings.add("faces with fewer than three vertices are left out");
                }
            }
            Ok(())
        })
    }

    fn add_strip(&mut self, place: Place, corners: &[Corner]) -> Result<(), Fault> {
        corners.array_windows().enumerate().try_for_each(|(index, &[a, b, c])| {
            self.parts.add_polygon(place, &if index % 2 == 0 { [a, b, c] } else { [b, a, c] })
        })
    }

    fn read_edges(&mut self, element: &Element, rows: &mut Rows<'_>, job: &mut Job) -> Result<(), Fault> {
        let mut columns = Columns::new(element);
        let ends = columns.values(&[["vertex1", "vertex2"]]);
        let color = columns.color(rows);
        columns.warn_of_the_rest(&mut job.warnings);
        rows.visit(element, &job.progress, |row| {
            let Some([start, end]) = ends else { return Ok(()) };
            let ends = [whole(row.value(start), "an index")?, whole(row.value(end), "an index")?]
                .map(|index| self.corner(index));
            let color = color.as_ref().map(|columns| columns.of(row));
            self.parts
                .add_polyline(Place::default(), &ends.map(|own| Corner { color: color.or(own.color), ..own }))
        })
    }

    fn add_points(&mut self, job: &mut Job) -> Result<(), Fault> {
        for index in 0..self.parts.positions.len() {
            // Scanners mark the rays that met nothing in this way.
            if self.parts.positions[index].is_finite() {
                self.parts.add_point(Place::default(), self.corner(index as u32))?;
            } else {
                job.warnings.add("points that are not finite are left out");
            }
        }
        Ok(())
    }

    fn corner(&self, position: u32) -> Corner {
        let index = position as usize;
        Corner {
            position,
            normal: self.normals.get(index).copied().unwrap_or_default(),
            uv: self.uvs.get(index).copied(),
            color: self.colors.get(index).copied(),
        }
    }
}
