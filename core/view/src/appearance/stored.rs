//! An appearance as plain data, with references in place of instance handles.

use pleach_geometry::Color;
use pleach_geometry::glam::DAffine3;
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
    steps: Vec<Vec<ExplodeMove<Ref>>>,
    amount: f64,
}

impl StoredAppearance {
    pub(crate) fn new(scene: &Scene, own: &Appearance) -> Self {
        // A deleted instance keeps its path, which an undo can revive.
        let name =
            |instance: &Instance| Some(Ref::instance(scene.follow(instance).as_ref().unwrap_or(instance)));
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
                .map(|step| step.moves.iter().filter_map(|own| own.filter_map(name)).collect())
                .collect(),
            amount: own.explosion().map_or(0.0, |(_, amount)| amount),
        }
    }

    pub(crate) fn resolve(&self, scene: &Scene) -> Appearance {
        let find = |to: &Ref| scene.follow_path(to.path()?).ok();
        let steps = self
            .steps
            .iter()
            .map(|moves| ExplodeStep::new(moves.iter().filter_map(|own| own.filter_map(find))));
        let mut appearance = Appearance::default()
            .hiding(self.hidden.iter().filter_map(find))
            .with_subset(self.subset.unwrap_or(Subset::ALL))
            .colored(self.coloring.as_deref().map(Coloring::by))
            .with_colors(renamed(&self.colors, find))
            .with_opacities(renamed(&self.opacities, find))
            .displacing(renamed(&self.displacements, find))
            .exploded(&Explosion::new(steps), self.amount);
        appearance.isolated = self.isolated.as_ref().map(|all| all.iter().filter_map(find).collect());
        appearance.unghosted = self.unghosted.as_ref().map(|all| all.iter().filter_map(find).collect());
        appearance
    }
}

fn renamed<A, B, T: Copy>(list: &[(A, T)], name: impl Fn(&A) -> Option<B>) -> Vec<(B, T)> {
    list.iter().filter_map(|(own, value)| Some((name(own)?, *value))).collect()
}
