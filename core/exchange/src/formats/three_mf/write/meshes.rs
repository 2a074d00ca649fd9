//! Writes a part. Its closed shells are one object of the type `model`, and any open ones a `surface`.

use std::io::Write;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Mesh, Shells, Topology};

use super::materials::{BASE_MATERIALS_ID, Properties, Resources};
use super::{Label, write_components_object};
use crate::writer::WriteError;
use crate::writer::text::{Rounding, bounds_of};

struct Part<'a> {
    bodies: Vec<(&'a Mesh, Properties)>,
    shells: Shells,
    rounding: Rounding,
    /// The object's default base material, for triangles without a property of their own.
    default_base: u32,
}

/// Returns the id of the part's object, or `None` if the part has no triangle with an area.
pub(super) fn write_part(
    out: &mut impl Write,
    resources: &mut Resources<'_>,
    variant: usize,
    label: Label<'_>,
) -> Result<Option<u32>, WriteError> {
    let surfaces = resources.model.meshes(variant).filter(|(mesh, _)| mesh.topology() == Topology::Triangles);
    let Some((_, material)) = surfaces.clone().next() else { return Ok(None) };
    let meshes = Vec::from_iter(surfaces.clone().map(|(mesh, _)| &**mesh));
    let bodies =
        surfaces.map(|(mesh, material)| Ok((&**mesh, resources.write_properties(out, mesh, material)?)));
    let part = Part {
        bodies: bodies.collect::<std::io::Result<_>>()?,
        shells: Shells::of(&meshes),
        rounding: Rounding::of(bounds_of(
            meshes.into_iter(),
            &DAffine3::from_scale(DVec3::splat(resources.scale)),
        )),
        default_base: resources.base(material),
    };
    let has = |is_closed| part.shells.triangles.iter().flatten().any(|own| own.is_closed == is_closed);
    let has_closed = has(true);
    let has_open = has(false);
    if has_open {
        resources
            .warnings
            .insert("shells that are not closed are written as surfaces, which slicers may leave out");
    }
    Ok(match (has_closed, has_open) {
        (false, false) => None,
        (true, false) | (false, true) => Some(part.write(out, resources, label, has_closed)?),
        (true, true) => {
            let plain = Label { part_number: None, ..label };
            let halves =
                [part.write(out, resources, plain, true)?, part.write(out, resources, plain, false)?];
            Some(write_components_object(
                out,
                resources.new_id(),
                label,
                &halves.map(|id| (id, DAffine3::IDENTITY)),
            )?)
        }
    })
}

impl Part<'_> {
    /// Writes the closed shells or the open ones, and returns the id of their object.
    fn write(
        &self,
        out: &mut impl Write,
        resources: &mut Resources<'_>,
        label: Label<'_>,
        is_closed: bool,
    ) -> Result<u32, WriteError> {
        let in_bodies = self.bodies.iter().flat_map(|(mesh, properties)| {
            mesh.indices().as_chunks::<3>().0.iter().map(move |own| (own, properties))
        });
        let triangles =
            self.shells.triangles.iter().zip(in_bodies).filter_map(|(triangle, (&[a, b, c], properties))| {
                let triangle = triangle.filter(|own| own.is_closed == is_closed)?;
                Some((
                    triangle.vertices,
                    (if triangle.is_flipped { [a, c, b] } else { [a, b, c] }, properties),
                ))
            });

        let id = resources.new_id();
        let kind = if is_closed { "model" } else { "surface" };
        let default_base = self.default_base;
        writeln!(
            out,
            r#"<object id="{id}" type="{kind}" {label} pid="{BASE_MATERIALS_ID}" pindex="{default_base}"><mesh><vertices>"#
        )?;
        let mut file_indices = vec![u32::MAX; self.shells.positions.len()];
        let mut count = 0;
        for vertex in triangles.clone().flat_map(|(vertices, _)| vertices).map(|vertex| vertex as usize) {
            if file_indices[vertex] == u32::MAX {
                file_indices[vertex] = count;
                count += 1;
                let [x, y, z] = self.rounding.apply(self.shells.positions[vertex] * resources.scale);
                writeln!(out, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
                resources.advance(0)?;
            }
        }
        writeln!(out, "</vertices><triangles>")?;
        for (vertices, (own, properties)) in triangles {
            let [a, b, c] = vertices.map(|vertex| file_indices[vertex as usize]);
            write!(out, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#)?;
            match properties {
                Properties::Base(index) if *index == default_base => writeln!(out, "/>"),
                Properties::Base(index) => writeln!(out, r#" pid="{BASE_MATERIALS_ID}" p1="{index}"/>"#),
                Properties::ByVertex(group, indices) => {
                    let [a, b, c] = own.map(|vertex| indices[vertex as usize]);
                    writeln!(out, r#" pid="{group}" p1="{a}" p2="{b}" p3="{c}"/>"#)
                }
            }?;
            resources.advance(1)?;
        }
        writeln!(out, "</triangles></mesh></object>")?;
        Ok(id)
    }
}
