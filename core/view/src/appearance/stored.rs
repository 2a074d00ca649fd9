//! An appearance as plain data, with references in place of instance handles.

use std::sync::Arc;

use pleach_geometry::Color;
use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_scene::{ExplodeMove, ExplodeStep, Explosion, Instance, Ref, Scene, Subset};
use serde::{Deserialize, Serialize};

use super::coloring::Coloring;
use super::settings::Appearance;

/// Documents hold this, so a field keeps its name and its meaning.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredAppearance {
    isolated: Option<Vec<Ref>>,
    unghosted: Option<Vec<Ref>>,
    hidden: Vec<Ref>,
    subset: Option<Subset>,
    /// The key of the attribute.
    coloring: Option<String>,
    colors: Vec<(Ref, Color)>,
    opacities: Vec<(Ref, f32)>,
    displacements: Vec<(Ref, DAffine3)>,
    steps: Vec<Vec<StoredMove>>,
    amount: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct StoredMove {
    instance: Ref,
    translation: DVec3,
    riders: Vec<Ref>,
    /// The instance's axes in the world. If an edit turns them, the translation turns along.
    #[serde(default)]
    axes: Option<DMat3>,
}

impl StoredMove {
    fn new(scene: &Scene, own: &ExplodeMove) -> Self {
        let riders = own.riders.iter().map(|rider| ref_to(scene, rider)).collect();
        Self {
            instance: ref_to(scene, &own.instance),
            translation: own.translation,
            riders,
            axes: axes_of(scene, &own.instance),
        }
    }

    /// If the instance is gone, its riders still move.
    fn resolve(&self, scene: &Scene) -> Option<ExplodeMove> {
        let own = find(scene, &self.instance);
        let axes =
            self.axes.zip(own.as_ref().and_then(|own| axes_of(scene, own))).filter(|(then, now)| then != now);
        let turned = axes
            .map(|(then, now)| now * then.inverse() * self.translation)
            .filter(|turned| turned.is_finite());
        let mut all = own.into_iter().chain(self.riders.iter().filter_map(|rider| find(scene, rider)));
        let mut moved = ExplodeMove::new(all.next()?, turned.unwrap_or(self.translation));
        moved.riders.extend(all);
        Some(moved)
    }
}

impl StoredAppearance {
    pub(crate) fn new(scene: &Scene, own: &Appearance) -> Self {
        let name = |instance: &Instance| Some(ref_to(scene, instance));
        let steps = own.explosion().map_or(&[][..], |(explosion, _)| explosion.steps());
        Self {
            isolated: own.isolated().map(|all| all.iter().filter_map(name).collect()),
            unghosted: own.unghosted().map(|all| all.iter().filter_map(name).collect()),
            hidden: own.hidden().iter().filter_map(name).collect(),
            subset: Some(own.subset()).filter(|&subset| subset != Subset::ALL),
            coloring: own.coloring().map(|coloring| coloring.key().into()),
            colors: renamed(own.colors(), name),
            opacities: renamed(own.opacities(), name),
            displacements: renamed(own.displacements(), name),
            steps: steps
                .iter()
                .map(|step| step.moves.iter().map(|own| StoredMove::new(scene, own)).collect())
                .collect(),
            amount: own.explosion().map_or(0.0, |(_, amount)| amount),
        }
    }

    pub(crate) fn resolve(&self, scene: &Scene) -> Appearance {
        let find = |to: &Ref| find(scene, to);
        // An isolation whose instances are all gone would leave the view blank.
        let set_of = |all: &Vec<Ref>| {
            Some(Arc::<[_]>::from_iter(all.iter().filter_map(find)))
                .filter(|found| !found.is_empty() || all.is_empty())
        };
        let steps = self
            .steps
            .iter()
            .map(|moves| ExplodeStep::new(moves.iter().filter_map(|own| own.resolve(scene))));
        let mut appearance = Appearance::default()
            .hiding(self.hidden.iter().filter_map(find))
            .with_subset(self.subset.unwrap_or(Subset::ALL))
            .colored(self.coloring.as_deref().map(Coloring::by))
            .with_colors(renamed(&self.colors, find))
            .with_opacities(renamed(&self.opacities, find))
            .displacing(renamed(&self.displacements, find))
            .exploded(&Explosion::new(steps), self.amount);
        appearance.isolated = self.isolated.as_ref().and_then(set_of);
        appearance.unghosted = self.unghosted.as_ref().and_then(set_of);
        appearance
    }
}

/// A deleted instance keeps its path, which an undo can revive.
fn ref_to(scene: &Scene, instance: &Instance) -> Ref {
    Ref::instance(scene.follow(instance).as_ref().unwrap_or(instance))
}

fn find(scene: &Scene, to: &Ref) -> Option<Instance> {
    scene.follow_path(to.path()?).ok()
}

fn axes_of(scene: &Scene, instance: &Instance) -> Option<DMat3> {
    Some(scene.world_transform(&scene.follow(instance).ok()?).ok()?.matrix3)
}

fn renamed<A, B, T: Copy>(list: &[(A, T)], name: impl Fn(&A) -> Option<B>) -> Vec<(B, T)> {
    list.iter().filter_map(|(own, value)| Some((name(own)?, *value))).collect()
}
