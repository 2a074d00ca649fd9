mod materials;
mod side_files;

use std::collections::HashMap;
use std::io::Write;

use pleach_geometry::affine::{cofactor, mirrors};
use pleach_geometry::glam::DMat3;
use pleach_geometry::{Mesh, Topology};

use crate::formats::header_comment;
use crate::writer::text::{Rounding, bounds_of, single_line_or};
use crate::writer::{Convention, ExportJob, ExportModel, Output, PartInstance, WeldedVertices, WriteError};
use materials::format_rgb;

/// The indices of the next position, texture coordinate and normal.
type NextIndices = [u64; 3];

/// Writes an object for each instance of a part.
pub(crate) fn write(model: &ExportModel<'_>, job: &mut ExportJob) -> Result<(), WriteError> {
    let total = model.total();
    model.check_budget(total.instances - 1, total.elements)?;
    model.warn_of_unsupported(true, &mut job.warnings);
    let system = model.coordinate_system(Convention::None, &mut job.warnings);
    let (library, names) = materials::write(model, job)?;

    let ExportJob { files, warnings, progress } = job;
    files.write(None, |out| {
        writeln!(out, "{}mtllib {library}", header_comment::comments("#", model, &system))?;
        let mut welded = HashMap::new();
        let mut next = [1; 3];
        let mut done = 0;
        for instance in model.part_instances(&system) {
            let meshes = || model.meshes(instance.variant).map(|(mesh, _)| &**mesh);
            // OBJ stores colours with positions, so coloured meshes are not welded.
            let welded = welded
                .entry(instance.variant)
                .or_insert_with(|| WeldedVertices::new(meshes(), |mesh| mesh.colors().is_some()));
            writeln!(out, "o {}", single_line_or(instance.name, "Part"))?;
            write_positions(out, welded, meshes(), &instance)?;
            for ((mesh, material), vertex_map) in model.meshes(instance.variant).zip(&welded.vertex_maps) {
                if !mesh.is_opaque() {
                    warnings.add("the opacity of vertex colours is left out");
                }
                writeln!(out, "usemtl {}", names[&material])?;
                write_body(out, mesh, vertex_map, &instance.transform.matrix3, &mut next, || {
                    done += 1;
                    Ok(progress.report(done, total.elements as usize)?)
                })?;
            }
            next[0] += welded.positions.len() as u64;
        }
        Ok(())
    })
}

fn write_positions<'a>(
    out: &mut Output<'_>,
    welded: &WeldedVertices,
    meshes: impl Iterator<Item = &'a Mesh> + Clone,
    instance: &PartInstance<'_>,
) -> Result<(), WriteError> {
    let rounding = Rounding::of(bounds_of(meshes.clone(), &instance.transform));
    let mut colors = vec![None; welded.positions.len()];
    for (mesh, vertex_map) in meshes.zip(&welded.vertex_maps) {
        for (&index, &color) in vertex_map.iter().zip(mesh.colors().unwrap_or_default()) {
            colors[index as usize] = Some(color);
        }
    }
    for (&position, color) in welded.positions.iter().zip(colors) {
        let [x, y, z] = rounding.apply(instance.transform.transform_point3(position));
        match color {
            Some(color) => writeln!(out, "v {x} {y} {z} {}", format_rgb(color))?,
            None => writeln!(out, "v {x} {y} {z}")?,
        }
    }
    Ok(())
}

fn write_body(
    out: &mut Output<'_>,
    mesh: &Mesh,
    vertex_map: &[u32],
    linear: &DMat3,
    next: &mut NextIndices,
    mut on_element: impl FnMut() -> Result<(), WriteError>,
) -> Result<(), WriteError> {
    let (keyword, order): (_, &[usize]) = match mesh.topology() {
        Topology::Triangles => ("f", if mirrors(linear) { &[0, 2, 1] } else { &[0, 1, 2] }),
        Topology::Lines => ("l", &[0, 1]),
        Topology::Points => ("p", &[0]),
    };
    let is_surface = mesh.topology() == Topology::Triangles;
    let uvs = mesh.uvs().filter(|_| is_surface);
    let normals = mesh.normals().filter(|_| is_surface);
    for uv in uvs.unwrap_or_default() {
        writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y)?;
    }
    let normal_matrix = cofactor(linear) * if mirrors(linear) { -1.0 } else { 1.0 };
    for normal in normals.unwrap_or_default() {
        let [x, y, z] =
            (((normal_matrix * normal.as_dvec3()).normalize_or_zero() * 1e6).round() / 1e6 + 0.0).to_array();
        writeln!(out, "vn {x} {y} {z}")?;
    }
    for element in mesh.indices().chunks(order.len()) {
        out.write_all(keyword.as_bytes())?;
        for index in order.iter().map(|&corner| element[corner]) {
            let [position, uv, normal] = [(0, vertex_map[index as usize]), (1, index), (2, index)]
                .map(|(list, at)| next[list] + u64::from(at));
            match (uvs, normals) {
                (None, None) => write!(out, " {position}"),
                (Some(_), None) => write!(out, " {position}/{uv}"),
                (None, Some(_)) => write!(out, " {position}//{normal}"),
                (Some(_), Some(_)) => write!(out, " {position}/{uv}/{normal}"),
            }?;
        }
        writeln!(out)?;
        on_element()?;
    }
    next[1] += uvs.unwrap_or_default().len() as u64;
    next[2] += normals.unwrap_or_default().len() as u64;
    Ok(())
}
