//! Describes the vertex and instance attributes to the API.

use ash::vk;
use pleach_frame::gpu::{AttributeFormat, INSTANCE_LAYOUT, VERTEX_LAYOUT};

pub(crate) const MESH_BUFFER: u32 = 0;
pub(crate) const BLOCK_BUFFER: u32 = 1;

/// The default has no attributes.
#[derive(Default)]
pub(crate) struct VertexInput {
    pub(crate) buffers: Vec<vk::VertexInputBindingDescription>,
    pub(crate) attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    pub(crate) fn for_meshes() -> Self {
        let mut buffers = Vec::new();
        let mut attributes = Vec::new();
        for (binding, layout, input_rate) in [
            (MESH_BUFFER, VERTEX_LAYOUT, vk::VertexInputRate::VERTEX),
            (BLOCK_BUFFER, INSTANCE_LAYOUT, vk::VertexInputRate::INSTANCE),
        ] {
            buffers.push(vk::VertexInputBindingDescription { binding, stride: layout.stride, input_rate });
            attributes.extend(layout.attributes.iter().map(|attribute| {
                vk::VertexInputAttributeDescription {
                    location: attribute.location,
                    binding,
                    format: match attribute.format {
                        AttributeFormat::Float2 => vk::Format::R32G32_SFLOAT,
                        AttributeFormat::Float3 => vk::Format::R32G32B32_SFLOAT,
                        AttributeFormat::Float4 => vk::Format::R32G32B32A32_SFLOAT,
                        AttributeFormat::Unorm16x4 => vk::Format::R16G16B16A16_UNORM,
                    },
                    offset: attribute.offset,
                }
            }));
        }
        Self { buffers, attributes }
    }
}
