use std::borrow::Borrow;
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material, Stamp};
use pleach_scene::{Adjustments, Explosion, Instance, Subset};

use super::coloring::Coloring;
use crate::error::{ViewError, require};

/// One view's own layer over a scene: which instances show, their colours and opacities, and where they lie. It is no
/// part of the document or its history, and follows the document's edits.
///
/// Each setter replaces what it has set before. What it sets for an instance holds for all inside that instance. The
/// default changes nothing. Cloning is cheap. An appearance is equal only to its clones, except that all defaults are equal.
///
/// ```
/// use pleach::{Appearance, View};
///
/// let car = pleach::sample::car();
/// let mut view = View::new([800, 600]);
/// view.set_appearance(Appearance::default().isolating([car.find("/Front axle")?]));
/// assert!(!view.lens().shows(&car, &car.find("/Rear axle")?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Appearance {
    /// `None` until something is set.
    stamp: Option<Stamp>,
    pub(super) isolated: Option<Arc<[Instance]>>,
    pub(super) unghosted: Option<Arc<[Instance]>>,
    hidden: Arc<[Instance]>,
    subset: Option<Subset>,
    pub(super) coloring: Option<Coloring>,
    pub(super) colors: Arc<[(Instance, Color)]>,
    pub(super) opacities: Arc<[(Instance, f32)]>,
    displacements: Arc<[(Instance, DAffine3)]>,
    explosion: Option<(Explosion, f64)>,
    /// The displacements of the explosion.
    pub(super) exploded: Arc<[(Instance, DAffine3)]>,
}

/// # What shows
impl Appearance {
    /// Isolates: shows only these instances and what lies below them. The rest is not drawn, picked or fitted.
    #[must_use]
    pub fn isolating(self, instances: impl IntoIterator<Item: Borrow<Instance>>) -> Self {
        Self { isolated: Some(to_list(instances)), ..self.changed() }
    }

    /// Ghosts all but these instances: the rest is drawn faintly, and picks pass through it.
    #[must_use]
    pub fn ghosting_all_but(self, instances: impl IntoIterator<Item: Borrow<Instance>>) -> Self {
        Self { unghosted: Some(to_list(instances)), ..self.changed() }
    }

    /// Ends isolation and ghosting.
    #[must_use]
    pub fn without_isolation(self) -> Self {
        Self { isolated: None, unghosted: None, ..self.changed() }
    }

    /// Hides these instances, besides those that the document hides.
    #[must_use]
    pub fn hiding(self, instances: impl IntoIterator<Item: Borrow<Instance>>) -> Self {
        Self { hidden: to_list(instances), ..self.changed() }
    }

    /// Shows only some layers and roles.
    #[must_use]
    pub fn with_subset(self, subset: Subset) -> Self {
        Self { subset: Some(subset).filter(|&subset| subset != Subset::ALL), ..self.changed() }
    }

    /// The instances given to [`isolating`](Self::isolating).
    pub fn isolated(&self) -> Option<&[Instance]> {
        self.isolated.as_deref()
    }

    /// The instances given to [`ghosting_all_but`](Self::ghosting_all_but).
    pub fn unghosted(&self) -> Option<&[Instance]> {
        self.unghosted.as_deref()
    }

    /// The instances given to [`hiding`](Self::hiding).
    pub fn hidden(&self) -> &[Instance] {
        &self.hidden
    }

    /// The layers and roles that show.
    pub fn subset(&self) -> Subset {
        self.subset.unwrap_or(Subset::ALL)
    }
}

/// # Colours
impl Appearance {
    /// Colours parts by an attribute, or with `None` stops that.
    #[must_use]
    pub fn colored(self, coloring: impl Into<Option<Coloring>>) -> Self {
        Self { coloring: coloring.into(), ..self.changed() }
    }

    /// Gives instances a colour in place of their materials. The deepest one on a part's path decides.
    #[must_use]
    pub fn with_colors(self, colors: impl IntoIterator<Item = (Instance, Color)>) -> Self {
        Self { colors: colors.into_iter().collect(), ..self.changed() }
    }

    /// Gives instances an opacity from 0 to 1. They keep their colours, and can still be picked.
    #[must_use]
    pub fn with_opacities(self, opacities: impl IntoIterator<Item = (Instance, f32)>) -> Self {
        Self { opacities: opacities.into_iter().collect(), ..self.changed() }
    }

    /// The colouring by an attribute.
    pub fn coloring(&self) -> Option<&Coloring> {
        self.coloring.as_ref()
    }

    /// The colours given to [`with_colors`](Self::with_colors).
    pub fn colors(&self) -> &[(Instance, Color)] {
        &self.colors
    }

    /// The opacities given to [`with_opacities`](Self::with_opacities).
    pub fn opacities(&self) -> &[(Instance, f32)] {
        &self.opacities
    }
}

/// # Places
impl Appearance {
    /// Moves instances in this view alone. Each transform is in the coordinates of the assembled world, and those of the
    /// instance's ancestors apply after it. So a chain of joints needs one turn about each joint's assembled place.
    #[must_use]
    #[doc(alias("pose", "animation"))]
    pub fn displacing(self, displacements: impl IntoIterator<Item = (Instance, DAffine3)>) -> Self {
        Self { displacements: displacements.into_iter().collect(), ..self.changed() }
    }

    /// Shows an explosion at an amount from 0, assembled, to 1. It applies after the other displacements.
    #[must_use]
    #[doc(alias = "exploded view")]
    pub fn exploded(self, explosion: &Explosion, amount: f64) -> Self {
        let exploded = explosion.displacements(amount).into();
        let explosion = (!explosion.steps().is_empty()).then(|| (explosion.clone(), amount));
        Self { explosion, exploded, ..self.changed() }
    }

    /// The displacements given to [`displacing`](Self::displacing).
    pub fn displacements(&self) -> &[(Instance, DAffine3)] {
        &self.displacements
    }

    /// The explosion and its amount, unless it has no steps.
    pub fn explosion(&self) -> Option<(&Explosion, f64)> {
        self.explosion.as_ref().map(|(explosion, amount)| (explosion, *amount))
    }

    /// `None` if all instances show where the scene has them.
    pub(crate) fn adjustments(&self) -> Option<Adjustments<'_>> {
        let displacements = [&*self.displacements, &*self.exploded];
        let is_needed = self.subset.is_some()
            || !self.hidden.is_empty()
            || displacements.iter().any(|own| !own.is_empty());
        is_needed.then_some(Adjustments {
            stamp: self.stamp?,
            subset: self.subset(),
            hidden: &self.hidden,
            displacements,
        })
    }

    pub(crate) fn validate(&self) -> Result<(), ViewError> {
        let mut displacements = self.displacements.iter().chain(&*self.exploded);
        require(displacements.all(|(_, own)| own.is_finite()), "a displacement", "finite")?;
        let amount = self.explosion().map_or(0.0, |(_, amount)| amount);
        require((0.0..=1.0).contains(&amount), "an explosion's amount", "from 0 to 1")?;
        require(
            self.opacities.iter().all(|(_, own)| (0.0..=1.0).contains(own)),
            "an opacity",
            "from 0 to 1",
        )?;
        Ok(self.colors.iter().try_for_each(|&(_, color)| Material::new(color).validate())?)
    }

    pub(super) fn is_tinted(&self) -> bool {
        self.coloring.is_some() || !self.colors.is_empty() || !self.opacities.is_empty()
    }

    fn is_default(&self) -> bool {
        let is_filtered = self.isolated.is_some() || self.unghosted.is_some();
        !(is_filtered || self.is_tinted() || self.explosion.is_some() || self.adjustments().is_some())
    }

    fn changed(self) -> Self {
        Self { stamp: Some(Stamp::fresh()), ..self }
    }
}

impl PartialEq for Appearance {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp || (self.is_default() && other.is_default())
    }
}

fn to_list(instances: impl IntoIterator<Item: Borrow<Instance>>) -> Arc<[Instance]> {
    instances.into_iter().map(|instance| instance.borrow().clone()).collect()
}
