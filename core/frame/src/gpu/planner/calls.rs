//! Lists the calls of a pass, and chooses the program and the state of each.

use std::sync::Arc;

use pleach_geometry::Texture;
use pleach_geometry::glam::{DAffine3, Vec4};

use crate::draw::Draw;
use crate::draws::{DrawItem, Draws, PlacedBundle};
use crate::frame::{Blending, DepthPolicy, Pass};
use crate::gpu::memory::{Geometry, Indices, Piece, Primitive};
use crate::gpu::merge::MergeCache;
use crate::gpu::plan::{DrawCall, Output};
use crate::gpu::program::{Attachments, Program, ProgramKind};
use crate::gpu::state::DrawState;

/// The number of lights that the shaders' `vertex_lighting` reads.
const MAX_VERTEX_LIGHTS: usize = 3;

/// One call, before its data has a place on the device.
pub(super) struct Call<'a> {
    pub(super) geometry: Geometry<'a>,
    pub(super) piece: Piece,
    pub(super) state: DrawState,
    /// White for a merged call, which has its colours in its records.
    pub(super) color: Vec4,
    pub(super) to_view: DAffine3,
    /// The ID of the geometry's first instance.
    pub(super) first_id: u32,
}

/// Lists the calls of a frame's passes.
pub(super) struct CallLister<'a> {
    pub(super) merges: &'a MergeCache,
    pub(super) output: Output,
    /// A larger draw is split.
    pub(super) max_indices: u32,
    pub(super) next_id: u32,
}

impl<'a> CallLister<'a> {
    /// Visits the calls of some draws in order, until `visit` fails.
    pub(super) fn visit<E>(
        &mut self,
        draws: &'a Draws,
        mut visit: impl FnMut(Call<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        draws.items().try_for_each(|item| match item {
            DrawItem::Single(draw) => self.visit_draw(draw, draw.to_view, &mut visit),
            // IDs follow the order of the draws.
            DrawItem::Bundle(PlacedBundle { bundle, to_view }) if self.output == Output::IdBuffer => bundle
                .draws()
                .iter()
                .try_for_each(|draw| self.visit_draw(draw, *to_view * draw.to_view, &mut visit)),
            DrawItem::Bundle(placed) => self.visit_merges(placed, &mut visit),
        })
    }

    fn visit_merges<E>(
        &self,
        placed: &'a PlacedBundle,
        visit: &mut impl FnMut(Call<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merges.of(&placed.bundle).iter().try_for_each(|merge| {
            let geometry = merge.geometry(&placed.bundle);
            let whole = Call {
                geometry,
                piece: Piece { instances: 0..merge.instances as u32, elements: 0..merge.elements as u32 },
                state: merge.state,
                color: if matches!(geometry, Geometry::Single(_)) { merge.members[0].1 } else { Vec4::ONE },
                to_view: placed.to_view * merge.to_view,
                first_id: 0,
            };
            if matches!(geometry, Geometry::Mixed(..)) { visit(whole) } else { self.split(&whole, visit) }
        })
    }

    fn visit_draw<E>(
        &mut self,
        draw: &'a Draw,
        to_view: DAffine3,
        visit: &mut impl FnMut(Call<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut state, color) = DrawState::of(draw);
        state.is_antialiased &= self.output == Output::Color;
        let instances = draw.slots.len() as u32;
        let first_id = self.next_id;
        self.next_id = first_id.wrapping_add(instances);
        let piece = Piece { instances: 0..instances, elements: 0..0 };
        self.split(&Call { geometry: Geometry::Single(draw), piece, state, color, to_view, first_id }, visit)
    }

    /// Visits the pieces of all instances of one mesh.
    fn split<E>(&self, whole: &Call<'a>, visit: &mut impl FnMut(Call<'a>) -> Result<(), E>) -> Result<(), E> {
        let elements = whole.geometry.first().mesh.element_count() as u32;
        Piece::split(whole.state.format, whole.piece.instances.end, elements, self.max_indices)
            .try_for_each(|piece| visit(Call { piece, ..*whole }))
    }
}

impl<'a> Call<'a> {
    /// Summed over the instances.
    pub(super) fn element_count(&self) -> u64 {
        let copies =
            if matches!(self.geometry, Geometry::Mixed(..)) { 1 } else { self.piece.instances.len() };
        self.piece.elements.len() as u64 * copies as u64
    }

    /// The draw's own texture, or `white` where only the textured program has a test that the call needs.
    pub(super) fn texture(
        &self,
        pass: &Pass,
        attachments: Attachments,
        white: &'a Arc<Texture>,
    ) -> Option<&'a Arc<Texture>> {
        let DrawState { format, texture, cutoff, clipped, .. } = self.state;
        let needs_texture = attachments != Attachments::Color
            || cutoff.is_some()
            || (clipped && !pass.clip_planes.is_empty());
        match texture {
            Some(_) => self.geometry.first().texture(),
            None => (format.primitive == Primitive::Triangles && needs_texture).then_some(white),
        }
    }

    /// `prefers_speed` allows Gouraud shading.
    pub(super) fn planned(
        &self,
        pass: &Pass,
        attachments: Attachments,
        prefers_speed: bool,
        texture: Option<&Arc<Texture>>,
        indices: Indices,
        uniform_offset: u32,
    ) -> DrawCall {
        let state = &self.state;
        let may_light_vertices = prefers_speed
            && pass.lighting.lamps.is_empty()
            && pass.lighting.lights.len() <= MAX_VERTEX_LIGHTS;
        let blend = attachments != Attachments::IdBuffer
            && (state.is_translucent
                || !state.occludes
                || attachments == Attachments::Mask
                || pass.opacity < 1.0
                || pass.blending == Blending::Weighted);
        DrawCall {
            program: Program {
                kind: ProgramKind::of(state, texture.is_some(), may_light_vertices),
                attachments,
                is_merged: !matches!(self.geometry, Geometry::Single(_)),
                is_wide: state.format.is_wide,
            },
            indices,
            texture: texture.map(|texture| texture.stamp()),
            uniform_offset,
            blend,
            write_depth: !blend && matches!(pass.depth, DepthPolicy::Test | DepthPolicy::ClearFirst),
            cull: state.format.primitive == Primitive::Triangles && !state.is_two_sided,
            clockwise: state.mirrored,
            flush_after: false,
        }
    }
}
