//! Renderers: offscreen, in a host's OpenGL context, and on a host's Vulkan device.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_void};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::rc::Rc;

use pleach::ash::vk::{self, Handle};
use pleach::frame::Rect;
use pleach::glam::DMat4;
use pleach::interop::{Error, ErrorCode, Result};
use pleach::{HostImage, HostProjection, OpenGlRenderer, Renderer, RendererOptions, VulkanRenderer, ash};

use crate::handles::{Handled, PleachView, free, get, give_list};
use crate::status::{PleachStatus, call};
use crate::values::choices::{PleachBackend, chosen};
use crate::values::numbers::PleachMatrix;
use crate::values::pointers::{PleachText, required, result};

/// Draws views. It belongs to the thread that made it, on which pleach_renderer_free() ends it.
pub struct PleachRenderer;

impl Handled for PleachRenderer {
    const NOUN: &str = "the renderer";
}

enum Kind {
    Headless(Box<dyn Renderer>),
    OpenGl(Box<OpenGlRenderer>),
    Vulkan(Box<VulkanRenderer>),
}

thread_local! {
    /// They are not dropped with their thread, since the host's context or device may be gone by then.
    static RENDERERS: ManuallyDrop<RefCell<HashMap<usize, Rc<RefCell<Kind>>>>> = ManuallyDrop::default();
}

/// Any function of OpenGL or Vulkan.
pub type PleachFunction = Option<unsafe extern "C" fn()>;

/// A rectangle in device pixels. In OpenGL it starts at the bottom left, and in Vulkan at the top left.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// A host's device with Vulkan 1.3, and the features dynamicRendering and synchronization2. It must outlive the renderer, and no
/// other thread may use the queue during a call of the renderer.
#[repr(C)]
pub struct PleachVulkanDevice {
    /// vkGetInstanceProcAddr.
    pub get_instance_proc_addr: PleachFunction,
    /// A VkInstance, a VkPhysicalDevice, a VkDevice and a VkQueue.
    pub instance: *mut c_void,
    pub physical_device: *mut c_void,
    pub device: *mut c_void,
    pub queue: *mut c_void,
    pub queue_family: u32,
}

/// A host's 2D image with one sample, of the queue's family. It must last until the renderer's next call has returned.
#[repr(C)]
pub struct PleachVulkanImage {
    /// A VkImage and a VkImageView.
    pub image: u64,
    pub view: u64,
    /// A VkFormat.
    pub format: i32,
    /// The VkImageLayout that it has, and the one to leave it in.
    pub layout_before: i32,
    pub layout_after: i32,
    pub area: PleachRect,
    /// Binary VkSemaphores to wait on and to signal, or 0. The same queue needs none.
    pub wait: u64,
    pub signal: u64,
}

/// A picture of sRGB bytes in the order red, green, blue, alpha, from the top left. pleach_free() frees its `pixels`.
#[repr(C)]
pub struct PleachImage {
    pub pixels: *const u8,
    pub width: u32,
    pub height: u32,
}

impl Kind {
    fn any(&mut self) -> &mut dyn Renderer {
        match self {
            Self::Headless(own) => &mut **own,
            Self::OpenGl(own) => &mut **own,
            Self::Vulkan(own) => &mut **own,
        }
    }

    fn opengl(&mut self) -> Result<&mut OpenGlRenderer> {
        if let Self::OpenGl(own) = self {
            Ok(own)
        } else {
            Err(Error::invalid("the renderer is not in a host's OpenGL context"))
        }
    }

    fn vulkan(&mut self) -> Result<&mut VulkanRenderer> {
        if let Self::Vulkan(own) = self {
            Ok(own)
        } else {
            Err(Error::invalid("the renderer is not on a host's Vulkan device"))
        }
    }
}

impl PleachRect {
    fn viewport(self) -> [i32; 4] {
        [self.x, self.y, self.width, self.height]
    }
}

fn host_image(image: Option<&PleachVulkanImage>) -> Result<HostImage> {
    let own = required(image.filter(|own| own.image != 0 && own.view != 0), "the image or its view")?;
    let [x, y, width, height] = own
        .area
        .viewport()
        .map(|own| u32::try_from(own).map_err(|_| Error::invalid("the area must not be negative")));
    let area = Rect { origin: [x?, y?].into(), size: [width?, height?].into() };
    let [wait, signal] = [own.wait, own.signal].map(|own| (own != 0).then(|| vk::Semaphore::from_raw(own)));
    let image = HostImage::new(
        vk::Image::from_raw(own.image),
        vk::ImageView::from_raw(own.view),
        vk::Format::from_raw(own.format),
        area,
    );
    Ok(image
        .with_layouts(
            vk::ImageLayout::from_raw(own.layout_before),
            vk::ImageLayout::from_raw(own.layout_after),
        )
        .with_semaphores(wait, signal))
}

fn projection_of(matrix: Option<&PleachMatrix>) -> Result<DMat4> {
    Ok(DMat4::from_cols_array(&required(matrix, "the projection")?.m))
}

fn make(
    renderer: Option<&mut MaybeUninit<*mut PleachRenderer>>,
    make: impl FnOnce(&RendererOptions) -> Result<Kind>,
) -> PleachStatus {
    call(|| {
        let (give, kind) = (result(renderer)?, make(&RendererOptions::default())?);
        let handle = PleachRenderer.into_handle();
        RENDERERS.with(|all| all.borrow_mut().insert(handle.addr(), Rc::new(kind.into())));
        give(handle)
    })
}

fn using(renderer: *const PleachRenderer, body: impl FnOnce(&mut Kind) -> Result<()>) -> Result<()> {
    get(renderer)?;
    let own = RENDERERS.with(|all| all.borrow().get(&renderer.addr()).cloned());
    let own = own.ok_or_else(|| Error::invalid("the renderer belongs to another thread"))?;
    body(&mut *own.try_borrow_mut().map_err(|_| {
        Error::new(ErrorCode::Reentered, "the renderer is drawing the frame that this callback is part of")
    })?)
}

/// Makes a renderer that needs no window and no display.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_headless(
    backend: MaybeUninit<PleachBackend>,
    renderer: Option<&mut MaybeUninit<*mut PleachRenderer>>,
) -> PleachStatus {
    make(renderer, |options| {
        Ok(Kind::Headless(pleach::headless_renderer(&options.clone().with_backend(chosen(backend)?))?))
    })
}

/// Makes a renderer in the current context, which has OpenGL 3.3 or OpenGL ES 3.0. That context must be current in each call of the
/// renderer, which restores its state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_renderer_opengl(
    get_proc_address: Option<extern "C" fn(user: *mut c_void, name: *const c_char) -> PleachFunction>,
    user: *mut c_void,
    renderer: Option<&mut MaybeUninit<*mut PleachRenderer>>,
) -> PleachStatus {
    make(renderer, |options| {
        let find = required(get_proc_address, "the function that finds OpenGL's")?;
        let load =
            |name: &CStr| find(user, name.as_ptr()).map_or(std::ptr::null(), |own| own as *const c_void);
        // SAFETY: the caller keeps the context current, as the comment above demands.
        Ok(Kind::OpenGl(unsafe { OpenGlRenderer::hosted(load, options) }?.into()))
    })
}

/// Makes a renderer on a host's Vulkan device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_renderer_vulkan(
    host: Option<&PleachVulkanDevice>,
    renderer: Option<&mut MaybeUninit<*mut PleachRenderer>>,
) -> PleachStatus {
    make(renderer, |options| {
        let is_whole = |own: &&PleachVulkanDevice| {
            [own.instance, own.physical_device, own.device, own.queue].iter().all(|own| !own.is_null())
        };
        let own = required(host.filter(is_whole), "the device, or one of its handles,")?;
        let find = required(own.get_instance_proc_addr, "vkGetInstanceProcAddr")?;
        let [instance, gpu, device, queue] = [own.instance, own.physical_device, own.device, own.queue]
            .map(|own| own.expose_provenance() as u64);
        // SAFETY: the function and the handles are what their fields say, and the caller keeps the rules of PleachVulkanDevice.
        unsafe {
            let get_instance_proc_addr =
                std::mem::transmute::<unsafe extern "C" fn(), vk::PFN_vkGetInstanceProcAddr>(find);
            let instance = ash::Instance::load(
                &ash::StaticFn { get_instance_proc_addr },
                vk::Instance::from_raw(instance),
            );
            let device = ash::Device::load(instance.fp_v1_0(), vk::Device::from_raw(device));
            let (gpu, queue) = (vk::PhysicalDevice::from_raw(gpu), vk::Queue::from_raw(queue));
            Ok(Kind::Vulkan(
                VulkanRenderer::hosted(&instance, gpu, &device, own.queue_family, queue, options)?.into(),
            ))
        }
    })
}

/// Ends a renderer, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_free(renderer: *mut PleachRenderer) -> PleachStatus {
    call(|| {
        if !renderer.is_null() {
            using(renderer, |_| Ok(()))?;
            drop(RENDERERS.with(|all| all.borrow_mut().remove(&renderer.addr())));
        }
        free(renderer)
    })
}

/// Draws a view's next frame offscreen. That is coarse or partial while the view moves or loads, so the host goes on drawing for as
/// long as pleach_view_needs() asks for frames.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_draw(renderer: *mut PleachRenderer, view: *mut PleachView) -> PleachStatus {
    call(|| using(renderer, |own| get(view)?.0.draw(|frame| own.any().draw(frame))))
}

/// Draws as pleach_renderer_draw() does, so that the objects in a framebuffer's depth hide the model and are hidden by it. The host has
/// drawn them with the view's camera and `projection`, whose depth runs from −1 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_draw_with_opengl_depth(
    renderer: *mut PleachRenderer,
    view: *mut PleachView,
    framebuffer: u32,
    viewport: PleachRect,
    projection: Option<&PleachMatrix>,
) -> PleachStatus {
    call(|| {
        using(renderer, |own| {
            let (own, projection) =
                (own.opengl()?, HostProjection::minus_one_to_one(projection_of(projection)?));
            get(view)?
                .0
                .draw(|frame| own.draw_with_depth(frame, framebuffer, viewport.viewport(), &projection))
        })
    })
}

/// The same for a depth image with the usages DEPTH_STENCIL_ATTACHMENT and SAMPLED, and a projection whose depth runs from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_renderer_draw_with_vulkan_depth(
    renderer: *mut PleachRenderer,
    view: *mut PleachView,
    depth: Option<&PleachVulkanImage>,
    projection: Option<&PleachMatrix>,
) -> PleachStatus {
    call(|| {
        using(renderer, |own| {
            let (own, depth, projection) =
                (own.vulkan()?, host_image(depth)?, HostProjection::zero_to_one(projection_of(projection)?));
            // SAFETY: the caller keeps the rules of PleachVulkanImage.
            get(view)?.0.draw(|frame| unsafe { own.draw_with_depth(frame, &depth, &projection) })
        })
    })
}

/// Lays the last frame over an area of a framebuffer.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_show_in_opengl(
    renderer: *mut PleachRenderer,
    framebuffer: u32,
    viewport: PleachRect,
) -> PleachStatus {
    call(|| using(renderer, |own| Ok(own.opengl()?.show_in(framebuffer, viewport.viewport())?)))
}

/// Lays the last frame over an area of an image with the usage COLOR_ATTACHMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_renderer_show_in_vulkan(
    renderer: *mut PleachRenderer,
    image: Option<&PleachVulkanImage>,
) -> PleachStatus {
    // SAFETY: the caller keeps the rules of PleachVulkanImage.
    call(|| using(renderer, |own| Ok(unsafe { own.vulkan()?.show_in(&host_image(image)?) }?)))
}

fn render(renderer: &mut Kind, view: *const PleachView) -> Result<pleach::Image> {
    Ok(renderer.any().render(&get(view)?.0.with(|view, scene| Ok(view.complete_frame(scene)?))?)?)
}

/// Draws all that a view shows, exactly and whole, and reads the picture back.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_render(
    renderer: *mut PleachRenderer,
    view: *mut PleachView,
    image: Option<&mut MaybeUninit<PleachImage>>,
) -> PleachStatus {
    call(|| {
        using(renderer, |own| {
            let (give, image) = (result(image)?, render(own, view)?);
            give(PleachImage {
                width: image.size().x,
                height: image.size().y,
                pixels: give_list(image.into_bytes()),
            })
        })
    })
}

/// The same, into a PNG file.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_renderer_save_png(
    renderer: *mut PleachRenderer,
    view: *mut PleachView,
    path: PleachText,
) -> PleachStatus {
    call(|| using(renderer, |own| pleach::interop::save_png(&render(own, view)?, path.path()?)))
}
