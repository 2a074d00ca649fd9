//! Writes all instances of parts as one mesh. Colours are written per vertex, where most programs expect them.

use std::io::Write;

use pleach_geometry::affine::mirrors;
use pleach_geometry::glam::DVec3;
use pleach_geometry::{AlphaMode, Mesh, Topology};
use pleach_scene::MaterialId;

use crate::formats::header_comment;
use crate::warnings::Warnings;
use crate::writer::text::{Rounding, bounds_of, fits_f32};
use crate::writer::{Convention, ExportJob, ExportModel, Output, WeldedVertices, WriteError};

/// The data that each instance of a part adds to the file.
#[derive(Default)]
struct Part {
    /// Positions with their sRGB colours.
    vertices: Vec<(DVec3, [u8; 4])>,
    triangles: Vec<[u32; 3]>,
    lines: Vec<[u32; 2]>,
}

/// Writes the header and the rows, as ASCII or binary.
struct RowWriter<'a, 'b> {
    out: &'a mut Output<'b>,
    is_text: bool,
    is_double: bool,
    /// The number of colour channels: 0, 3 or 4.
    channels: usize,
}

pub(crate) fn write(
    model: &ExportModel<'_>,
    ExportJob { files, warnings, progress }: &mut ExportJob,
) -> Result<(), WriteError> {
    let total = model.total();
    model.check_budget(total.instances - 1, total.elements)?;
    model.warn_of_unsupported(true, warnings);
    let system = model.coordinate_system(Convention::None, warnings);
    let bodies = || (0..model.variants.len()).flat_map(|variant| model.meshes(variant));
    let is_point_cloud = bodies().all(|(mesh, _)| mesh.topology() == Topology::Points);
    let parts = Vec::from_iter(
        (0..model.variants.len()).map(|variant| Part::new(model, variant, is_point_cloud, warnings)),
    );

    let mut counts = [0; 3];
    let mut is_double = false;
    for instance in model.part_instances(&system) {
        let part = &parts[instance.variant];
        let own = [part.vertices.len(), part.triangles.len(), part.lines.len()];
        counts = [0, 1, 2].map(|kind| counts[kind] + own[kind]);
        is_double |= !fits_f32(bounds_of(
            model.meshes(instance.variant).map(|(mesh, _)| &**mesh),
            &instance.transform,
        ));
    }
    if counts[0] > i32::MAX as usize {
        return Err(WriteError::too_large("PLY holds fewer than 2³¹ vertices"));
    }
    let channels = if !bodies().any(|(mesh, material)| material.is_some() || mesh.colors().is_some()) {
        0
    } else if parts.iter().flat_map(|part| &part.vertices).all(|(_, color)| color[3] == u8::MAX) {
        3
    } else {
        4
    };

    files.write(None, |out| {
        let mut rows = RowWriter { out, is_text: model.options.is_text, is_double, channels };
        rows.header(&header_comment::comments("comment", model, &system), counts)?;
        let mut done = 0;
        let all = counts.iter().sum();
        let mut step = || {
            done += 1;
            progress.report(done, all)
        };
        for instance in model.part_instances(&system) {
            let meshes = model.meshes(instance.variant).map(|(mesh, _)| &**mesh);
            let rounding = Rounding::of(bounds_of(meshes, &instance.transform));
            for &(position, color) in &parts[instance.variant].vertices {
                rows.vertex(instance.transform.transform_point3(position), rounding, color)?;
                step()?;
            }
        }
        // Each instance, with the index of its first vertex.
        let numbered = || {
            model.part_instances(&system).scan(0, |next, instance| {
                let part = &parts[instance.variant];
                let first = *next;
                *next += part.vertices.len() as u32;
                Some((part, first, instance.transform))
            })
        };
        for (part, first, transform) in numbered() {
            let is_mirrored = mirrors(&transform.matrix3);
            for &[a, b, c] in &part.triangles {
                rows.indices(first, &if is_mirrored { [a, c, b] } else { [a, b, c] })?;
                step()?;
            }
        }
        for (part, first, _) in numbered() {
            for line in &part.lines {
                rows.indices(first, line)?;
            }
        }
        Ok(())
    })
}

impl Part {
    /// Points are written only in a pure point cloud, since readers do not show unused vertices beside faces.
    fn new(model: &ExportModel<'_>, variant: usize, is_point_cloud: bool, warnings: &mut Warnings) -> Self {
        let mut part = Self::default();
        for (mesh, material) in model.meshes(variant) {
            if model.material(material).texture.is_some() && mesh.uvs().is_some() {
                warnings.add("textures are left out");
            }
            let color = |vertex: usize| color_of(model, mesh, material, vertex);
            if mesh.topology() == Topology::Points {
                if is_point_cloud {
                    part.vertices.extend(
                        mesh.corners().zip(mesh.indices()).map(|(at, &index)| (at, color(index as usize))),
                    );
                } else {
                    warnings.add(
                        "points beside faces or lines are left out, since the format has no such points",
                    );
                }
                continue;
            }
            let WeldedVertices { positions, vertex_maps } =
                WeldedVertices::new([&**mesh].into_iter(), |mesh| mesh.colors().is_some());
            let first = part.vertices.len() as u32;
            // Indexing by the welded vertex is safe: a mesh with vertex colours is not welded, and any other has one
            // colour.
            part.vertices.extend(positions.into_iter().enumerate().map(|(vertex, at)| (at, color(vertex))));
            let indices =
                Vec::from_iter(mesh.indices().iter().map(|&index| first + vertex_maps[0][index as usize]));
            match mesh.topology() {
                Topology::Triangles => part.triangles.extend(indices.as_chunks().0),
                _ => part.lines.extend(indices.as_chunks().0),
            }
        }
        part
    }
}

fn color_of(model: &ExportModel<'_>, mesh: &Mesh, material: Option<MaterialId>, vertex: usize) -> [u8; 4] {
    let material = model.material(material);
    let color = mesh.colors().map_or(material.color, |colors| material.color.tinted(colors[vertex]));
    if material.alpha_mode == AlphaMode::Blend { color } else { color.with_alpha(1.0) }.to_srgb8()
}

impl RowWriter<'_, '_> {
    fn header(&mut self, comments: &str, [vertices, faces, edges]: [usize; 3]) -> std::io::Result<()> {
        let format = if self.is_text { "ascii" } else { "binary_little_endian" };
        writeln!(self.out, "ply\nformat {format} 1.0\n{comments}element vertex {vertices}")?;
        for axis in ["x", "y", "z"] {
            writeln!(self.out, "property {} {axis}", if self.is_double { "double" } else { "float" })?;
        }
        for channel in &["red", "green", "blue", "alpha"][..self.channels] {
            writeln!(self.out, "property uchar {channel}")?;
        }
        if faces > 0 {
            writeln!(self.out, "element face {faces}\nproperty list uchar int vertex_indices")?;
        }
        if edges > 0 {
            writeln!(self.out, "element edge {edges}\nproperty int vertex1\nproperty int vertex2")?;
        }
        writeln!(self.out, "end_header")
    }

    fn vertex(&mut self, position: DVec3, rounding: Rounding, color: [u8; 4]) -> std::io::Result<()> {
        let color = &color[..self.channels];
        if self.is_text {
            let [x, y, z] = rounding.apply(position);
            write!(self.out, "{x} {y} {z}")?;
            for channel in color {
                write!(self.out, " {channel}")?;
            }
            return writeln!(self.out);
        }
        if self.is_double {
            self.out.write_all(position.to_array().map(f64::to_le_bytes).as_flattened())?;
        } else {
            self.out.write_all(position.as_vec3().to_array().map(f32::to_le_bytes).as_flattened())?;
        }
        self.out.write_all(color)
    }

    /// A face's indices are a list with a length. An edge's indices are two scalar properties.
    fn indices(&mut self, first: u32, indices: &[u32]) -> std::io::Result<()> {
        match (self.is_text, indices) {
            (true, [a, b]) => writeln!(self.out, "{} {}", first + a, first + b),
            (true, [a, b, c]) => writeln!(self.out, "3 {} {} {}", first + a, first + b, first + c),
            _ => {
                self.out.write_all(if indices.len() == 3 { &[3] } else { &[] })?;
                for index in indices {
                    self.out.write_all(&(first + index).to_le_bytes())?;
                }
                Ok(())
            }
        }
    }
}
