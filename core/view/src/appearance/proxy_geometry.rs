use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh, Topology};
use pleach_scene::{Body, Instance, LinkId, Scene, SceneError};
use rustc_hash::FxHashMap;

use crate::error::{ViewError, require};

/// In pixels: from one surface to the next, and in all.
const DEPTH_BIAS_STEP: f64 = 0.04;
const MAX_DEPTH_BIAS: f64 = 3.0;

/// A mesh that counts as a piece of an instance, as the cap of a cut solid or the shape of a light does.
///
/// It is hidden, ghosted, highlighted and picked with that instance, and can be snapped to. Its hits have no element
/// and no subshape. Clip planes do not cut it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StandIn {
    /// What it stands for.
    pub instance: Instance,
    /// The index of the body that its hits name.
    pub body: usize,
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// From the mesh to the world.
    pub transform: DAffine3,
    /// Without one, triangles look as that body does in the view, and lines as its edges do.
    pub material: Option<Arc<Material>>,
}

/// The [`StandIn`]s of a [`Segment`](crate::Segment). Of those that lie in one plane, the later are seen and picked.
///
/// Cloning is cheap, and only a clone is equal.
#[derive(Debug, Clone, Default)]
pub struct StandIns(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    all: Vec<StandIn>,
    /// Only what is picked pays for this.
    scene: OnceLock<(Scene, FxHashMap<LinkId, usize>)>,
}

impl StandIn {
    /// One in the look of the instance's first body.
    pub fn new(instance: Instance, mesh: Arc<Mesh>, transform: DAffine3) -> Self {
        Self { instance, body: 0, mesh, transform, material: None }
    }

    /// Sets [`body`](Self::body).
    #[must_use]
    pub fn with_body(self, body: usize) -> Self {
        Self { body, ..self }
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: Arc<Material>) -> Self {
        Self { material: Some(material), ..self }
    }
}

impl StandIns {
    /// Checks their transforms and materials.
    pub fn new(all: impl IntoIterator<Item = StandIn>) -> Result<Self, ViewError> {
        let all: Vec<_> = all.into_iter().collect();
        for StandIn { transform, material, .. } in &all {
            require(transform.is_finite(), "a stand-in's transform", "finite")?;
            if let Some(material) = material {
                material.validate()?;
            }
        }
        Ok(Self(Arc::new(Shared { all, scene: OnceLock::new() })))
    }

    /// All of them, in order.
    pub fn as_slice(&self) -> &[StandIn] {
        &self.0.all
    }

    /// Each with the pixels by which it is drawn nearer, so that coincident ones do not flicker.
    pub(crate) fn with_depth_bias(&self) -> impl Iterator<Item = (&StandIn, f64)> {
        let is_surface = |each: &&StandIn| each.mesh.topology() == Topology::Triangles;
        let surfaces = self.as_slice().iter().filter(is_surface).count() as f64;
        let step = DEPTH_BIAS_STEP.min(MAX_DEPTH_BIAS / surfaces);
        let mut rank = 0.0;
        self.as_slice().iter().map(move |each| {
            rank += f64::from(is_surface(&each));
            (each, step * if is_surface(&each) { rank } else { surfaces })
        })
    }

    /// A scene with one child of the root for each.
    pub(crate) fn scene(&self) -> &Scene {
        &self.indexed().0
    }

    /// For a part of that scene.
    pub(crate) fn at(&self, instance: &Instance) -> Option<&StandIn> {
        Some(&self.0.all[*self.indexed().1.get(&instance.link()?)?])
    }

    fn indexed(&self) -> &(Scene, FxHashMap<LinkId, usize>) {
        self.0.scene.get_or_init(|| {
            let mut scene = Scene::new();
            let links = scene.edit(|edit| {
                let mut parts = FxHashMap::default();
                let place = |(index, StandIn { mesh, material, transform, .. }): (usize, &StandIn)| {
                    let part = match parts.entry((mesh.stamp(), material.as_ref().map(Arc::as_ptr))) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            let own =
                                material.as_deref().map(|own| edit.add_material(own.clone())).transpose()?;
                            *new.insert(edit.add_part("", [Body::new(mesh.clone(), own)])?)
                        }
                    };
                    Ok((edit.add_child(edit.root(), part, *transform)?, index))
                };
                self.0.all.iter().enumerate().map(place).collect::<Result<_, SceneError>>()
            });
            (scene, links.unwrap_or_default())
        })
    }
}

impl PartialEq for StandIns {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
