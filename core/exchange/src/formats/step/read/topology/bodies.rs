//! The items of a representation that have faces.

use rustc_hash::FxHashSet;

use super::brep::Topology;
use super::tessellated;
use crate::formats::step::read::geometry::{Geometry, Scale, is_spline};
use crate::formats::step::read::model::{Body, Paint};
use crate::formats::step::read::styles::Styles;
use crate::formats::step::read::syntax::Entity;
use crate::reader::Fault;

/// What an item is, in the order in which they are read. A face that comes again later is only being pointed at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Solid,
    Sheet,
    Face,
    /// Triangles, which are often a copy of exact geometry.
    Facets,
}

pub(crate) fn rank(item: Entity<'_>) -> Option<Rank> {
    Some(match item.kind() {
        _ if is_solid(item) => Rank::Solid,
        "SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL" | "CLOSED_SHELL" | "OPEN_SHELL" => {
            Rank::Sheet
        }
        "GEOMETRIC_SET" if item.get(1).entities().any(is_bounded_surface) => Rank::Sheet,
        "ADVANCED_FACE" | "FACE_SURFACE" => Rank::Face,
        "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => Rank::Facets,
        _ if tessellated::is_triangulated(item) => Rank::Facets,
        _ => return None,
    })
}

pub(crate) fn is_solid(item: Entity<'_>) -> bool {
    item.types().any(|kind| matches!(kind, "MANIFOLD_SOLID_BREP" | "BREP_WITH_VOIDS" | "FACETED_BREP"))
}

/// Reads one item, without the faces that are `taken` already.
pub(crate) struct Reader<'a> {
    styles: &'a Styles<'a>,
    taken: &'a FxHashSet<u64>,
    topology: Topology<'a>,
    scale: Scale,
    body: Body,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(geometry: &'a mut Geometry, styles: &'a Styles<'a>, taken: &'a FxHashSet<u64>) -> Self {
        Self {
            styles,
            taken,
            scale: geometry.scale,
            topology: Topology::new(geometry),
            body: Body::default(),
        }
    }

    /// `paint` is for faces that get none from themselves, their shell or the item.
    pub(crate) fn read(mut self, item: Entity<'_>, paint: Option<Paint>) -> Result<Body, Fault> {
        let paint = self.styles.paint(item).or(paint);
        match item.kind() {
            _ if is_solid(item) => {
                self.add_shell(item.as_a("MANIFOLD_SOLID_BREP", 1).entity(0)?, paint)?;
                let voids = item.as_a("BREP_WITH_VOIDS", 2).get(0);
                for void in if voids.is_set() { voids.map(|void| void.entity())? } else { Vec::new() } {
                    self.topology.brep.begin_void();
                    self.add_shell(void, paint)?;
                }
            }
            "SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL" => {
                item.get(1).map(|shell| self.add_shell(shell.entity()?, paint))?;
            }
            "CLOSED_SHELL" | "OPEN_SHELL" => self.add_shell(item, paint)?,
            "GEOMETRIC_SET" | "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => {
                let faces = item.get(1).map(|face| face.entity())?.into_iter();
                let is_face = |face: &Entity<'_>| is_bounded_surface(*face) || face.kind().ends_with("_FACE");
                faces.filter(is_face).for_each(|face| self.add_face(face, true, paint));
            }
            _ => self.add_face(item, true, paint),
        }
        let is_solid = is_solid(item) || item.kind() == "TESSELLATED_SOLID";
        Ok(Body { id: item.id(), is_solid, brep: self.topology.brep, ..self.body })
    }

    fn add_shell(&mut self, mut shell: Entity<'_>, paint: Option<Paint>) -> Result<(), Fault> {
        let mut is_forward = true;
        let mut own = self.styles.paint(shell);
        while shell.kind().starts_with("ORIENTED_") {
            (is_forward, shell) = (is_forward == shell.get(3).flag(), shell.entity(2)?);
            own = own.or(self.styles.paint(shell));
        }
        for listed in shell.get(1).list()? {
            match listed.entity() {
                Ok(face) if face.kind() == "ORIENTED_FACE" => {
                    let paint = self.styles.paint(face).or(own).or(paint);
                    self.add_face(face.entity(2)?, is_forward == face.get(3).flag(), paint);
                }
                Ok(face) => self.add_face(face, is_forward, own.or(paint)),
                Err(fault) => self.body.faults.push((listed.id().unwrap_or(shell.id()), fault.message)),
            }
        }
        Ok(())
    }

    fn add_face(&mut self, face: Entity<'_>, is_forward: bool, paint: Option<Paint>) {
        let paint = self.styles.paint(face).or(paint);
        if self.taken.contains(&face.id()) || self.body.paints.insert(face.id(), paint).is_some() {
            return;
        }
        let added = match tessellated::is_triangulated(face) {
            true => tessellated::corners(face, self.scale)
                .map(|corners| self.body.facets.push((face.id(), corners))),
            false => self.topology.add_face(face, is_forward),
        };
        self.body.faults.extend(added.err().map(|fault| (face.id(), fault.message)));
    }
}

fn is_bounded_surface(item: Entity<'_>) -> bool {
    matches!(item.kind(), "CURVE_BOUNDED_SURFACE" | "RECTANGULAR_TRIMMED_SURFACE")
        || is_spline(item, "SURFACE")
}
