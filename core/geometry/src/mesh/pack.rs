//! Serialises a mesh as `docs/file-format.md` specifies.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::{Edge, Face, Mesh, MeshBuilder, Topology, Vertex};
use crate::error::{GeometryError, require};
use crate::exact::ExactGeometry;
use crate::material::Color;
use crate::packed::{ArrayKind, Digest, Packed, StoredBytes, Unpacker, decode_enum};

const NORMALS: u32 = 1;
const COLORS: u32 = 2;
const UVS: u32 = 4;
const EDGES: u32 = 8;
const VERTICES: u32 = 16;
const EXACT: u32 = 32;

impl Packed for Mesh {
    fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        let flags = self.normals().map_or(0, |_| NORMALS)
            | self.colors().map_or(0, |_| COLORS)
            | self.uvs().map_or(0, |_| UVS)
            | self.edges.first().map_or(0, |_| EDGES)
            | self.vertices.first().map_or(0, |_| VERTICES)
            | self.exact().map_or(0, |_| EXACT);
        let counts = [self.offsets.len(), self.indices.len(), self.faces.len()].map(|count| count as u32);
        let colors: Vec<_> = self.colors.iter().flatten().map(|color| color.to_array()).collect();
        let faces = self
            .faces
            .iter()
            .flat_map(|face| id_and_words(face.id, [face.triangles.start, face.triangles.end]));
        let edges = self.edges.iter().flat_map(|Edge { id, indices }| {
            id_and_words(*id, [indices.len() as u32]).chain(indices.iter().copied())
        });
        let vertices = self.vertices.iter().flat_map(|vertex| id_and_words(vertex.id, [vertex.index]));
        let count = |count: usize| (count > 0).then_some(count as u32);
        let subshapes: Vec<_> = faces
            .chain(count(self.edges.len()))
            .chain(edges)
            .chain(count(self.vertices.len()))
            .chain(vertices)
            .collect();
        vec![
            pod_collect_to_vec(&[self.topology as u32, flags]).into(),
            pod_collect_to_vec(&counts).into(),
            bytemuck::bytes_of(&self.origin).into(),
            cast_slice(&self.offsets).into(),
            cast_slice(&self.indices).into(),
            cast_slice(self.normals().unwrap_or_default()).into(),
            pod_collect_to_vec(&colors).into(),
            cast_slice(self.uvs().unwrap_or_default()).into(),
            pod_collect_to_vec(&subshapes).into(),
            self.exact().map_or(Vec::new(), |exact| exact.digest().0.to_vec()).into(),
        ]
    }

    fn chunk_kinds(&self) -> &'static [ArrayKind] {
        use ArrayKind::{Bytes, Floats2, Floats3, Floats4, Words};
        &[Bytes, Bytes, Bytes, Floats3, Words, Floats3, Floats4, Floats2, Words]
    }

    fn known_storage(&self) -> &OnceLock<Box<StoredBytes>> {
        &self.storage
    }

    fn known_digest(&self) -> &OnceLock<Digest> {
        &self.digest
    }

    fn weight(&self) -> usize {
        size_of_val(self.offsets())
            + size_of_val(self.indices())
            + self.normals().map_or(0, size_of_val)
            + self.colors().map_or(0, size_of_val)
            + self.uvs().map_or(0, size_of_val)
            + size_of_val(self.listed_faces())
            + self.edges.iter().map(|edge| size_of::<Edge>() + size_of_val(&*edge.indices)).sum::<usize>()
            + size_of_val(self.listed_vertices())
    }
}

impl Mesh {
    /// Deserialises and validates the concatenated [`chunks`](Packed::chunks). They name any exact geometry by its
    /// digest, which `find_exact` looks up.
    #[doc(hidden)]
    pub fn from_chunks(
        bytes: &[u8],
        find_exact: impl FnOnce(Digest) -> Option<Arc<ExactGeometry>>,
    ) -> Result<Arc<Self>, GeometryError> {
        let mut unpacker = Unpacker(bytes);
        let [topology, flags, vertices, indices, faces] = unpacker.read::<[u32; 5]>()?;
        let topologies = [Topology::Triangles, Topology::Lines, Topology::Points];
        let topology = decode_enum(topology, &topologies, "a mesh's topology")?;
        require(flags <= NORMALS | COLORS | UVS | EDGES | VERTICES | EXACT, "a mesh's arrays", "known ones")?;
        let builder = MeshBuilder::from_offsets(topology, unpacker.read()?, unpacker.read_array(vertices)?)
            .indices(unpacker.read_array(indices)?);

        let has = |array: u32| flags & array != 0;
        let normals = has(NORMALS).then(|| unpacker.read_array(vertices)).transpose()?;
        let colors = has(COLORS).then(|| unpacker.read_array::<[f32; 4]>(vertices)).transpose()?;
        let colors = colors.map(|all| all.into_iter().map(|[r, g, b, a]| Color { r, g, b, a }).collect());
        let uvs = has(UVS).then(|| unpacker.read_array(vertices)).transpose()?;
        let face = |unpacker: &mut Unpacker<'_>| {
            Ok(Face { id: unpacker.read()?, triangles: unpacker.read()?..unpacker.read()? })
        };
        let faces = (0..faces).map(|_| face(&mut unpacker)).collect::<Result<_, _>>()?;
        let edges = read_list(&mut unpacker, has(EDGES), |unpacker| {
            let id = unpacker.read()?;
            let count = unpacker.read()?;
            Ok(Edge { id, indices: unpacker.read_array(count)? })
        })?;
        let vertices = read_list(&mut unpacker, has(VERTICES), |unpacker| {
            Ok(Vertex { id: unpacker.read()?, index: unpacker.read()? })
        })?;
        let exact = has(EXACT).then(|| unpacker.read().map(Digest)).transpose()?.and_then(find_exact);
        require(has(EXACT) == exact.is_some(), "the exact geometry that a mesh names", "present")?;
        require(unpacker.0.is_empty(), "the length of a mesh", "that of its arrays")?;
        builder
            .attributes(normals, colors, uvs)
            .faces(faces)
            .edges(edges)
            .vertices(vertices)
            .exact(exact)
            .build()
    }
}

fn id_and_words<const N: usize>(id: u64, rest: [u32; N]) -> impl Iterator<Item = u32> {
    [id as u32, (id >> 32) as u32].into_iter().chain(rest)
}

/// An empty list is omitted, so that a mesh has only one serialised form.
fn read_list<T>(
    unpacker: &mut Unpacker<'_>,
    is_present: bool,
    item: impl Fn(&mut Unpacker<'_>) -> Result<T, GeometryError>,
) -> Result<Vec<T>, GeometryError> {
    let count: u32 = if is_present { unpacker.read()? } else { 0 };
    require(is_present == (count > 0), "a mesh's list of edges or vertices", "absent if it is empty")?;
    (0..count).map(|_| item(unpacker)).collect()
}
