use std::io::Write;

use pleach_geometry::affine::mirrors;
use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Topology};

use super::HEADER_BYTES;
use crate::formats::header_comment;
use crate::writer::text::{Rounding, bounds_of, fits_f32, single_line};
use crate::writer::{Convention, ExportJob, ExportModel, Output, WriteError};

/// Writes one solid, since many programs read only the first.
pub(crate) fn write(
    model: &ExportModel<'_>,
    ExportJob { files, warnings, progress }: &mut ExportJob,
) -> Result<(), WriteError> {
    let total = model.total();
    let is_text = model.options.is_text;
    model.check_budget(total.instances - 1, total.triangles)?;
    let count = u32::try_from(total.triangles)
        .map_err(|_| WriteError::too_large("STL holds fewer than 2³² triangles"))?;
    model.warn_of_unsupported(false, warnings);
    if model.has_notices() {
        warnings.add("the author, copyright and licence are left out, since the format has none");
    }
    let system = model.coordinate_system(Convention::Slicers, warnings);
    let name = single_line(model.variants[model.root()].node.name()).replace(' ', "_");

    files.write(None, |out| {
        if is_text {
            writeln!(out, "solid {name}")?;
        } else {
            write!(out, "{:HEADER_BYTES$}", header_comment::first_line(&system))?;
            out.write_all(&count.to_le_bytes())?;
        }
        let mut done = 0;
        for instance in model.part_instances(&system) {
            let meshes = model.meshes(instance.variant).map(|(mesh, _)| &**mesh);
            let meshes = meshes.filter(|mesh| mesh.topology() == Topology::Triangles);
            let aabb = bounds_of(meshes.clone(), &instance.transform);
            if !is_text && !fits_binary(aabb)? {
                warnings.add(
                    "some parts lie so far from the origin that binary STL distorts them; text would not",
                );
            }
            let order = if mirrors(&instance.transform.matrix3) { [0, 2, 1] } else { [0, 1, 2] };
            for mesh in meshes {
                for triangle in mesh.indices().as_chunks::<3>().0 {
                    let at =
                        |corner: usize| mesh.origin() + mesh.offsets()[triangle[corner] as usize].as_dvec3();
                    let corners = order.map(|corner| instance.transform.transform_point3(at(corner)));
                    write_facet(out, corners, is_text.then(|| Rounding::of(aabb)))?;
                    done += 1;
                    progress.report(done, count as usize)?;
                }
            }
        }
        if is_text {
            writeln!(out, "endsolid {name}")?;
        }
        Ok(())
    })
}

/// Whether f32 is precise enough for a part with these bounds. Overflow is an error.
fn fits_binary(aabb: Aabb) -> Result<bool, WriteError> {
    let farthest = if aabb.is_empty() { 0.0 } else { aabb.min.abs().max(aabb.max.abs()).max_element() };
    if farthest > f32::MAX.into() {
        return Err(WriteError::too_large(format!(
            "a coordinate of {farthest:e} is too large for binary STL"
        )));
    }
    Ok(fits_f32(aabb))
}

/// Writes ASCII if `rounding` is given, and otherwise binary.
fn write_facet(
    out: &mut Output<'_>,
    [a, b, c]: [DVec3; 3],
    rounding: Option<Rounding>,
) -> std::io::Result<()> {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let Some(rounding) = rounding else {
        let numbers = [normal, a, b, c].map(|vector| vector.as_vec3().to_array().map(f32::to_le_bytes));
        out.write_all(numbers.as_flattened().as_flattened())?;
        return out.write_all(&[0; 2]);
    };
    let [x, y, z] = (normal.as_vec3() + 0.0).to_array();
    writeln!(out, "facet normal {x:e} {y:e} {z:e}\n outer loop")?;
    for [x, y, z] in [a, b, c].map(|corner| rounding.apply(corner)) {
        writeln!(out, "  vertex {x:e} {y:e} {z:e}")?;
    }
    writeln!(out, " endloop\nendfacet")
}
