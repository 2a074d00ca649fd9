//! Drivers that are missing, old or plain, as Mesa and the loaders can pretend.

use std::process::Command;

use serde_json::Value;

use crate::command_line::{Folder, fails, succeeds};

const NO_VULKAN: [&str; 2] = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"];
const NO_OPENGL: [&str; 1] = ["__EGL_VENDOR_LIBRARY_FILENAMES"];

impl Folder {
    /// Points the loaders at lists of drivers that do not exist.
    fn pleach_without(&self, drivers: &[&str], arguments: &str) -> Command {
        let mut command = self.pleach(arguments);
        command.envs(drivers.iter().map(|name| (name, self.0.path().join("none.json"))));
        command
    }
}

#[test]
fn a_missing_driver_says_what_to_install_and_the_other_backend_is_tried() {
    let folder = Folder::new();
    let render = "render model.gltf -o out.png --size 8x8";
    fails(
        folder.pleach_without(&NO_VULKAN, render).args(["--backend", "vulkan"]),
        1,
        &["mesa-vulkan-drivers"],
    );
    fails(folder.pleach_without(&NO_OPENGL, render).args(["--backend", "opengl"]), 1, &["libegl-mesa0"]);
    let neither = [&NO_VULKAN[..], &NO_OPENGL].concat();
    fails(&mut folder.pleach_without(&neither, render), 1, &["mesa-vulkan-drivers", "libegl-mesa0"]);
    assert!(succeeds(&mut folder.pleach_without(&NO_VULKAN, render)).contains("OpenGL"));
    succeeds(&mut folder.pleach_without(&neither, "info"));
}

#[test]
fn the_oldest_versions_of_opengl_and_opengl_es_draw() {
    let folder = Folder::new();
    let lacking = (
        "MESA_EXTENSION_OVERRIDE",
        "-GL_ARB_clip_control -GL_EXT_clip_control -GL_ARB_base_instance -GL_KHR_debug",
    );
    let es_3_0 = ("MESA_GLES_VERSION_OVERRIDE", "3.0");
    folder.assert_draws_car(
        "--backend opengl",
        &[("MESA_GL_VERSION_OVERRIDE", "3.3"), lacking],
        "OpenGL 3.3",
    );
    folder.assert_draws_car("--backend opengl-es", &[es_3_0, lacking], "OpenGL ES 3.0");
    folder.assert_draws_car("--backend opengl", &[("MESA_GL_VERSION_OVERRIDE", "2.1")], "OpenGL ES");
}

#[test]
fn k4_a_device_without_multisampling_or_float_targets_draws_a_plainer_picture() {
    let folder = Folder::new();
    folder.assert_draws_car("--backend opengl", &[("GALLIUM_DRIVER", "softpipe")], "OpenGL 3.3 on softpipe");
    let no_floats = ("MESA_EXTENSION_OVERRIDE", "-GL_EXT_color_buffer_float -GL_EXT_color_buffer_half_float");
    let [plain, full] = [&[no_floats][..], &[]].map(|variables| {
        succeeds(
            folder
                .pleach("render -o out.png --size 200x120 --backend opengl-es --mode x-ray --show none")
                .envs(variables.iter().copied()),
        );
        folder.picture()
    });
    let covered = |picture: &image::RgbaImage| {
        picture.pixels().filter(|&pixel| pixel != picture.get_pixel(0, 0)).count()
    };
    assert!(plain != full && covered(&plain).abs_diff(covered(&full)) * 20 < covered(&full));
}

#[test]
fn k4_a_portability_driver_is_found() {
    let folder = Folder::new();
    let manifests = std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
    let lavapipe = manifests
        .filter(|path| path.to_string_lossy().contains("lvp_icd"))
        .max()
        .expect("lavapipe is installed");
    let mut manifest: Value = serde_json::from_slice(&std::fs::read(lavapipe).unwrap()).unwrap();
    manifest["file_format_version"] = "1.0.1".into();
    manifest["ICD"]["is_portability_driver"] = true.into();
    let path = folder.0.path().join("portable.json");
    std::fs::write(&path, manifest.to_string()).unwrap();
    folder.assert_draws_car(
        "--backend vulkan",
        &NO_VULKAN.map(|name| (name, path.to_str().unwrap())),
        "Vulkan",
    );
}

#[test]
fn a_device_is_chosen_by_name_on_each_backend() {
    let folder = Folder::new();
    for backend in ["vulkan", "opengl", "wgpu"] {
        let render = |device| {
            folder.pleach(&format!(
                "render model.gltf -o out.png --size 8x8 --backend {backend} --device {device}"
            ))
        };
        assert!(succeeds(&mut render("LLVMPIPE")).contains("llvmpipe"));
        fails(&mut render("voodoo"), 1, &["no device named \"voodoo\"", "llvmpipe"]);
    }
}
