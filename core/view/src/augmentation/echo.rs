//! Highlights: instances of the scene, drawn again in another material.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashlink::LinkedHashMap;
use pleach_geometry::{Fetcher, LineKind, Material, Mesh, Stamp, SubshapeKind, Topology, submesh};
use pleach_scene::batching::InstanceRanges;
use pleach_scene::{Instance, Scene, Subshape};

use crate::appearance::FineMesh;

/// The silhouette of a larger mesh would cost too much for a hover highlight.
const MAX_SILHOUETTE_TRIANGLES: usize = 1 << 16;

/// A highlight: instances of the view's scene, drawn again in another material from that scene's own blocks.
///
/// The cost of an echo depends on the number of listed instances, however much lies below them, and the echo follows
/// their edits by itself. A part that several of the instances contain is drawn once. Hidden and dead instances are not
/// drawn.
#[derive(Debug)]
pub struct Echo {
    pub(crate) batches: Vec<(InstanceRanges, EchoKind)>,
    pub(crate) material: Arc<Material>,
    pub(crate) edges: Option<Arc<Material>>,
    /// Present if the echo is outlined.
    pub(crate) tint_in_outline: Option<f32>,
}

/// What an echo draws for each mesh. A mesh of lines or points serves as its own edges and wireframe.
#[derive(Debug)]
pub(crate) enum EchoKind {
    Whole,
    Lines(LineKind),
    /// Some subshapes of the mesh with the stamp `of`.
    Submesh {
        of: Stamp,
        kind: SubshapeKind,
        ids: Arc<[u64]>,
        mesh: Arc<Mesh>,
    },
}

impl Echo {
    /// Draws the instances' meshes in another material. A translucent material tints them.
    pub fn surface(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, EchoKind::Whole, material)
    }

    /// Draws the edges of the instances' solids, and their lines and points.
    pub fn edges(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, EchoKind::Lines(LineKind::Edges), material)
    }

    /// Draws the sides of the instances' triangles, and their lines and points.
    pub fn wireframe(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, EchoKind::Lines(LineKind::Wireframe), material)
    }

    /// Draws some faces, edges and vertices. The echo follows their instances, but shows nothing of a mesh that has
    /// been replaced since.
    pub fn subshapes(
        scene: &Scene,
        subshapes: impl IntoIterator<Item = (Instance, Subshape)>,
        material: Material,
    ) -> Self {
        let mut of_instance = LinkedHashMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (instance, Subshape { body, kind, id }) in subshapes {
            of_instance
                .entry(instance)
                .or_insert_with(BTreeMap::new)
                .entry((body, kind))
                .or_default()
                .push(id);
        }
        // The same subshapes in many instances of a part share one mesh.
        let mut alike = LinkedHashMap::new();
        for (instance, all) in of_instance {
            for ((body, kind), mut ids) in all {
                let part = scene.node(instance.node()).ok();
                let Some(mesh) = part.and_then(|part| part.body(body)?.handle().load().ok()) else {
                    continue;
                };
                ids.sort_unstable();
                let (_, uses) = alike.entry((mesh.stamp(), kind, ids)).or_insert_with(|| (mesh, Vec::new()));
                uses.push(instance.clone());
            }
        }
        let batches = alike.into_iter().filter_map(|((of, kind, ids), (mesh, uses))| {
            Some((
                InstanceRanges::new(uses),
                EchoKind::Submesh { of, kind, mesh: submesh(&mesh, kind, &ids)?, ids: ids.into() },
            ))
        });
        Self { batches: batches.collect(), material: Arc::new(material), edges: None, tint_in_outline: None }
    }

    /// Also draws the edges of the same instances, which is cheaper than a second echo. A smooth mesh has no edges, so
    /// it gets its silhouette if it has at most 65,536 triangles.
    #[must_use]
    pub fn with_edges(self, material: Material) -> Self {
        Self { edges: Some(Arc::new(material)), ..self }
    }

    /// Draws an outline around the echo's surfaces in their place, in the colour and the line width of its material, and
    /// tints them with this opacity. Where they are hidden, only the outline shows, with the segment's
    /// [`hidden_opacity`](crate::Segment::hidden_opacity).
    #[must_use]
    pub fn outlined(mut self, tint_opacity: f32) -> Self {
        // The back of a sheet is outlined too.
        Arc::make_mut(&mut self.material).two_sided = true;
        Self { tint_in_outline: Some(if tint_opacity > 0.0 { tint_opacity.min(1.0) } else { 0.0 }), ..self }
    }

    /// The instances that the echo draws, in whole or in part.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.batches.iter().flat_map(|(ranges, _)| ranges.instances())
    }

    /// The material that the echo was made with.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The meshes and materials that the echo draws for one mesh of the scene, apart from the mesh itself.
    pub(crate) fn derived<'a>(
        &'a self,
        kind: &'a EchoKind,
        mesh: &'a Arc<Mesh>,
        fetcher: &Fetcher,
    ) -> impl Iterator<Item = (&'a Arc<Mesh>, &'a Arc<Material>)> + use<'a> {
        let is_surface = mesh.topology() == Topology::Triangles;
        let own = match kind {
            EchoKind::Lines(lines) if is_surface => fetcher.lines(mesh, *lines),
            EchoKind::Submesh { of, mesh: submesh, .. } if is_surface || self.edges.is_none() => {
                (*of == mesh.stamp()).then_some(submesh)
            }
            _ => None,
        };
        let edges = self
            .edges
            .as_ref()
            .filter(|_| is_surface)
            .and_then(|material| Some((outline(mesh, fetcher)?, material)));
        own.map(|shown| (shown, &self.material)).into_iter().chain(edges)
    }

    /// Whether [`derived`](Self::derived) can give anything.
    pub(crate) fn derives(&self, kind: &EchoKind) -> bool {
        self.edges.is_some() || !matches!(kind, EchoKind::Whole)
    }

    /// The material in which the echo draws a mesh itself, if it does.
    pub(crate) fn repainting(&self, kind: &EchoKind, topology: Topology) -> Option<&Arc<Material>> {
        match (kind, topology) {
            (EchoKind::Whole, Topology::Triangles) => Some(&self.material),
            (_, Topology::Triangles) => None,
            (EchoKind::Submesh { .. }, _) => self.edges.as_ref(),
            _ => Some(self.edges.as_ref().unwrap_or(&self.material)),
        }
    }

    fn of(instances: impl IntoIterator<Item = Instance>, kind: EchoKind, material: Material) -> Self {
        let ranges = InstanceRanges::new(instances.into_iter().collect());
        Self {
            batches: vec![(ranges, kind)],
            material: Arc::new(material),
            edges: None,
            tint_in_outline: None,
        }
    }
}

impl EchoKind {
    /// The same subshapes of a fine mesh, if this echo has subshapes of the mesh that it replaces.
    pub(crate) fn refined(&self, fine: &FineMesh) -> Option<Self> {
        let &Self::Submesh { of, kind, ref ids, ref mesh } = self else { return None };
        fine.coarse.upgrade().filter(|coarse| coarse.stamp() == of)?;
        let mesh = fine.submesh(mesh, kind, || ids.to_vec())?;
        Some(Self::Submesh { of: fine.mesh()?.stamp(), kind, ids: ids.clone(), mesh })
    }

    /// Equal only for kinds that draw the same.
    pub(crate) fn key(&self) -> (Option<LineKind>, Option<Stamp>) {
        match self {
            Self::Whole => (None, None),
            Self::Lines(lines) => (Some(*lines), None),
            Self::Submesh { mesh, .. } => (None, Some(mesh.stamp())),
        }
    }
}

fn outline<'a>(mesh: &'a Arc<Mesh>, fetcher: &Fetcher) -> Option<&'a Arc<Mesh>> {
    let before = fetcher.shortfall();
    fetcher.lines(mesh, LineKind::Edges).or_else(|| {
        let is_smooth = fetcher.shortfall() == before && mesh.triangle_count() <= MAX_SILHOUETTE_TRIANGLES;
        is_smooth.then(|| fetcher.lines(mesh, LineKind::Silhouettes))?
    })
}
