use std::collections::BTreeMap;
use std::sync::Arc;

use hashlink::LinkedHashMap;
use pleach_geometry::{LineKind, Material, Mesh, Stamp, Topology, submesh};
use pleach_scene::batching::InstanceRanges;
use pleach_scene::{Instance, Scene, Subshape};

/// The contours of a larger mesh would cost too much for something that the pointer only passes over.
const MAX_OUTLINED: usize = 1 << 16;

/// Instances of the view's scene, drawn again from that scene's own blocks.
///
/// It costs what the listed instances cost, however much lies below them, and follows their edits by itself.
/// Whatever several of them contain is drawn once. Hidden and dead instances are not drawn.
#[derive(Debug)]
pub struct Echo {
    pub(crate) portions: Vec<(InstanceRanges, Aspect)>,
    pub(crate) material: Arc<Material>,
    pub(crate) edges: Option<Arc<Material>>,
}

/// What is drawn for each mesh. Lines and points are their own linework.
#[derive(Debug)]
pub(crate) enum Aspect {
    Whole,
    Lines(LineKind),
    Excerpt { of: Stamp, mesh: Arc<Mesh> },
}

impl Echo {
    /// Draws the instances' meshes in another material. A translucent one tints them.
    pub fn surface(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, Aspect::Whole, material)
    }

    /// Draws the edges of the instances' solids, and their lines and points.
    pub fn edges(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, Aspect::Lines(LineKind::Edges), material)
    }

    /// Draws the sides of the instances' triangles, and their lines and points.
    pub fn wireframe(instances: impl IntoIterator<Item = Instance>, material: Material) -> Self {
        Self::of(instances, Aspect::Lines(LineKind::Wireframe), material)
    }

    /// Draws some faces, edges and vertices. It follows their instances, but shows nothing of a mesh that has been
    /// replaced since.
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
        // The same faces of many uses of a part are one mesh.
        let mut alike = LinkedHashMap::new();
        for (instance, all) in of_instance {
            for ((body, kind), mut ids) in all {
                let part = scene.node(instance.node()).ok();
                let Some(mesh) = part.and_then(|part| part.bodies().get(body)?.mesh()) else { continue };
                ids.sort_unstable();
                let (_, uses) = alike.entry((mesh.stamp(), kind, ids)).or_insert_with(|| (mesh, Vec::new()));
                uses.push(instance.clone());
            }
        }
        let portions = alike.into_iter().filter_map(|((of, kind, ids), (mesh, uses))| {
            Some((InstanceRanges::new(uses), Aspect::Excerpt { of, mesh: submesh(mesh, kind, &ids)? }))
        });
        Self { portions: portions.collect(), material: Arc::new(material), edges: None }
    }

    /// Draws the edges of the same instances too, for less than a second echo costs. A smooth mesh has none, so
    /// it gets its contours, if it has at most 65,536 triangles.
    #[must_use]
    pub fn with_edges(self, material: Material) -> Self {
        Self { edges: Some(Arc::new(material)), ..self }
    }

    /// The instances that it draws, or draws something of.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.portions.iter().flat_map(|(coverage, _)| coverage.instances())
    }

    /// The material that it was given.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// What it draws for one mesh of a portion.
    pub(crate) fn shown<'a>(
        &'a self,
        aspect: &'a Aspect,
        mesh: &'a Arc<Mesh>,
    ) -> impl Iterator<Item = (&'a Arc<Mesh>, &'a Arc<Material>)> {
        let edges = self.edges.as_ref().and_then(|ink| Some((outline(mesh)?, ink)));
        let is_covered = edges.is_some() && mesh.topology() != Topology::Triangles;
        aspect.of(mesh).filter(|_| !is_covered).map(|shown| (shown, &self.material)).into_iter().chain(edges)
    }

    fn of(instances: impl IntoIterator<Item = Instance>, aspect: Aspect, material: Material) -> Self {
        let coverage = InstanceRanges::new(instances.into_iter().collect());
        Self { portions: vec![(coverage, aspect)], material: Arc::new(material), edges: None }
    }
}

impl Aspect {
    fn of<'a>(&'a self, mesh: &'a Arc<Mesh>) -> Option<&'a Arc<Mesh>> {
        match self {
            Self::Lines(linework) if mesh.topology() == Topology::Triangles => linework.of(mesh),
            Self::Whole | Self::Lines(_) => Some(mesh),
            Self::Excerpt { of, mesh: excerpt } => (*of == mesh.stamp()).then_some(excerpt),
        }
    }
}

fn outline(mesh: &Arc<Mesh>) -> Option<&Arc<Mesh>> {
    let contours = || (mesh.triangle_count() <= MAX_OUTLINED).then(|| LineKind::Silhouettes.of(mesh))?;
    Aspect::Lines(LineKind::Edges).of(mesh).or_else(contours)
}
