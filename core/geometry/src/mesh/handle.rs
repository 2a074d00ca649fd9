//! A mesh that is in memory, or is read from a file when it is needed.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::lod::{CoarseLevels, Impostor, impostor_mesh};
use super::{Mesh, Topology};
use crate::exact::ExactHandle;
use crate::packed::{AssetCache, AssetError, Digest, OnDemand, Packed, StoredBytes};
use crate::spatial::Bounds;
use crate::stamp::Stamp;

/// A mesh in memory also has its edges and its indices for picking, which are made later and take about this many times
/// the bytes of its arrays.
const DERIVED_BYTES_FACTOR: usize = 2;

/// A mesh that is in memory, or is read from a file when it is needed. All that a scene caches of a mesh is known
/// without reading it. Two handles are equal if their meshes are.
#[derive(Clone)]
pub struct MeshHandle(pub(super) Location);

#[derive(Clone)]
pub(super) enum Location {
    InMemory(Arc<Mesh>),
    Stored(Arc<LazyMesh>),
}

/// What a file's index says of a mesh.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the fields are named as the methods of a mesh")]
pub struct MeshSummary {
    pub topology: Topology,
    pub origin: DVec3,
    pub bounds: Bounds,
    pub element_count: u32,
    pub face_count: u32,
    /// The side of the mesh's point impostor.
    pub impostor_side: f32,
    /// The colour of that impostor.
    pub impostor_color: [f32; 4],
}

/// The place of a mesh in a file.
#[derive(Debug)]
pub struct StoredMesh {
    /// As [`Packed::digest`].
    pub digest: Digest,
    /// What is known without reading.
    pub summary: MeshSummary,
    /// The mesh itself.
    pub bytes: StoredBytes,
    /// Its coarse levels of detail, if the file has any.
    pub levels: Option<StoredBytes>,
    /// The exact geometry that the mesh names.
    pub exact: Option<ExactHandle>,
}

pub(super) struct LazyMesh {
    /// The mesh has this stamp each time that it is read, so that caches stay valid.
    stamp: Stamp,
    pub(super) stored: StoredMesh,
    cache: Arc<AssetCache>,
    pub(super) mesh: OnDemand<Mesh>,
    pub(super) levels: OnDemand<CoarseLevels>,
    pinned: OnceLock<Arc<Mesh>>,
    impostor: OnceLock<Arc<Mesh>>,
}

impl MeshHandle {
    /// A mesh that stays in its file for now.
    pub fn stored(stored: StoredMesh, cache: Arc<AssetCache>) -> Self {
        Self(Location::Stored(Arc::new(LazyMesh {
            stamp: Stamp::fresh(),
            stored,
            cache,
            mesh: OnDemand::default(),
            levels: OnDemand::default(),
            pinned: OnceLock::new(),
            impostor: OnceLock::new(),
        })))
    }

    /// The mesh, which is read if need be. It may be evicted once the result is dropped.
    #[inline]
    pub fn load(&self) -> Result<Cow<'_, Arc<Mesh>>, AssetError> {
        match &self.0 {
            Location::InMemory(mesh) => Ok(Cow::Borrowed(mesh)),
            Location::Stored(lazy) => lazy.load().map(Cow::Owned),
        }
    }

    /// The mesh, which is read if need be and then stays in memory for as long as any clone of the handle.
    pub fn pin(&self) -> Result<&Arc<Mesh>, AssetError> {
        match &self.0 {
            Location::InMemory(mesh) => Ok(mesh),
            Location::Stored(lazy) => lazy.load().map(|mesh| lazy.pinned.get_or_init(|| mesh)),
        }
    }

    /// The mesh, if that needs no reading.
    pub fn in_memory(&self) -> Option<Arc<Mesh>> {
        match &self.0 {
            Location::InMemory(mesh) => Some(Arc::clone(mesh)),
            Location::Stored(lazy) => lazy.mesh.get(),
        }
    }

    /// Why the last attempt to read the mesh failed.
    pub fn failure(&self) -> Option<AssetError> {
        self.lazy()?.mesh.failure()
    }

    /// As [`Mesh::stamp`].
    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.either(Mesh::stamp, |lazy| lazy.stamp)
    }

    /// As [`Packed::digest`].
    pub fn digest(&self) -> Digest {
        self.either(Mesh::digest, |lazy| lazy.stored.digest)
    }

    /// As [`Packed::weight`].
    pub fn weight(&self) -> usize {
        self.either(Mesh::weight, |lazy| lazy.stored.bytes.unpacked_length as usize)
    }

    /// As [`Mesh::topology`].
    #[inline]
    pub fn topology(&self) -> Topology {
        self.either(Mesh::topology, |lazy| lazy.stored.summary.topology)
    }

    /// As [`Mesh::origin`].
    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.either(Mesh::origin, |lazy| lazy.stored.summary.origin)
    }

    /// As [`Mesh::bounds`].
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.either(Mesh::bounds, |lazy| lazy.stored.summary.bounds)
    }

    /// As [`Mesh::element_count`].
    #[inline]
    pub fn element_count(&self) -> usize {
        self.either(Mesh::element_count, |lazy| lazy.stored.summary.element_count as usize)
    }

    /// As [`Mesh::triangle_count`].
    #[inline]
    pub fn triangle_count(&self) -> usize {
        if self.topology() == Topology::Triangles { self.element_count() } else { 0 }
    }

    /// The number of [listed faces](Mesh::listed_faces).
    pub fn face_count(&self) -> usize {
        self.either(|mesh| mesh.faces.len(), |lazy| lazy.stored.summary.face_count as usize)
    }

    /// As [`Mesh::exact`].
    pub fn exact(&self) -> Option<ExactHandle> {
        self.either(|mesh| mesh.exact.clone().map(Into::into), |lazy| lazy.stored.exact.clone())
    }

    /// The mesh's point impostor.
    pub fn impostor(&self) -> Impostor {
        self.either(|mesh| mesh.impostor().0, |lazy| lazy.stored.summary.impostor())
    }

    /// A mesh that holds only the [`impostor`](Self::impostor).
    pub fn impostor_mesh(&self) -> &Arc<Mesh> {
        match &self.0 {
            Location::InMemory(mesh) => &mesh.impostor().1,
            Location::Stored(lazy) => {
                lazy.impostor.get_or_init(|| impostor_mesh(self.origin(), &[self.impostor()]))
            }
        }
    }

    /// What a file's index says of the mesh.
    pub fn summary(&self) -> MeshSummary {
        self.either(MeshSummary::of, |lazy| lazy.stored.summary)
    }

    /// As [`Packed::stored`].
    pub fn stored_bytes(&self) -> &StoredBytes {
        match &self.0 {
            Location::InMemory(mesh) => mesh.stored(),
            Location::Stored(lazy) => &lazy.stored.bytes,
        }
    }

    /// The compressed coarse levels of detail, unless the mesh is too small to have any. Without `may_simplify`, only a
    /// mesh from a file has them.
    pub fn stored_levels(&self, may_simplify: bool) -> Option<StoredBytes> {
        match &self.0 {
            Location::InMemory(mesh) => mesh.stored_levels(may_simplify),
            // A recovered document's meshes come from a file that has no levels.
            Location::Stored(lazy) => lazy.stored.levels.clone().or_else(|| {
                let is_wanted = may_simplify && Mesh::is_worth_simplifying(self.triangle_count());
                is_wanted.then(|| lazy.load().ok()?.stored_levels(true))?
            }),
        }
    }

    fn lazy(&self) -> Option<&LazyMesh> {
        if let Location::Stored(lazy) = &self.0 { Some(lazy) } else { None }
    }

    #[inline]
    fn either<T>(&self, of_mesh: impl FnOnce(&Mesh) -> T, of_lazy: impl FnOnce(&LazyMesh) -> T) -> T {
        match &self.0 {
            Location::InMemory(mesh) => of_mesh(mesh),
            Location::Stored(lazy) => of_lazy(lazy),
        }
    }
}

impl LazyMesh {
    #[inline]
    pub(super) fn load(&self) -> Result<Arc<Mesh>, AssetError> {
        self.mesh.get_or_read(&self.cache, || {
            let StoredMesh { digest, summary, bytes, exact, .. } = &self.stored;
            let exact = exact.as_ref().map(ExactHandle::load).transpose()?;
            let find_exact = |named| exact.clone().filter(|exact| exact.digest() == named);
            let mut mesh = Mesh::from_chunks(&bytes.unpack(Some(*digest))?, find_exact)?;
            if !summary.describes(&mesh) || mesh.exact.is_some() != exact.is_some() {
                return Err(AssetError::Invalid("the index does not agree with it".into()));
            }
            let new = Arc::get_mut(&mut mesh).expect("it was just made");
            new.stamp = self.stamp;
            new.digest = (*digest).into();
            let bytes = (size_of::<Mesh>() + mesh.weight()) * (1 + DERIVED_BYTES_FACTOR);
            Ok((mesh, bytes))
        })
    }

    /// `None` if the file has no levels for the mesh. Damaged levels count as none, since the mesh can replace them.
    pub(super) fn load_levels(&self) -> Option<Arc<CoarseLevels>> {
        let bytes = self.stored.levels.as_ref()?;
        let read = || {
            let levels = CoarseLevels::unpack(&bytes.unpack(None)?, self.stored.summary.origin)?;
            let bytes = levels.weight();
            Ok((Arc::new(levels), bytes))
        };
        self.levels.get_or_read(&self.cache, read).ok()
    }
}

impl MeshSummary {
    fn of(mesh: &Mesh) -> Self {
        let Impostor { side, color, .. } = Impostor::of(mesh);
        Self {
            topology: mesh.topology,
            origin: mesh.origin,
            bounds: mesh.bounds,
            element_count: mesh.element_count() as u32,
            face_count: mesh.faces.len() as u32,
            impostor_side: side.min(f32::MAX.into()) as f32,
            impostor_color: color.into(),
        }
    }

    /// The sphere's radius may differ by rounding, if another program wrote the file.
    fn describes(&self, mesh: &Mesh) -> bool {
        (self.topology, self.origin, self.bounds.aabb()) == (mesh.topology, mesh.origin, mesh.bounds.aabb())
            && (self.element_count as usize, self.face_count as usize)
                == (mesh.element_count(), mesh.faces.len())
            && self.bounds.sphere().radius >= mesh.bounds.sphere().radius * (1.0 - 1e-12)
    }

    fn impostor(&self) -> Impostor {
        let position = self.bounds.sphere().center;
        Impostor {
            position,
            side: self.impostor_side.into(),
            is_marked: true,
            color: self.impostor_color.into(),
        }
    }
}

impl From<Arc<Mesh>> for MeshHandle {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self(Location::InMemory(mesh))
    }
}

impl PartialEq for MeshHandle {
    fn eq(&self, other: &Self) -> bool {
        self.stamp() == other.stamp()
            || (self.bounds().aabb() == other.bounds().aabb() && self.digest() == other.digest())
    }
}

impl fmt::Debug for MeshHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("stamp", &self.stamp())
            .field("topology", &self.topology())
            .field("elements", &self.element_count())
            .finish_non_exhaustive()
    }
}
