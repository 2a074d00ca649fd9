use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh, Topology};
use pleach_scene::{Body, Instance, LinkId, Scene, SceneError};
use rustc_hash::FxHashMap;

use super::hatch::Hatch;
use crate::error::{ViewError, require};

/// The depth bias in pixels from one surface to the next, and the largest bias of all.
const DEPTH_BIAS_STEP: f64 = 0.04;
const MAX_DEPTH_BIAS: f64 = 3.0;

/// Proxy geometry: a mesh that counts as part of an instance, such as the section cap of a cut solid or the shape of a
/// light.
///
/// A stand-in is hidden, ghosted, highlighted and picked with that instance, and can be snapped to. Its hits have no
/// element and no subshape. Clip planes do not cut it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StandIn {
    /// The instance that the mesh belongs to.
    pub instance: Instance,
    /// The index of the body that hits on the mesh report.
    pub body: usize,
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// The transform from the mesh to the world.
    pub transform: DAffine3,
    /// Without a material, triangles are drawn as the body is in this view, and lines as the body's edges are.
    pub material: Option<Arc<Material>>,
    /// Hatches the triangles, unless their material has a texture.
    pub hatch: Option<Hatch>,
}

/// The proxy geometry of a [`Segment`](crate::Segment): a list of [`StandIn`]s. Where several are coplanar, the later
/// ones are seen and picked.
///
/// Cloning is cheap. A list is equal only to its clones.
#[derive(Debug, Clone, Default)]
pub struct StandIns(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    all: Vec<StandIn>,
    /// For each that is hatched, its mesh with texture coordinates.
    hatched: Vec<Option<Arc<Mesh>>>,
    /// The scene for picking, built on the first pick, with the index in `all` of each link.
    scene: OnceLock<(Scene, FxHashMap<LinkId, usize>)>,
}

impl StandIn {
    /// A stand-in with the material of the instance's first body.
    pub fn new(instance: Instance, mesh: Arc<Mesh>, transform: DAffine3) -> Self {
        Self { instance, body: 0, mesh, transform, material: None, hatch: None }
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
    /// Collects stand-ins. Fails if a transform is not finite or a material is invalid.
    pub fn new(all: impl IntoIterator<Item = StandIn>) -> Result<Self, ViewError> {
        let all: Vec<_> = all.into_iter().collect();
        for StandIn { transform, material, .. } in &all {
            require(transform.is_finite(), "a stand-in's transform", "finite")?;
            if let Some(material) = material {
                material.validate()?;
            }
        }
        let mut known = FxHashMap::default();
        let mapped = |StandIn { mesh, hatch, .. }: &StandIn| {
            let Some(hatch) = hatch.filter(|_| mesh.topology() == Topology::Triangles) else {
                return Ok(None);
            };
            require((0.0..=1.0).contains(&hatch.shade), "a hatch's shade", "from 0 to 1")?;
            let key = (mesh.stamp(), hatch.across.to_array().map(f64::to_bits));
            Ok(Some(known.entry(key).or_insert_with(|| hatch.mapped(mesh)).clone()?))
        };
        let hatched = all.iter().map(mapped).collect::<Result<_, ViewError>>()?;
        Ok(Self(Arc::new(Shared { all, hatched, scene: OnceLock::new() })))
    }

    /// The stand-ins, in order.
    pub fn as_slice(&self) -> &[StandIn] {
        &self.0.all
    }

    pub(crate) fn hatched_meshes(&self) -> &[Option<Arc<Mesh>>] {
        &self.0.hatched
    }

    /// Each stand-in with its depth bias in pixels, which keeps coplanar ones from z-fighting.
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

    /// A scene for picking, with one child of the root for each stand-in.
    pub(crate) fn scene(&self) -> &Scene {
        &self.indexed().0
    }

    /// The stand-in for an instance of [`scene`](Self::scene).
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
