//! The representations of one product's shape.

use pleach_geometry::glam::{DAffine3, DMat3};
use pleach_nurbs::{Brep, NurbsError};
use pleach_scene::Body;

use super::item::{Item, ItemKind};
use super::part21::{Id, Instances, List, Text, add};
use super::{brep, tessellated};
use crate::formats::step::MESH_BODIES;
use crate::warnings::Warnings;
use crate::writer::WriteError;

/// The representations of one product.
pub(super) struct Shape {
    pub(super) main: Id,
    /// The representation of each kind of item.
    by_kind: Vec<(ItemKind, Id)>,
}

/// Writes a body of the part with this name under a linear map. `own_faces` are those with a style or a layer.
pub(super) fn write_body(
    out: &mut Instances<'_>,
    part: &str,
    body: &Body,
    map: DMat3,
    own_faces: impl Iterator<Item = u64>,
    warnings: &mut Warnings,
) -> Result<Option<Item>, WriteError> {
    let Some(mesh) = body.mesh() else { return Ok(None) };
    let damaged = |cause: NurbsError| {
        WriteError::geometry(format_args!("the part {part:?}: its exact geometry is damaged: {cause}"))
    };
    if let Some((exact, bytes)) = mesh.exact().and_then(|exact| Some((exact, exact.brep()?))) {
        let own = Brep::decode(bytes).map_err(damaged)?;
        match if map == DMat3::IDENTITY { Ok(own) } else { own.transformed(map) } {
            Ok(brep) if brep.faces().is_empty() => {}
            Ok(brep) => {
                return brep::write(out, &brep, exact.volume_properties().is_some(), body.name())
                    .map(Some)
                    .map_err(damaged);
            }
            Err(cause) => {
                warnings.add(format!("{part:?}: a stretched solid is written as triangles, since {cause}"))
            }
        }
    }
    if mesh.colors().is_some() {
        warnings.add("the colours of vertices are left out, since the format has none");
    }
    let placed =
        if map == DMat3::IDENTITY { Ok(mesh.clone()) } else { mesh.transformed(DAffine3::from_mat3(map)) };
    Ok(Some(tessellated::write(out, &*placed.map_err(WriteError::too_large)?, own_faces, body.name())))
}

impl Shape {
    /// `placements` are the product's origin and the placements of its components.
    pub(super) fn write(
        out: &mut Instances<'_>,
        name: &str,
        placements: &[Id],
        items: &[&Item],
        context: Id,
    ) -> Self {
        let ids_of = |kind: ItemKind| {
            Vec::from_iter(items.iter().filter(|item| item.kind == kind).map(|item| item.id))
        };
        let name = Text(name);
        let solids = ids_of(ItemKind::Solid);
        if !solids.is_empty() && solids.len() == items.len() {
            let all = List(placements.iter().chain(&solids));
            let main = add!(out, "ADVANCED_BREP_SHAPE_REPRESENTATION({name},{all},{context})");
            return Self { main, by_kind: vec![(ItemKind::Solid, main)] };
        }
        let main = add!(out, "SHAPE_REPRESENTATION({name},{},{context})", List(placements));
        let mut by_kind = Vec::new();
        for (kind, form, name) in [
            (ItemKind::Solid, "ADVANCED_BREP", ""),
            (ItemKind::Sheet, "MANIFOLD_SURFACE", ""),
            (ItemKind::Tessellated, "TESSELLATED", MESH_BODIES),
            (ItemKind::Wireframe, "GEOMETRICALLY_BOUNDED_WIREFRAME", ""),
        ] {
            let ids = ids_of(kind);
            if !ids.is_empty() {
                let own = add!(out, "{form}_SHAPE_REPRESENTATION('{name}',{},{context})", List(&ids));
                add!(out, "SHAPE_REPRESENTATION_RELATIONSHIP('','',{main},{own})");
                by_kind.push((kind, own));
            }
        }
        Self { main, by_kind }
    }

    pub(super) fn representation_of(&self, item: &Item) -> Id {
        self.by_kind.iter().find(|&&(kind, _)| kind == item.kind).map_or(self.main, |&(_, id)| id)
    }
}
