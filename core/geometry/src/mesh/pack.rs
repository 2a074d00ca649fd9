use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bytemuck::{cast_slice, pod_collect_to_vec};

use super::{Face, Mesh, MeshBuilder, Topology};
use crate::error::require;
use crate::packed::{Unpacker, choose};
use crate::{Color, Digest, GeometryError, Packed};

const NORMALS: u32 = 1;
const COLORS: u32 = 2;
const UVS: u32 = 4;

impl Packed for Mesh {
    fn chunks(&self) -> Vec<Cow<'_, [u8]>> {
        let flags = self.normals().map_or(0, |_| NORMALS)
            | self.colors().map_or(0, |_| COLORS)
            | self.uvs().map_or(0, |_| UVS);
        let counts = [self.offsets.len(), self.indices.len(), self.faces.len()].map(|count| count as u32);
        let colors: Vec<_> = self.colors.iter().flatten().map(|color| color.to_array()).collect();
        let face =
            |Face { id, triangles }: &Face| [*id as u32, (id >> 32) as u32, triangles.start, triangles.end];
        vec![
            pod_collect_to_vec(&[self.topology as u32, flags]).into(),
            pod_collect_to_vec(&counts).into(),
            bytemuck::bytes_of(&self.origin).into(),
            cast_slice(&self.offsets).into(),
            cast_slice(&self.indices).into(),
            cast_slice(self.normals().unwrap_or_default()).into(),
            pod_collect_to_vec(&colors).into(),
            cast_slice(self.uvs().unwrap_or_default()).into(),
            pod_collect_to_vec(&self.faces.iter().map(face).collect::<Vec<_>>()).into(),
        ]
    }

    fn from_chunks(bytes: &[u8]) -> Result<Arc<Self>, GeometryError> {
        let mut unpacker = Unpacker(bytes);
        let [topology, flags, vertices, indices, faces] = unpacker.one::<[u32; 5]>()?;
        let topologies = [Topology::Triangles, Topology::Lines, Topology::Points];
        let topology = choose(topology, &topologies, "a mesh's topology")?;
        require(flags <= NORMALS | COLORS | UVS, "a mesh's arrays", "known ones")?;
        let builder = MeshBuilder::from_offsets(topology, unpacker.one()?, unpacker.many(vertices)?)
            .indices(unpacker.many(indices)?);

        let has = |array: u32| flags & array != 0;
        let normals = has(NORMALS).then(|| unpacker.many(vertices)).transpose()?;
        let colors = has(COLORS).then(|| unpacker.many::<[f32; 4]>(vertices)).transpose()?;
        let colors = colors.map(|all| all.into_iter().map(|[r, g, b, a]| Color { r, g, b, a }).collect());
        let uvs = has(UVS).then(|| unpacker.many(vertices)).transpose()?;
        let faces = unpacker.many::<[u32; 4]>(faces)?.into_iter().map(|[low, high, start, end]| Face {
            id: u64::from(high) << 32 | u64::from(low),
            triangles: start..end,
        });
        require(unpacker.0.is_empty(), "the length of a mesh", "that of its arrays")?;
        builder.attributes(normals, colors, uvs).faces(faces.collect()).build()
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
            + size_of_val(self.faces())
    }
}
