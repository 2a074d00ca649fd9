//! Shares depth with a host. The host's depth is copied into the render target before the scene is drawn, so that every
//! fragment is tested against it, the translucent ones too. The scene's depth is copied back before overlays clear it.

use bytemuck::{Pod, Zeroable};
use pleach_geometry::glam::{DMat2, DVec2, Vec2};

use super::state::DepthTest;
use crate::error::RenderError;
use crate::frame::{Frame, Rect};
use crate::host_projection::{HostProjection, depth_part};

/// The size of a depth copy's uniform block.
pub const DEPTH_UNIFORM_BYTES: usize = size_of::<DepthUniforms>();

/// A copy of depth from one projection to another. Texels that hold the source's far value are left out.
#[derive(Debug, Clone, Copy)]
pub struct DepthCopy {
    /// Whether the host's buffer is written. Otherwise it is read.
    pub is_to_host: bool,
    /// The test against the destination.
    pub depth_test: DepthTest,
    scale_and_offset: Vec2,
    far: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct SharedDepth {
    /// The number of passes, from the first, that lie in the scene.
    passes: usize,
    from_host: DepthCopy,
    to_host: DepthCopy,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DepthUniforms {
    origin: Vec2,
    extent: Vec2,
    scale_and_offset: Vec2,
    far: f32,
    padding: f32,
}

impl DepthCopy {
    /// The uniform block, for this area of the source.
    pub fn uniforms(&self, source: Rect) -> [u8; DEPTH_UNIFORM_BYTES] {
        let Self { scale_and_offset, far, .. } = *self;
        let [origin, extent] = [source.origin, source.size].map(|pair| pair.as_vec2());
        bytemuck::cast(DepthUniforms { origin, extent, scale_and_offset, far, padding: 0.0 })
    }
}

impl SharedDepth {
    pub(super) fn new(frame: &Frame, host: &HostProjection) -> Result<Self, RenderError> {
        let invalid = |cause: &str| Err(RenderError::InvalidFrame(cause.into()));
        let passes = frame.passes.iter().take_while(|pass| pass.view_unit.is_some()).count();
        if frame.passes[passes..].iter().any(|pass| pass.view_unit.is_some()) {
            return invalid("only the frame of a single view can share depth with a host");
        }
        let (host_depth, is_reversed) = (host.depth(), host.depth().determinant() > 0.0);
        let own_depth = frame.passes.first().and_then(|pass| {
            Some(depth_part(&pass.projection) * DMat2::from_diagonal(DVec2::new(1.0, pass.view_unit?)))
        });
        let own_depth = own_depth.unwrap_or(host_depth);
        if !host_depth.determinant().is_normal() {
            return invalid("the host's projection is not finite, or has no depth");
        }
        if host_depth.x_axis.y > 0.0 || (host_depth.x_axis.y == 0.0) != (own_depth.x_axis.y == 0.0) {
            return invalid(
                "the host's projection must look along −z, and be in perspective exactly if the camera is",
            );
        }
        let copy = |from: DMat2, to: DMat2, is_to_host, depth_test, far| {
            // Between projections of one kind, depth changes by a scale and an offset.
            let map = to * from.inverse();
            DepthCopy { is_to_host, depth_test, scale_and_offset: (map.row(0) / map.y_axis.y).as_vec2(), far }
        };
        let (host_test, host_far) =
            if is_reversed { (DepthTest::GreaterOrEqual, 0.0) } else { (DepthTest::Less, 1.0) };
        Ok(Self {
            passes,
            from_host: copy(host_depth, own_depth, false, DepthTest::Always, host_far),
            to_host: copy(own_depth, host_depth, true, host_test, 0.0),
        })
    }

    pub(super) fn copies_before(self, pass: usize) -> impl Iterator<Item = DepthCopy> {
        (pass == 0).then_some(self.from_host).into_iter().chain((pass == self.passes).then_some(self.to_host))
    }
}
