#[path = "../../../../examples/vulkan_host/host.rs"]
mod host;

use std::ffi::c_void;

use host::{Attachment, DEPTH_FORMAT, Host, LAYOUT};
use pleach::ash::ext::{debug_utils, validation_features};
use pleach::ash::{self, vk};
use pleach::frame::Rect;
use pleach::glam::DMat4;
use pleach::{
    Frame, HostImage, HostProjection, RenderError, Renderer, RendererOptions, ValidationLog, VulkanRenderer,
};

use super::depth::{DepthHost, assert_shares_depth, floats};
use super::{BAR, BLUE, INNER, ORIGIN, SIZE, YELLOW, assert_composed, frame};

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the address of the log.
    unsafe { (*log.cast::<ValidationLog>()).push(format!("{:?}", (*data).message_as_c_str())) };
    vk::FALSE
}

/// Runs a test on an instance with the host's own validation, which also reports what is left over at the end.
fn validated(test: impl FnOnce(&ash::Instance)) {
    let log = ValidationLog::default();
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [debug_utils::NAME.as_ptr(), validation_features::NAME.as_ptr()];
    let mut features = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_layer_names(&layers);
    let listening = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(
            vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
        )
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(receive))
        .user_data((&raw const log).cast_mut().cast());
    // SAFETY: the log outlives the messenger, and the test leaves nothing on the instance.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance = entry
            .create_instance(&info.enabled_extension_names(&extensions).push_next(&mut features), None)
            .unwrap();
        let debug = debug_utils::Instance::new(&entry, &instance);
        let messenger = debug.create_debug_utils_messenger(&listening, None).unwrap();
        test(&instance);
        debug.destroy_debug_utils_messenger(messenger, None);
        instance.destroy_instance(None);
    }
    assert_eq!(log.take(), [""; 0]);
}

#[test]
fn it_draws_between_the_submissions_of_a_host_in_any_format() {
    let frame = frame();
    let options = RendererOptions::default();
    let alone = VulkanRenderer::headless(&options).unwrap().render(&frame).unwrap();
    for format in [vk::Format::R8G8B8A8_UNORM, vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_UNORM] {
        // SAFETY: the host outlives the renderer, and its image has this layout throughout.
        validated(|instance| unsafe {
            let host = Host::new(instance, SIZE.into(), format).unwrap();
            let Host { physical_device, ref device, queue_family, queue, .. } = host;
            let mut renderer =
                VulkanRenderer::hosted(instance, physical_device, device, queue_family, queue, &options)
                    .unwrap();
            let image = HostImage::new(
                host.color.image,
                host.color.view,
                format,
                Rect { origin: ORIGIN, size: INNER },
            )
            .with_layouts(LAYOUT, LAYOUT);
            assert_eq!(renderer.show_in(&image), Err(RenderError::NothingDrawn));

            let semaphore = device.create_semaphore(&Default::default(), None).unwrap();
            for image in [image.with_semaphores(None, semaphore), image.with_semaphores(semaphore, None)] {
                host.fill([0, 0, SIZE.x, SIZE.y], BLUE, 1.0).unwrap();
                renderer.draw(&frame).unwrap();
                renderer.show_in(&image).unwrap();
                host.fill([0, 0, SIZE.x, BAR], YELLOW, 0.0).unwrap();
            }
            assert!(renderer.read_image().unwrap() == alone);
            let mut bytes = host.read(&host.color).unwrap();
            if format == vk::Format::B8G8R8A8_UNORM {
                bytes.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
            }
            assert_composed(bytes, &alone);
            device.destroy_semaphore(semaphore, None);
        });
    }
}

/// The renderer is dropped before the host.
impl DepthHost for (VulkanRenderer, Host) {
    fn fill(&mut self, area: [u32; 4], color: [f32; 3], depth: f32) {
        self.1.fill(area, color, depth).unwrap();
    }

    fn draw(&mut self, frame: &Frame, projection: DMat4) {
        let (renderer, host) = self;
        let image = |own: &Attachment, format| {
            HostImage::new(own.image, own.view, format, Rect { origin: ORIGIN, size: INNER })
                .with_layouts(LAYOUT, LAYOUT)
        };
        // SAFETY: the images have the usages and that layout, and outlive the renderer.
        unsafe {
            renderer
                .draw_with_depth(
                    frame,
                    &image(&host.depth, DEPTH_FORMAT),
                    &HostProjection::zero_to_one(projection),
                )
                .unwrap();
            renderer.show_in(&image(&host.color, vk::Format::R8G8B8A8_UNORM)).unwrap();
        }
    }

    fn read(&mut self) -> (Vec<u8>, Vec<f32>) {
        (self.1.read(&self.1.color).unwrap(), floats(self.1.read(&self.1.depth).unwrap()))
    }
}

#[test]
fn it_shares_depth() {
    // SAFETY: the host outlives the renderer.
    validated(|instance| unsafe {
        let host = Host::new(instance, SIZE.into(), vk::Format::R8G8B8A8_UNORM).unwrap();
        let Host { physical_device, ref device, queue_family, queue, .. } = host;
        let renderer = VulkanRenderer::hosted(
            instance,
            physical_device,
            device,
            queue_family,
            queue,
            &RendererOptions::default(),
        );
        assert_shares_depth(&mut (renderer.unwrap(), host));
    });
}
