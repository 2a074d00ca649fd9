//! The rack's scene, and how a shelf is generated from its parameters.

use pleach::glam::{DAffine3, DVec3, dvec3};
use pleach::{
    Attribute, Body, Color, Document, Edit, Instance, Material, NodeId, Scene, SceneError, Scope, Unit,
    primitives,
};
use serde::{Deserialize, Serialize};

pub(crate) const SHELF: Attribute<Shelf> = Attribute::new("rack:shelf");
const THICKNESS: f64 = 24.0;
const UPRIGHTS: [f64; 2] = [80.0, 620.0];
/// A shorter board would miss its second bracket.
pub(crate) const MIN_LENGTH: f64 = 660.0;

/// A board on two brackets. Its origin is the board's lower left corner at the wall.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shelf {
    pub(crate) length: f64,
    pub(crate) depth: f64,
}

impl Shelf {
    pub(crate) const STANDARD: Self = Self { length: 700.0, depth: 250.0 };

    /// A click selects a part, so this also looks for the shelf among the part's ancestors.
    pub(crate) fn selected(scene: &Scene) -> Option<(Instance, Self)> {
        SHELF.nearest(scene, scene.selection().active()?).ok()?
    }

    /// The ends of the board's upper front edge, in the world.
    pub(crate) fn front_edge(self, scene: &Scene, shelf: &Instance) -> Result<[DVec3; 2], SceneError> {
        let pose = scene.world_transform(shelf)?;
        Ok([0.0, self.length].map(|x| pose.transform_point3(dvec3(x, -self.depth, THICKNESS))))
    }

    /// Stores the parameters and regenerates the geometry in one edit, so that undo never separates them.
    pub(crate) fn apply(self, edit: &mut Edit<'_>, shelf: &Instance, scope: Scope) -> Result<(), SceneError> {
        let shelf = edit.scoped_subtree(shelf, scope)?;
        self.regenerate(edit, shelf)
    }

    fn regenerate(self, edit: &mut Edit<'_>, shelf: NodeId) -> Result<(), SceneError> {
        SHELF.set(edit, shelf, &self)?;
        let parts: Vec<_> = edit.children(shelf)?.map(|(_, link)| link.child()).collect();
        let (board, brackets) = parts.split_first().ok_or(SceneError::NotAGroup(shelf))?;
        edit.set_bodies(*board, [block(DVec3::ZERO, dvec3(self.length, -self.depth, THICKNESS))?])?;
        let arm = block(dvec3(-8.0, 0.0, 0.0), dvec3(8.0, 20.0 - self.depth, -20.0))?;
        let plate = block(dvec3(-8.0, 0.0, -20.0), dvec3(8.0, -16.0, -110.0))?;
        for &bracket in brackets {
            edit.set_bodies(bracket, [arm.clone(), plate.clone()])?;
        }
        Ok(())
    }
}

/// A box between two corners. The primitive is centred, which would move a part's origin with its size.
fn block(from: DVec3, to: DVec3) -> Result<Body, SceneError> {
    let middle = DAffine3::from_translation(from.midpoint(to));
    Ok(Body::new(primitives::cuboid((to - from).abs())?.transformed(middle)?, None))
}

pub(crate) fn rack() -> Result<Document, SceneError> {
    let at = |x, z| DAffine3::from_translation(dvec3(x, 0.0, z));
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    // This edit is outside the history, so that undo cannot empty the document.
    scene.edit(|edit| {
        let upright = edit.add_part("Upright", [block(DVec3::NEG_X * 15.0, dvec3(15.0, 20.0, 1300.0))?])?;
        let board = edit.add_part("Board", [])?;
        let bracket = edit.add_part("Bracket", [])?;
        let oak = edit.add_material(Material::new(Color::hex(0xc89b62)))?;
        let steel = edit.add_material(Material::metal(Color::hex(0x8a929c)))?;
        edit.assign_material([board], oak)?;
        edit.assign_material([upright, bracket], steel)?;

        let shelf = edit.add_group("Shelf")?;
        edit.add_child(shelf, board, DAffine3::IDENTITY)?;
        for x in UPRIGHTS {
            edit.add_child(edit.root(), upright, at(x, 0.0))?;
            edit.add_child(shelf, bracket, at(x, 0.0))?;
        }
        for z in [200.0, 520.0, 840.0, 1160.0] {
            edit.add_child(edit.root(), shelf, at(0.0, z))?;
        }
        Shelf::STANDARD.regenerate(edit, shelf)
    })?;
    Ok(Document::new(scene))
}
