mod materials;
mod side_files;

use std::collections::HashMap;
use std::io::Write;

use pleach_geometry::affine::{cofactor, mirrors};
use pleach_geometry::glam::DMat3;
use pleach_geometry::{Mesh, Topology};

use crate::formats::header_comment;
use crate::writer::text::{Rounding, bounds_of, one_line};
use crate::writer::{Convention, Failure, Job, Model, Output, Placed, Welded};
use materials::channels;

/// The numbers of the next position, texture coordinate and normal.
type Next = [u64; 3];

/// An object for each placed part.
pub(crate) fn write(model: &Model<'_>, job: &mut Job) -> Result<(), Failure> {
    let total = model.total();
    model.afford(total.instances - 1, total.elements)?;
    model.warn_of_the_rest(true, &mut job.warnings);
    let space = model.space(Convention::None, &mut job.warnings);
    let (library, names) = materials::write(model, job)?;

    let Job { files, warnings, progress } = job;
    files.write(None, |out| {
        writeln!(out, "{}mtllib {library}", header_comment::comments("#", model, &space))?;
        let mut welded = HashMap::new();
        let mut next = [1; 3];
        let mut done = 0;
        for placed in model.placed(&space) {
            let meshes = || model.bodies(placed.variant).map(|(mesh, _)| &**mesh);
            // Colours belong to positions here.
            let welded = welded
                .entry(placed.variant)
                .or_insert_with(|| Welded::new(meshes(), |mesh| mesh.colors().is_some()));
            writeln!(
                out,
                "o {}",
                Some(one_line(placed.name)).filter(|name| !name.is_empty()).unwrap_or("Part".to_owned())
            )?;
            positions(out, welded, meshes(), &placed)?;
            for ((mesh, material), numbers) in model.bodies(placed.variant).zip(&welded.numbers) {
                if !mesh.is_opaque() {
                    warnings.add("the opacity of vertex colours is left out");
                }
                writeln!(out, "usemtl {}", names[&material])?;
                body(out, mesh, numbers, &placed.transform.matrix3, &mut next, || {
                    done += 1;
                    Ok(progress.step(done, total.elements as usize)?)
                })?;
            }
            next[0] += welded.positions.len() as u64;
        }
        Ok(())
    })
}

fn positions<'a>(
    out: &mut Output<'_>,
    welded: &Welded,
    meshes: impl Iterator<Item = &'a Mesh> + Clone,
    placed: &Placed<'_>,
) -> Result<(), Failure> {
    let rounding = Rounding::of(bounds_of(meshes.clone(), &placed.transform));
    let mut colors = vec![None; welded.positions.len()];
    for (mesh, numbers) in meshes.zip(&welded.numbers) {
        numbers
            .iter()
            .zip(mesh.colors().unwrap_or_default())
            .for_each(|(&number, &color)| colors[number as usize] = Some(color));
    }
    for (&position, color) in welded.positions.iter().zip(colors) {
        let [x, y, z] = rounding.apply(placed.transform.transform_point3(position));
        match color {
            Some(color) => writeln!(out, "v {x} {y} {z} {}", channels(color))?,
            None => writeln!(out, "v {x} {y} {z}")?,
        }
    }
    Ok(())
}

fn body(
    out: &mut Output<'_>,
    mesh: &Mesh,
    numbers: &[u32],
    map: &DMat3,
    next: &mut Next,
    mut step: impl FnMut() -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (keyword, order): (_, &[usize]) = match mesh.topology() {
        Topology::Triangles => ("f", if mirrors(map) { &[0, 2, 1] } else { &[0, 1, 2] }),
        Topology::Lines => ("l", &[0, 1]),
        Topology::Points => ("p", &[0]),
    };
    let is_surface = mesh.topology() == Topology::Triangles;
    let uvs = mesh.uvs().filter(|_| is_surface);
    let normals = mesh.normals().filter(|_| is_surface);
    for uv in uvs.unwrap_or_default() {
        writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y)?;
    }
    let carry = cofactor(map) * if mirrors(map) { -1.0 } else { 1.0 };
    for normal in normals.unwrap_or_default() {
        let [x, y, z] =
            (((carry * normal.as_dvec3()).normalize_or_zero() * 1e6).round() / 1e6 + 0.0).to_array();
        writeln!(out, "vn {x} {y} {z}")?;
    }
    for element in mesh.indices().chunks(order.len()) {
        out.write_all(keyword.as_bytes())?;
        for index in order.iter().map(|&corner| element[corner]) {
            let [position, uv, normal] = [(0, numbers[index as usize]), (1, index), (2, index)]
                .map(|(list, at)| next[list] + u64::from(at));
            match (uvs, normals) {
                (None, None) => write!(out, " {position}"),
                (Some(_), None) => write!(out, " {position}/{uv}"),
                (None, Some(_)) => write!(out, " {position}//{normal}"),
                (Some(_), Some(_)) => write!(out, " {position}/{uv}/{normal}"),
            }?;
        }
        writeln!(out)?;
        step()?;
    }
    next[1] += uvs.unwrap_or_default().len() as u64;
    next[2] += normals.unwrap_or_default().len() as u64;
    Ok(())
}
