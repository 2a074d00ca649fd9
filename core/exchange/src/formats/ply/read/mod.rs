mod header;
mod properties;
mod rows;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use pleach_geometry::{Color, Material, Sampler};
use pleach_scene::{Scene, UpAxis};

use crate::formats::header_comment;
use crate::reader::text::{Lines, check_commas, quoted, trailing_zeros, trim_zero_tail, zero_tail_warning};
use crate::reader::{
    Assignment, Corner, Images, ImportJob, MaterialTable, PARSE_END, PolygonSoup, ReadError, build_scene,
    strip_bom,
};
use header::{Element, Header};
use properties::PropertyFinder;
use rows::{Rows, to_u32};

/// More zero bytes than a valid last face or point can have.
const MIN_ZERO_TAIL: usize = 64;

#[derive(Default)]
struct Reader {
    soup: PolygonSoup,
    /// Each of these three lists is empty, or has an entry for every position.
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<[u8; 4]>,
    /// The material index of each texture file.
    texture_materials: Vec<Option<usize>>,
}

pub(crate) fn read(bytes: &[u8], job: &mut ImportJob) -> Result<Scene, ReadError> {
    let bytes = strip_bom(bytes);
    let mut lines = Lines::new(&bytes);
    let header = Header::read(&mut lines)?;
    if header.is_big_endian.is_none() {
        check_commas(&bytes, |first| !first[0].is_ascii_alphabetic())?;
        lines.rest = trim_zero_tail(lines.rest, &mut job.warnings)?;
    }
    let zeros = trailing_zeros(lines.rest);
    let mut reader = Reader::default();
    let mut material_table = MaterialTable::default();
    let mut images = Images::default();
    for file in &header.texture_files {
        let mut material = Material::new(Color::WHITE);
        material.texture = images.find(&job.decoder.decode_name(file), Sampler::default(), job);
        reader.texture_materials.push(material.texture.is_some().then(|| material_table.add(material)));
    }

    let mut rows = Rows::new(lines, header.is_big_endian);
    let mut before_vertices = Vec::new();
    let vertices = header.elements.iter().position(|element| element.name == "vertex");
    let vertices = vertices.ok_or_else(|| ReadError::malformed("it has no vertex element"))?;
    for (index, element) in header.elements.iter().enumerate() {
        if index < vertices {
            before_vertices.push((element, rows.clone()));
            rows.visit(element, &job.progress, |_| Ok(()))?;
        } else if index == vertices {
            reader.read_vertices(element, &mut rows, job)?;
        } else {
            reader.read_element(element, &mut rows, job)?;
        }
    }
    for (element, mut rows) in before_vertices {
        reader.read_element(element, &mut rows, job)?;
    }
    let extra = rows.extra_bytes();
    let points = header.elements[vertices].count;
    // A wrong header makes every number wrong, and a point cloud has no face indices that would reveal it.
    if extra >= points.max(16) && reader.soup.is_empty() && header.is_big_endian.is_some() {
        return Err(ReadError::malformed("it has more data than its header declares"));
    } else if extra > 0 {
        job.warnings.add(format!("{extra} bytes after the data that the header declares are left out"));
    } else if zeros >= rows.unread_bytes() + MIN_ZERO_TAIL {
        job.warnings.add(zero_tail_warning(zeros));
    }
    if reader.soup.is_empty() {
        reader.add_points(job)?;
    }

    let Reader { soup, .. } = reader;
    let from_comment = header_comment::read(&bytes);
    job.has_read_all = from_comment.is_some();
    job.has_geometry = !soup.positions.is_empty() || extra > 0;
    build_scene(from_comment.unwrap_or_else(|| Scene::new().with_up_axis(UpAxis::Z)), |edit| {
        for bodies in soup
            .finish(1, PARSE_END..1.0, &mut material_table, job, edit)?
            .into_iter()
            .filter(|all| !all.is_empty())
        {
            let part = edit.add_part(&job.stem, bodies)?;
            edit.add_child(edit.root(), part, DAffine3::IDENTITY)?;
        }
        Ok(())
    })
}

impl Reader {
    fn read_vertices(
        &mut self,
        element: &Element,
        rows: &mut Rows<'_>,
        job: &mut ImportJob,
    ) -> Result<(), ReadError> {
        let mut properties = PropertyFinder::new(element);
        let position = properties
            .values(&[["x", "y", "z"]])
            .ok_or_else(|| ReadError::malformed("its vertices have no x, y and z"))?;
        let normal = properties.values(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
        let uv = properties.values(&[
            ["s", "t"],
            ["u", "v"],
            ["texture_u", "texture_v"],
            ["texture_s", "texture_t"],
        ]);
        let color = properties.color(rows);
        properties.warn_of_unused(&mut job.warnings);
        rows.visit(element, &job.progress, |row| {
            let vector = |properties: [usize; 3]| DVec3::from(properties.map(|property| row.value(property)));
            self.soup.positions.push(vector(position));
            self.normals.extend(normal.map(|properties| vector(properties).as_vec3()));
            self.uvs.extend(uv.map(|[u, v]| DVec2::new(row.value(u), row.value(v)).as_vec2()));
            self.colors.extend(color.as_ref().map(|properties| properties.of(row)));
            Ok(())
        })
    }

    fn read_element(
        &mut self,
        element: &Element,
        rows: &mut Rows<'_>,
        job: &mut ImportJob,
    ) -> Result<(), ReadError> {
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

    fn read_faces(
        &mut self,
        element: &Element,
        rows: &mut Rows<'_>,
        job: &mut ImportJob,
    ) -> Result<(), ReadError> {
        let mut properties = PropertyFinder::new(element);
        let indices = properties.list(&["vertex_indices", "vertex_index"]);
        let indices = indices.ok_or_else(|| ReadError::malformed("its faces have no vertex_indices"))?;
        let uvs = properties.list(&["texcoord"]);
        let texture = properties.values(&[["texnumber"]]);
        // Vertex colours take precedence over face colours, unless they are all equal.
        let is_uniform = self.colors.array_windows().all(|[a, b]| a == b);
        let color = if is_uniform { properties.color(rows) } else { None };
        properties.warn_of_unused(&mut job.warnings);

        let is_strips = element.name == "tristrips";
        let mut corners = Vec::new();
        rows.visit(element, &job.progress, |row| {
            let texture = texture.map_or(0, |[property]| row.value(property) as i64 as usize);
            let assignment = Assignment {
                part: 0,
                material_index: self.texture_materials.get(texture).copied().flatten(),
            };
            let uvs = uvs.map_or(&[][..], |property| row.list(property)).as_chunks::<2>().0;
            let color = color.as_ref().map(|properties| properties.of(row));
            for run in row.list(indices).split(|&index| is_strips && index == -1.0) {
                corners.clear();
                for (number, &index) in run.iter().enumerate() {
                    let own = self.corner(to_u32(index, "an index")?);
                    let uv = uvs.get(number).map(|&uv| DVec2::from(uv).as_vec2());
                    corners.push(Corner { uv: uv.or(own.uv), color: color.or(own.color), ..own });
                }
                if is_strips {
                    self.add_strip(assignment, &corners)?;
                } else if corners.len() >= 3 {
                    self.soup.add_polygon(assignment, &corners)?;
                } else {
                    job.warnings.add("faces with fewer than three vertices are left out");
                }
            }
            Ok(())
        })
    }

    fn add_strip(&mut self, assignment: Assignment, corners: &[Corner]) -> Result<(), ReadError> {
        for (index, &[a, b, c]) in corners.array_windows().enumerate() {
            self.soup.add_polygon(assignment, &if index % 2 == 0 { [a, b, c] } else { [b, a, c] })?;
        }
        Ok(())
    }

    fn read_edges(
        &mut self,
        element: &Element,
        rows: &mut Rows<'_>,
        job: &mut ImportJob,
    ) -> Result<(), ReadError> {
        let mut properties = PropertyFinder::new(element);
        let ends = properties.values(&[["vertex1", "vertex2"]]);
        let color = properties.color(rows);
        properties.warn_of_unused(&mut job.warnings);
        rows.visit(element, &job.progress, |row| {
            let Some([start, end]) = ends else { return Ok(()) };
            let ends = [to_u32(row.value(start), "an index")?, to_u32(row.value(end), "an index")?]
                .map(|index| self.corner(index));
            let color = color.as_ref().map(|properties| properties.of(row));
            self.soup.add_polyline(
                Assignment::default(),
                &ends.map(|own| Corner { color: color.or(own.color), ..own }),
            )
        })
    }

    fn add_points(&mut self, job: &mut ImportJob) -> Result<(), ReadError> {
        for index in 0..self.soup.positions.len() {
            // Scanners write non-finite points for rays that hit nothing.
            if self.soup.positions[index].is_finite() {
                self.soup.add_point(Assignment::default(), self.corner(index as u32))?;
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
