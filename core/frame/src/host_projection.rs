use pleach_geometry::glam::{DMat2, DMat4, DVec2};

/// The projection with which a host draws its own 3D objects, so that they can share depth with the model.
///
/// The matrix starts from a right-handed view space that has the eye and the direction of the view's
/// [camera](pleach_geometry::Camera::world_to_view), and the scene's unit. Only its depth counts, which may be reversed
/// and may have no far plane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HostProjection(DMat2);

impl HostProjection {
    /// A projection whose clip space has depths from 0 to 1, as in Vulkan, wgpu, and OpenGL with clip control.
    pub fn zero_to_one(matrix: DMat4) -> Self {
        Self(depth_part(&matrix))
    }

    /// A projection whose clip space has depths from −1 to 1, as in plain OpenGL.
    pub fn minus_one_to_one(matrix: DMat4) -> Self {
        Self(DMat2::from_cols(DVec2::new(0.5, 0.0), DVec2::new(0.5, 1.0)) * depth_part(&matrix))
    }

    /// From z in view space to the value in the depth buffer, both with a w.
    pub(crate) fn depth(&self) -> DMat2 {
        self.0
    }
}

pub(crate) fn depth_part(matrix: &DMat4) -> DMat2 {
    DMat2::from_cols_array(&[matrix.z_axis.z, matrix.z_axis.w, matrix.w_axis.z, matrix.w_axis.w])
}
