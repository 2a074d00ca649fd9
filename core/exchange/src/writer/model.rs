//! The scene as writers see it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh};
use pleach_scene::materials::{check_texture, material_or_default};
use pleach_scene::metadata::{NOTICES, PART_NUMBER};
use pleach_scene::resolved::{Child, Variant, resolve};
use pleach_scene::{
    Attribute, Body, FaceGroup, MaterialId, Refinement, Scene, SceneError, Target, Unit, UpAxis,
};

use super::{ExportOptions, WriteError};
use crate::product_data::ProductData;
use crate::warnings::Warnings;

/// A scene with its overrides applied and hidden instances removed. A variant is a node under one set of overrides.
pub(crate) struct ExportModel<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) options: &'a ExportOptions,
    /// Children come before their parents, so the root is last.
    pub(crate) variants: Vec<Variant<'a>>,
    /// The counts of each variant.
    pub(crate) counts: Vec<Counts>,
    bodies: Vec<Vec<Body>>,
    face_groups: Vec<OnceCell<Vec<FaceGroup>>>,
}

/// The totals of a variant's expanded subtree, itself included. Counts saturate.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) instances: u64,
    pub(crate) triangles: u64,
    /// Triangles, lines and points.
    pub(crate) elements: u64,
}

/// One instance of a part.
pub(crate) struct PartInstance<'a> {
    pub(crate) variant: usize,
    pub(crate) name: &'a str,
    pub(crate) transform: DAffine3,
}

/// The unit and up axis that programs assume when they read a format.
#[derive(Clone, Copy)]
pub(crate) enum Convention {
    /// No convention, so the scene's own coordinates are written.
    None,
    /// Millimetres with z up, although the format does not say so.
    Slicers,
    /// z up, and a unit that the file names, though slicers cope only with millimetres.
    ThreeMf,
    /// z up, and any unit, which the file names.
    Step,
    /// Metres with y up.
    Gltf,
}

/// The unit and up axis of a file, and the transform into them.
pub(crate) struct CoordinateSystem {
    pub(crate) unit: Option<Unit>,
    pub(crate) up_axis: UpAxis,
    pub(crate) scale: f64,
    pub(crate) from_scene: DAffine3,
}

impl<'a> ExportModel<'a> {
    pub(crate) fn new(
        scene: &'a Scene,
        options: &'a ExportOptions,
        refinements: Vec<Refinement>,
        warnings: &mut Warnings,
    ) -> Result<Self, WriteError> {
        scene.bounds(scene.root())?;
        let resolved = resolve(scene, options.subset)?;
        if resolved.has_hidden {
            warnings.add("what is hidden is left out");
        }
        if resolved.has_excluded {
            warnings.add("construction geometry (such as a slicer's modifiers) and annotations, or whatever the subset excludes, are left out");
        }
        if !scene.annotations().is_empty() {
            warnings.add("dimensions, notes and tolerances (PMI) are left out");
        }
        if scene.saved_views().len() > 0 {
            warnings.add("saved views are left out");
        }
        let fine = HashMap::<_, _>::from_iter(
            refinements.into_iter().map(|each| ((each.part, each.coarse.stamp()), each.fine)),
        );
        let bodies_of = |variant: &Variant<'_>| {
            let loaded = |(index, body): (_, &Body)| {
                let own = body.face_materials().map(|(_, material)| material).chain(body.material());
                let mut materials = own.filter(|_| variant.material.is_none()).chain(variant.material);
                materials.try_for_each(|material| check_texture(scene, material))?;
                let mesh = scene.load_mesh(variant.id, index)?;
                Ok(body.clone().with_mesh(fine.get(&(variant.id, mesh.stamp())).cloned().unwrap_or(mesh)))
            };
            variant.node.visible_bodies().map(loaded).collect::<Result<Vec<_>, SceneError>>()
        };
        let bodies = resolved.variants.iter().map(bodies_of).collect::<Result<Vec<_>, _>>()?;
        let face_groups = vec![OnceCell::new(); bodies.len()];
        let mut model =
            Self { scene, options, variants: resolved.variants, counts: Vec::new(), bodies, face_groups };
        for (index, variant) in model.variants.iter().enumerate() {
            let [triangles, elements] =
                [Mesh::triangle_count, Mesh::element_count].map(|count| model.sum_over_meshes(index, count));
            let below = variant.children.iter().map(|child| model.counts[child.variant]);
            model.counts.push(below.fold(Counts { instances: 1, triangles, elements }, |sum, more| Counts {
                instances: sum.instances.saturating_add(more.instances),
                triangles: sum.triangles.saturating_add(more.triangles),
                elements: sum.elements.saturating_add(more.elements),
            }));
        }
        if model.total().elements == 0 {
            warnings.add("there is no geometry to write");
        }
        Ok(model)
    }

    pub(crate) fn root(&self) -> usize {
        self.variants.len() - 1
    }

    pub(crate) fn total(&self) -> Counts {
        self.counts[self.root()]
    }

    /// Sums a count over a variant's own meshes, without its children.
    pub(crate) fn sum_over_meshes(&self, variant: usize, count: fn(&Mesh) -> usize) -> u64 {
        self.bodies(variant).iter().filter_map(Body::mesh).map(|mesh| count(mesh) as u64).sum()
    }

    /// The visible bodies of a part, with their own materials.
    pub(crate) fn bodies(&self, variant: usize) -> &[Body] {
        &self.bodies[variant]
    }

    /// The meshes of a part, one for each material of each body, with their effective materials.
    pub(crate) fn meshes(
        &self,
        variant: usize,
    ) -> impl Iterator<Item = (&Arc<Mesh>, Option<MaterialId>)> + Clone {
        let groups_of = |body: &Body| match self.variants[variant].material {
            None => body.face_groups(),
            material => Vec::from_iter(body.mesh().map(|mesh| FaceGroup { mesh: mesh.clone(), material })),
        };
        let groups = self.face_groups[variant]
            .get_or_init(|| self.bodies(variant).iter().flat_map(groups_of).collect());
        groups.iter().map(|group| (&group.mesh, group.material))
    }

    /// The product data that is set on the target itself.
    pub(crate) fn product_data(&self, target: impl Into<Target>, warnings: &mut Warnings) -> ProductData {
        ProductData::of(self.scene, target.into(), self.options.has_attributes, warnings)
    }

    pub(crate) fn material(&self, id: Option<MaterialId>) -> &'a Material {
        material_or_default(self.scene, id)
    }

    pub(crate) fn name(&self, Child { link, variant, .. }: Child<'a>) -> &'a str {
        if link.name().is_empty() { self.variants[variant].node.name() } else { link.name() }
    }

    /// The part number set on this node or link itself.
    pub(crate) fn part_number(&self, target: impl Into<Target>) -> Option<&'a str> {
        self.text_attribute(target.into(), PART_NUMBER)
    }

    /// The distinct authors, copyrights or licences of everything that is exported, joined into one string.
    pub(crate) fn notice(&self, key: Attribute<String>) -> Option<String> {
        let below = self.variants.iter().rev().flat_map(|variant| {
            [Target::from(variant.id)].into_iter().chain(variant.children.iter().map(|child| child.id.into()))
        });
        let mut seen = HashSet::new();
        let all =
            [Target::Document].into_iter().chain(below).filter_map(|target| self.text_attribute(target, key));
        let all = Vec::from_iter(all.filter(|text| seen.insert(*text)));
        (!all.is_empty()).then(|| all.join("; "))
    }

    pub(crate) fn has_notices(&self) -> bool {
        NOTICES.into_iter().any(|key| self.notice(key).is_some())
    }

    fn text_attribute(&self, target: Target, key: Attribute<String>) -> Option<&'a str> {
        self.scene.attribute(target, key.key()).ok()??.as_str().filter(|text| !text.is_empty())
    }

    /// Fails if these numbers of instances and triangles exceed the budget in the options.
    pub(crate) fn check_budget(&self, instances: u64, triangles: u64) -> Result<(), WriteError> {
        let ExportOptions { max_instances, max_triangles, .. } = *self.options;
        for (what, count, max) in
            [("triangles", triangles, max_triangles), ("instances", instances, max_instances)]
        {
            if count > max {
                let more = if count == u64::MAX { " or more" } else { "" };
                return Err(WriteError::too_large(format!(
                    "in this format the scene expands to {count}{more} {what}, and the budget is {max}"
                )));
            }
        }
        Ok(())
    }

    /// The file's coordinate system. The format's requirements come first, then the options, then the format's
    /// convention.
    pub(crate) fn coordinate_system(
        &self,
        convention: Convention,
        warnings: &mut Warnings,
    ) -> CoordinateSystem {
        let ExportOptions { unit: asked_unit, up_axis: asked_axis, .. } = *self.options;
        let own_unit = self.scene.unit();
        let own_axis = self.scene.up_axis();
        let (unit, up_axis) = match convention {
            Convention::None => (asked_unit.or(own_unit), asked_axis.unwrap_or(own_axis)),
            Convention::Slicers => {
                (asked_unit.or(own_unit.and(Some(Unit::Millimeter))), asked_axis.unwrap_or(UpAxis::Z))
            }
            Convention::ThreeMf => (asked_unit.or(Some(Unit::Millimeter)), UpAxis::Z),
            Convention::Step => {
                (asked_unit.or(own_unit).or(Some(Unit::Millimeter)), asked_axis.unwrap_or(UpAxis::Z))
            }
            Convention::Gltf => (Some(Unit::Meter), UpAxis::Y),
        };
        if asked_unit.is_some_and(|asked| Some(asked) != unit)
            || asked_axis.is_some_and(|asked| asked != up_axis)
        {
            warnings.add("the format has its own unit or up axis, so the one that was asked for is not used");
        }
        if let (None, Some(unit)) = (own_unit, unit) {
            warnings.add(format!(
                "the scene has no unit, so its numbers are written as they are, and will be taken as {unit}"
            ));
        }
        let scale = own_unit.zip(unit).map_or(1.0, |(from, to)| from.length_in(to));
        CoordinateSystem {
            unit,
            up_axis,
            scale,
            from_scene: DAffine3::from_mat3(self.scene.up_axis().rotation_to(up_axis) * scale),
        }
    }

    /// Every instance of a part that has anything to draw, in order. Call [`check_budget`](Self::check_budget) first.
    pub(crate) fn part_instances(&self, system: &CoordinateSystem) -> impl Iterator<Item = PartInstance<'a>> {
        let mut stack = vec![(self.variants[self.root()].children.iter(), system.from_scene)];
        std::iter::from_fn(move || {
            loop {
                let (children, parent_transform) = stack.last_mut()?;
                let Some(&child @ Child { link, variant, .. }) =
                    children.find(|child| self.counts[child.variant].elements > 0)
                else {
                    stack.pop();
                    continue;
                };
                let transform = *parent_transform * link.transform();
                if self.variants[variant].node.is_part() {
                    return Some(PartInstance { variant, name: self.name(child), transform });
                }
                stack.push((self.variants[variant].children.iter(), transform));
            }
        })
    }

    /// Warns of content that a format for meshes only, or for triangles only, cannot hold.
    pub(crate) fn warn_of_unsupported(&self, has_lines_and_points: bool, warnings: &mut Warnings) {
        if !has_lines_and_points && self.total().elements > self.total().triangles {
            warnings.add("lines and points are left out, since the format has none");
        }
        if self.variants.iter().any(|variant| !variant.node.is_part() && !variant.node.is_group()) {
            warnings.add("cameras and lights are left out, since the format has none");
        }
    }
}
