//! Highlights: instances of the scene, drawn again in another material.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashlink::LinkedHashMap;
use pleach_geometry::{LineKind, Material, Mesh, Stamp, SubshapeKind, Topology, submesh};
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
                let Some(mesh) = part.and_then(|part| part.body(body)?.mesh()) else { continue };
                ids.sort_unstable();
                let (_, uses) = alike.entry((mesh.stamp(), kind, ids)).or_insert_with(|| (mesh, Vec::new()));
                uses.push(instance.clone());
            }
        }
        let batches = alike.into_iter().filter_map(|((of, kind, ids), (mesh, uses))| {
            Some((
                InstanceRanges::new(uses),
                EchoKind::Submesh { of, kind, mesh: submesh(mesh, kind, &ids)?, ids: ids.into() },
            ))
        });
        Self { batches: batches.collect(), material: Arc::new(material), edges: None }
    }

    /// Also draws the edges of the same instances, which is cheaper than a second echo. A smooth mesh has no edges, so
    /// it gets its silhouette if it has at most 65,536 triangles.
    #[must_use]
    pub fn with_edges(self, material: Material) -> Self {
        Self { edges: Some(Arc::new(material)), ..self }
    }

    /// The instances that the echo draws, in whole or in part.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.batches.iter().flat_map(|(ranges, _)| ranges.instances())
    }

    /// The material that the echo was made with.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The meshes and materials that the echo draws for one mesh of the scene.
    pub(crate) fn shown<'a>(
        &'a self,
        kind: &'a EchoKind,
        mesh: &'a Arc<Mesh>,
    ) -> impl Iterator<Item = (&'a Arc<Mesh>, &'a Arc<Material>)> {
        let edges = self.edges.as_ref().and_then(|material| Some((outline(mesh)?, material)));
        let is_covered = edges.is_some() && mesh.topology() != Topology::Triangles;
        kind.of(mesh).filter(|_| !is_covered).map(|shown| (shown, &self.material)).into_iter().chain(edges)
    }

    fn of(instances: impl IntoIterator<Item = Instance>, kind: EchoKind, material: Material) -> Self {
        let ranges = InstanceRanges::new(instances.into_iter().collect());
        Self { batches: vec![(ranges, kind)], material: Arc::new(material), edges: None }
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

    fn of<'a>(&'a self, mesh: &'a Arc<Mesh>) -> Option<&'a Arc<Mesh>> {
        match self {
            Self::Lines(linework) if mesh.topology() == Topology::Triangles => linework.of(mesh),
            Self::Whole | Self::Lines(_) => Some(mesh),
            Self::Submesh { of, mesh: submesh, .. } => (*of == mesh.stamp()).then_some(submesh),
        }
    }
}

fn outline(mesh: &Arc<Mesh>) -> Option<&Arc<Mesh>> {
    let silhouettes = || {
        if mesh.triangle_count() <= MAX_SILHOUETTE_TRIANGLES { LineKind::Silhouettes.of(mesh) } else { None }
    };
    EchoKind::Lines(LineKind::Edges).of(mesh).or_else(silhouettes)
}
