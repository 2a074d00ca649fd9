//! Puts the geometry of a call into the arenas, and says where the call finds it.
//!
//! Each instance has a *record*: the three rows of its transform. In a merged call a fourth texel follows, with its colour
//! and the address of its mesh. An index of a mixed call has the number of its record in the upper half, so the shaders
//! need neither a base instance nor a draw index.

use std::ops::Range;
use std::sync::Arc;

use pleach_geometry::glam::Vec4;
use pleach_geometry::{Mesh, Stamp};

use super::cache::{Key, MemoryFull, ResourceCache};
use super::vertices::{Texel, VertexFormat, join, pack_color};
use crate::draw::Draw;
use crate::draws::Bundle;

/// The size of an indirect command: the count of indices, that of instances, the first index, the base vertex and the
/// first instance, which is 0.
pub const INDIRECT_COMMAND_BYTES: u32 = 20;

const MIXED_VERTEX_BITS: u32 = 16;
pub(in crate::gpu) const MAX_MIXED_VERTICES: usize = (1 << MIXED_VERTEX_BITS) - 1;
/// Some devices take only indices of 24 bits.
pub(in crate::gpu) const MAX_MIXED_SLOTS: usize = 1 << (24 - MIXED_VERTEX_BITS);
const MIN_PATTERN_ELEMENTS: u32 = 1 << 8;
const MAX_PATTERN_ELEMENTS: u32 = 1 << 16;

/// What a call draws from the index arena.
#[derive(Debug, Clone, Copy)]
pub enum Indices {
    /// A range of indices, for each of some instances.
    Direct {
        /// The first index.
        first: u32,
        /// The number of indices.
        count: u32,
        /// The number of instances, which are counted from 0.
        instances: u32,
    },
    /// Consecutive indirect commands.
    Indirect {
        /// The offset in bytes of the first command.
        offset: u32,
        /// The number of commands.
        count: u32,
    },
}

/// Where the shaders find the data of a call.
#[derive(Debug, Clone, Copy)]
pub(in crate::gpu) struct Addresses {
    pub(in crate::gpu) first_record: u32,
    /// In a merged call, this is added to the address in each record.
    pub(in crate::gpu) first_vertex: u32,
    /// The bits of an index that name a vertex.
    pub(in crate::gpu) vertex_bits: u32,
}

/// A draw of a bundle, by its index, with its colour.
#[derive(Debug, Clone, Copy)]
pub(in crate::gpu) struct Member(pub(in crate::gpu) u32, pub(in crate::gpu) Vec4);

/// The meshes and instances that are drawn with one state.
#[derive(Clone, Copy)]
pub(in crate::gpu) enum Geometry<'a> {
    Single(&'a Draw),
    /// Merged draws of one mesh. The stamp is that of the merge.
    Alike(&'a Arc<Bundle>, Stamp, &'a [Member]),
    /// Merged draws of small meshes, with equal meshes side by side.
    Mixed(&'a Arc<Bundle>, Stamp, &'a [Member]),
}

/// The part of a [`Geometry`] that one call draws. Mixed geometry is always drawn whole, and its elements are those of
/// all instances together.
#[derive(Debug, Clone)]
pub(in crate::gpu) struct Piece {
    pub(in crate::gpu) instances: Range<u32>,
    pub(in crate::gpu) elements: Range<u32>,
}

impl Piece {
    /// Splits instances of a mesh into pieces of at most `max_indices`.
    pub(in crate::gpu) fn split(
        format: VertexFormat,
        instances: u32,
        elements: u32,
        max_indices: u32,
    ) -> impl Iterator<Item = Self> {
        let mut max_elements = (max_indices / format.primitive.indices_per_element()).max(1);
        let max_instances = (max_elements / elements.max(1)).max(1);
        if format.primitive.pattern().is_some() {
            max_elements = max_elements.min(MAX_PATTERN_ELEMENTS);
        }
        let ranges = |count: u32, step: u32| {
            (0..count).step_by(step as usize).map(move |start| start..start.saturating_add(step).min(count))
        };
        ranges(instances, max_instances).flat_map(move |instances| {
            ranges(elements, max_elements)
                .map(move |elements| Self { instances: instances.clone(), elements })
        })
    }
}

impl<'a> Geometry<'a> {
    /// The draw, or the first of them.
    pub(in crate::gpu) fn first(self) -> &'a Draw {
        match self {
            Self::Single(draw) => draw,
            Self::Alike(bundle, _, members) | Self::Mixed(bundle, _, members) => {
                &bundle.draws()[members[0].0 as usize]
            }
        }
    }
}

impl ResourceCache {
    /// Whether the device holds the bulk of the geometry.
    pub(in crate::gpu) fn holds(&mut self, geometry: Geometry<'_>) -> bool {
        let keys = match geometry {
            Geometry::Single(draw) => [Key::Vertices(draw.mesh.stamp()), Key::Block(draw.block.stamp())],
            Geometry::Alike(_, stamp, _) => {
                [Key::Vertices(geometry.first().mesh.stamp()), Key::Records(stamp)]
            }
            Geometry::Mixed(_, stamp, _) => [Key::Records(stamp), Key::Mixed(stamp)],
        };
        keys.into_iter().all(|key| self.find(key).is_some())
    }

    /// Uploads what the device lacks of the geometry.
    pub(in crate::gpu) fn locate(
        &mut self,
        geometry: Geometry<'_>,
        format: VertexFormat,
        Piece { instances, elements }: &Piece,
    ) -> Result<(Addresses, Indices), MemoryFull> {
        let (first_record, mut first_vertex) = match geometry {
            Geometry::Single(Draw { mesh, block, slots, .. }) => {
                let rows = |into: &mut Vec<Texel>| into.extend_from_slice(bytemuck::cast_slice(block.rows()));
                let start = self.texels(Key::Block(block.stamp()), block, Vec::new(), rows)?.start;
                (start + 3 * (slots.start + instances.start), self.vertices_of(mesh, format)?)
            }
            Geometry::Alike(bundle, stamp, members) => {
                (self.records(bundle, stamp, members, format)? + 4 * instances.start, 0)
            }
            Geometry::Mixed(bundle, stamp, members) => {
                let first_record = self.records(bundle, stamp, members, format)?;
                let addresses = Addresses { first_record, first_vertex: 0, vertex_bits: MIXED_VERTEX_BITS };
                let indices =
                    if self.has_multi_draw { Self::indirect_commands } else { Self::concatenated_indices };
                return Ok((addresses, indices(self, bundle, stamp, members, format)?));
            }
        };
        let per_element = format.primitive.indices_per_element();
        let (_, mut first) = self.indices_of(&geometry.first().mesh, format)?;
        match format.primitive.pattern() {
            Some(_) => first_vertex += elements.start * format.stride(),
            None => first += elements.start * per_element,
        }
        let indices = Indices::Direct {
            first,
            count: elements.len() as u32 * per_element,
            instances: instances.len() as u32,
        };
        Ok((Addresses { first_record, first_vertex, vertex_bits: 31 }, indices))
    }

    fn vertices_of(&mut self, mesh: &Arc<Mesh>, format: VertexFormat) -> Result<u32, MemoryFull> {
        Ok(self
            .texels(Key::Vertices(mesh.stamp()), mesh, Vec::new(), |into| format.write_texels(mesh, into))?
            .start)
    }

    fn indices_of(
        &mut self,
        mesh: &Arc<Mesh>,
        VertexFormat { primitive, .. }: VertexFormat,
    ) -> Result<(Key, u32), MemoryFull> {
        let elements = (mesh.element_count() as u32)
            .clamp(MIN_PATTERN_ELEMENTS, MAX_PATTERN_ELEMENTS)
            .next_power_of_two();
        let key =
            primitive.pattern().map_or(Key::Indices(mesh.stamp()), |_| Key::Pattern(primitive, elements));
        Ok((
            key,
            self.words(key, mesh, Vec::new(), |into| primitive.write_indices(mesh, elements, 0, into))?.start,
        ))
    }

    fn records(
        &mut self,
        bundle: &Arc<Bundle>,
        stamp: Stamp,
        members: &[Member],
        format: VertexFormat,
    ) -> Result<u32, MemoryFull> {
        if let Some(range) = self.find(Key::Records(stamp)) {
            return Ok(range.start);
        }
        let mut records = Vec::<Texel>::new();
        let mut needs = Vec::new();
        for (mesh, alike) in by_mesh(bundle, members) {
            let address = self.vertices_of(mesh, format)?;
            needs.push(Key::Vertices(mesh.stamp()));
            for &Member(index, color) in alike {
                let Draw { block, slots, .. } = &bundle.draws()[index as usize];
                for rows in &block.rows()[slots.start as usize..slots.end as usize] {
                    records.extend(rows.map(|row| row.map(f32::to_bits)));
                    records.push(join(pack_color(color), [address, 0]));
                }
            }
        }
        Ok(self.texels(Key::Records(stamp), bundle, needs, |into| into.append(&mut records))?.start)
    }

    fn concatenated_indices(
        &mut self,
        bundle: &Arc<Bundle>,
        stamp: Stamp,
        members: &[Member],
        format: VertexFormat,
    ) -> Result<Indices, MemoryFull> {
        let range = self.words(Key::Mixed(stamp), bundle, Vec::new(), |into| {
            let meshes = by_mesh(bundle, members)
                .flat_map(|(mesh, alike)| (0..slot_count(bundle, alike)).map(move |_| mesh));
            for (record, mesh) in (0..).zip(meshes) {
                format.primitive.write_indices(
                    mesh,
                    mesh.element_count() as u32,
                    record << MIXED_VERTEX_BITS,
                    into,
                );
            }
        })?;
        Ok(Indices::Direct { first: range.start, count: range.len() as u32, instances: 1 })
    }

    fn indirect_commands(
        &mut self,
        bundle: &Arc<Bundle>,
        stamp: Stamp,
        members: &[Member],
        format: VertexFormat,
    ) -> Result<Indices, MemoryFull> {
        let mut commands = Vec::new();
        let mut needs = Vec::new();
        if self.find(Key::Mixed(stamp)).is_none() {
            let mut record = 0;
            for (mesh, alike) in by_mesh(bundle, members) {
                let (key, first) = self.indices_of(mesh, format)?;
                let count = mesh.element_count() as u32 * format.primitive.indices_per_element();
                commands.extend([count, slot_count(bundle, alike), first, record << MIXED_VERTEX_BITS, 0]);
                needs.push(key);
                record += slot_count(bundle, alike);
            }
        }
        let range = self.words(Key::Mixed(stamp), bundle, needs, |into| into.append(&mut commands))?;
        Ok(Indices::Indirect {
            offset: range.start * 4,
            count: range.len() as u32 * 4 / INDIRECT_COMMAND_BYTES,
        })
    }
}

/// The stretches of members that have the same mesh.
fn by_mesh<'a>(
    bundle: &'a Bundle,
    members: &'a [Member],
) -> impl Iterator<Item = (&'a Arc<Mesh>, &'a [Member])> {
    let mesh = |member: &Member| &bundle.draws()[member.0 as usize].mesh;
    members.chunk_by(move |a, b| Arc::ptr_eq(mesh(a), mesh(b))).map(move |alike| (mesh(&alike[0]), alike))
}

fn slot_count(bundle: &Bundle, members: &[Member]) -> u32 {
    members.iter().map(|member| bundle.draws()[member.0 as usize].slots.len() as u32).sum()
}
