//! Reads a body from each representation item that has faces.

use rustc_hash::FxHashSet;

use super::brep::BrepBuilder;
use super::tessellated;
use crate::formats::step::read::geometry::{GeometryReader, Scale, is_spline};
use crate::formats::step::read::model::{Body, Rgba};
use crate::formats::step::read::styles::Styles;
use crate::formats::step::read::syntax::{Entity, unless_placeholder};
use crate::reader::ReadError;

/// The kind of a representation item, in reading order. A face that appears again in a later item is only a reference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ItemKind {
    Solid,
    Sheet,
    Face,
    /// Triangles, which are often a copy of exact geometry.
    Tessellated,
}

pub(crate) fn item_kind(item: Entity<'_>) -> Option<ItemKind> {
    Some(match item.type_name() {
        _ if is_solid(item) => ItemKind::Solid,
        "SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL" | "CLOSED_SHELL" | "OPEN_SHELL" => {
            ItemKind::Sheet
        }
        "GEOMETRIC_SET" if item.get(1).entities().any(is_bounded_surface) => ItemKind::Sheet,
        "ADVANCED_FACE" | "FACE_SURFACE" => ItemKind::Face,
        "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => ItemKind::Tessellated,
        _ if tessellated::is_triangulated(item) => ItemKind::Tessellated,
        _ => return None,
    })
}

pub(crate) fn is_solid(item: Entity<'_>) -> bool {
    item.types().any(is_solid_type)
}

pub(crate) fn is_solid_type(kind: &str) -> bool {
    matches!(kind, "MANIFOLD_SOLID_BREP" | "BREP_WITH_VOIDS" | "FACETED_BREP")
}

/// Reads one item, without the faces that are `taken` already.
pub(crate) struct BodyReader<'a> {
    styles: &'a Styles<'a>,
    taken: &'a FxHashSet<u64>,
    builder: BrepBuilder<'a>,
    scale: Scale,
    shells: Vec<Entity<'a>>,
    body: Body,
}

impl<'a> BodyReader<'a> {
    pub(crate) fn new(
        geometry: &'a mut GeometryReader,
        styles: &'a Styles<'a>,
        taken: &'a FxHashSet<u64>,
    ) -> Self {
        Self {
            styles,
            taken,
            scale: geometry.scale,
            builder: BrepBuilder::new(geometry),
            shells: Vec::new(),
            body: Body::default(),
        }
    }

    /// `color` is for faces that get none from their own style, their shell or the item.
    pub(crate) fn read(mut self, item: Entity<'a>, color: Option<Rgba>) -> Result<Body, ReadError> {
        let color = self.styles.color(item).or(color);
        match item.type_name() {
            _ if is_solid(item) => {
                self.add_shell(item.attributes_of("MANIFOLD_SOLID_BREP", 1).entity(0)?, color)?;
                let voids = item.attributes_of("BREP_WITH_VOIDS", 2).get(0);
                for void in if voids.is_set() { voids.map(|void| void.entity())? } else { Vec::new() } {
                    self.builder.brep.begin_void();
                    self.add_shell(void, color)?;
                }
            }
            "SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL" => {
                item.get(1).map(|shell| self.add_shell(shell.entity()?, color))?;
            }
            "CLOSED_SHELL" | "OPEN_SHELL" => self.add_shell(item, color)?,
            "GEOMETRIC_SET" | "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => {
                for face in item.get(1).map(|face| face.entity())? {
                    if is_bounded_surface(face) || face.type_name().ends_with("_FACE") {
                        self.add_face(face, true, color);
                    }
                }
            }
            _ => self.add_face(item, true, color),
        }
        let is_solid = is_solid(item) || item.type_name() == "TESSELLATED_SOLID";
        if !is_solid {
            self.builder.brep.declare_sheet();
        }
        self.shells.push(item);
        self.body.data.layers = self.styles.layers(&self.shells);
        // Many writers put each face of a solid on the solid's layer.
        let face_layers = &mut self.body.face_layers;
        if face_layers.len() == self.body.face_colors.len()
            && let Some((_, first)) = face_layers.first()
            && (self.body.data.layers.is_empty() || self.body.data.layers == *first)
            && face_layers.iter().all(|(_, layers)| layers == first)
        {
            self.body.data.layers = std::mem::take(face_layers).swap_remove(0).1;
        }
        let name = unless_placeholder(item.attributes_of("REPRESENTATION_ITEM", 0).text(0)).to_owned();
        Ok(Body { id: item.id(), is_solid, name, brep: self.builder.brep, ..self.body })
    }

    fn add_shell(&mut self, mut shell: Entity<'a>, color: Option<Rgba>) -> Result<(), ReadError> {
        let mut is_forward = true;
        let mut own = self.styles.color(shell);
        while shell.type_name().starts_with("ORIENTED_") {
            is_forward = is_forward == shell.get(3).flag();
            shell = shell.entity(2)?;
            own = own.or(self.styles.color(shell));
        }
        self.shells.push(shell);
        for listed in shell.get(1).list()? {
            match listed.entity() {
                Ok(face) if face.type_name() == "ORIENTED_FACE" => {
                    let color = self.styles.color(face).or(own).or(color);
                    self.add_face(face.entity(2)?, is_forward == face.get(3).flag(), color);
                }
                Ok(face) => self.add_face(face, is_forward, own.or(color)),
                Err(error) => self.body.face_errors.push((listed.id().unwrap_or(shell.id()), error.message)),
            }
        }
        Ok(())
    }

    fn add_face(&mut self, face: Entity<'_>, is_forward: bool, color: Option<Rgba>) {
        let color = self.styles.color(face).or(color);
        if self.taken.contains(&face.id()) || self.body.face_colors.insert(face.id(), color).is_some() {
            return;
        }
        self.body
            .face_layers
            .extend(Some((face.id(), self.styles.layers(&[face]))).filter(|(_, all)| !all.is_empty()));
        let added = if tessellated::is_triangulated(face) {
            tessellated::triangle_corners(face, self.scale, &mut self.builder.geometry.coordinates)
                .map(|corners| self.body.triangulated_faces.push((face.id(), corners)))
        } else {
            self.builder.add_face(face, is_forward)
        };
        if let Err(error) = added {
            self.body.face_errors.push((face.id(), error.message));
        }
    }
}

fn is_bounded_surface(item: Entity<'_>) -> bool {
    matches!(item.type_name(), "CURVE_BOUNDED_SURFACE" | "RECTANGULAR_TRIMMED_SURFACE")
        || is_spline(item, "SURFACE")
}
