//! Sends the API's validation messages to a [`ValidationLog`].

use std::ffi::{CStr, c_void};

use ash::vk;
use pleach_frame::{RenderError, ValidationLog};

use crate::error::render_error;

pub(crate) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
pub(crate) const EXTENSIONS: [&CStr; 2] = [ash::ext::debug_utils::NAME, ash::ext::validation_features::NAME];
pub(crate) const FEATURES: [vk::ValidationFeatureEnableEXT; 1] =
    [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];

pub(crate) fn require_layer(entry: &ash::Entry) -> Result<(), RenderError> {
    // SAFETY: the call has no preconditions.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.map_err(render_error)?;
    if layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(LAYER)) {
        return Ok(());
    }
    Err(RenderError::Unavailable(
        "Vulkan's validation layer is missing. On Debian and Ubuntu, install vulkan-validationlayers.".into(),
    ))
}

/// Sends the validation layer's messages to a log.
pub(crate) struct Messenger {
    functions: ash::ext::debug_utils::Instance,
    handle: vk::DebugUtilsMessengerEXT,
    /// The callback holds its address.
    _log: Box<ValidationLog>,
}

impl Messenger {
    /// # Safety
    /// The instance has [`EXTENSIONS`], and outlives the messenger.
    pub(crate) unsafe fn new(
        entry: &ash::Entry,
        instance: &ash::Instance,
        log: &ValidationLog,
    ) -> Result<Self, RenderError> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let log = Box::new(log.clone());
        // General messages are left out: they are the loader's, about drivers that it did not choose.
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(receive))
            .user_data((&raw const *log).cast_mut().cast());
        let functions = ash::ext::debug_utils::Instance::new(entry, instance);
        // SAFETY: the boxed log stays in place until the messenger is destroyed.
        let handle = unsafe { functions.create_debug_utils_messenger(&info, None) }.map_err(render_error)?;
        Ok(Self { functions, handle, _log: log })
    }
}

impl Drop for Messenger {
    fn drop(&mut self) {
        // SAFETY: the instance is alive, as `new` demands.
        unsafe { self.functions.destroy_debug_utils_messenger(self.handle, None) }
    }
}

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the address that `Messenger::new` gave it.
    let (message, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<ValidationLog>()) };
    log.push(message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}
