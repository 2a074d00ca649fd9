//! Wayland, a host with GLX, and the Windows program under Wine.

use std::collections::HashMap;
use std::ffi::CString;
use std::path::PathBuf;
use std::process::Stdio;
use std::ptr::null_mut;

use pleach::glam::DVec3;
use pleach::{Color, Document, Frame, OpenGlRenderer, Renderer, RendererOptions};
use x11_dl::{glx, xlib};

use crate::desktop::{Desktop, Process};
use crate::editor::{FILE, desktop, is_violet};

#[test]
fn k1_on_wayland_the_first_frame_fills_the_window_under_a_title() {
    for (backend, scale) in [("opengl", 1), ("opengl", 2), ("vulkan", 2), ("wgpu", 1)] {
        let desktop = desktop();
        let client = |program: &str| {
            let mut command = desktop.command(program);
            command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "own");
            command
        };
        // A black desktop, with nothing else on it.
        std::fs::write(desktop.path("own.ini"), "[shell]\nbackground-color=0xff000000\npanel-position=none\nanimation=none\nstartup-animation=none").unwrap();
        let options = format!(
            "--backend=headless-backend.so --use-pixman --debug --socket=own --width=1400 --height=900 --scale={scale}"
        );
        let mut weston = desktop.command("weston");
        weston.args(options.split(' ')).arg("--config").arg(desktop.path("own.ini")).stderr(Stdio::null());
        let _weston = Process(weston.spawn().expect("weston is installed"));
        desktop.wait_for("weston", || desktop.path("own").exists().then_some(()));
        let mut editor = client(env!("CARGO_BIN_EXE_pleach"));
        editor.args([FILE, "--backend", backend]).env("WAYLAND_DEBUG", "client");
        let _editor =
            Process(editor.stderr(std::fs::File::create(desktop.path("protocol")).unwrap()).spawn().unwrap());

        let picture = desktop.wait_for(backend, || {
            client("weston-screenshooter").env_remove("XDG_PICTURES_DIR").status().unwrap();
            let mut files = desktop.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
            let path = files.find(|path| path.extension().is_some_and(|extension| extension == "png"))?;
            let picture = image::open(&path).unwrap().into_rgb8();
            std::fs::remove_file(path).unwrap();
            (picture.pixels().filter(|pixel| is_violet(pixel.0)).count() > 5000 * scale * scale)
                .then_some(picture)
        });
        let protocol = std::fs::read_to_string(desktop.path("protocol")).unwrap();
        let mut is_one_pixel = HashMap::new();
        for (call, rest) in protocol.lines().filter_map(|line| line.split_once("wl_buffer@")) {
            let buffer = rest.split(',').next().unwrap();
            if call.contains(".create_buffer(") {
                is_one_pixel.insert(buffer, rest.contains(", 1, 1, "));
            }
            assert!(
                !call.contains(".attach(") || !is_one_pixel[buffer],
                "{backend} shows a buffer of one pixel"
            );
        }
        // The title bar is the only light area, and its text lies in its middle.
        let is_light = |pixel: &image::Rgb<u8>| pixel.0.iter().all(|&channel| channel > 200);
        let mut bar = picture
            .rows()
            .map(|row| Vec::from_iter(row.map(is_light)))
            .filter(|row| row.iter().filter(|&&light| light).count() > 900 * scale);
        let has_text = |row: Vec<bool>| {
            row[500 * scale..900 * scale].windows(2).filter(|pair| pair[0] != pair[1]).count() > 20
        };
        assert!(bar.any(has_text), "{backend} at scale {scale} shows no title");
    }
}

#[test]
fn k3_a_hosts_glx_context_stays_current() {
    let desktop = Desktop::new();
    let (xlib, glx) = (xlib::Xlib::open().unwrap(), glx::Glx::open().expect("libGL is installed"));
    let name = CString::new(desktop.display.as_str()).unwrap();
    // SAFETY: each list ends in 0, and each object is used only while those that it was made from live.
    unsafe {
        let display = (xlib.XOpenDisplay)(name.as_ptr());
        let configs = (glx.glXChooseFBConfig)(
            display,
            0,
            [glx::GLX_DRAWABLE_TYPE, glx::GLX_PBUFFER_BIT, 0].as_ptr(),
            &mut 0,
        );
        assert!(!configs.is_null());
        let context = (glx.glXCreateNewContext)(display, *configs, glx::GLX_RGBA_TYPE, null_mut(), 1);
        let buffer = (glx.glXCreatePbuffer)(
            display,
            *configs,
            [glx::GLX_PBUFFER_WIDTH, 8, glx::GLX_PBUFFER_HEIGHT, 8, 0].as_ptr(),
        );
        assert_eq!((glx.glXMakeContextCurrent)(display, buffer, buffer, context), 1);

        let mut renderer = OpenGlRenderer::headless(&RendererOptions::default()).unwrap();
        let picture = renderer.render(&Frame::new([2, 2].into(), Color::WHITE)).unwrap();
        assert_eq!(picture.pixels(), [[255; 4]; 4]);
        assert_eq!(((glx.glXGetCurrentContext)(), (glx.glXGetCurrentDrawable)()), (context, buffer));
        drop(renderer);
        assert_eq!((glx.glXGetCurrentContext)(), context);

        (glx.glXMakeContextCurrent)(display, 0, 0, null_mut());
        (glx.glXDestroyContext)(display, context);
        (xlib.XCloseDisplay)(display);
    }
}

/// The part is a bolt of as1 where the real models are at hand.
#[test]
#[ignore = "./dev windows runs it, with the program that it has built"]
fn under_wine_a_part_is_moved_and_saved_and_its_document_goes_to_linux_and_back() {
    let (model, part) = match std::env::var_os("PLEACH_MODELS") {
        Some(models) => (PathBuf::from(models).join("step/as1-oc-214.stp"), "bolt"),
        None => (concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/models/stand.step").into(), "pin"),
    };
    let desktop = Desktop::new();
    std::fs::copy(&model, desktop.path("model.step")).unwrap();
    let start = |file: &str, backend: &str| {
        let program = std::env::var_os("PLEACH_WINDOWS_PROGRAM").expect("./dev windows names the program");
        Process(desktop.command("wine").arg(program).args([file, "--backend", backend]).spawn().unwrap())
    };
    let places = |scene: &pleach::Scene| {
        let (mut cursor, mut all) = (scene.walk(scene.root_instance()).unwrap(), Vec::new());
        while cursor.advance() {
            all.push((cursor.node().name().to_lowercase(), cursor.world_transform().translation));
        }
        all
    };
    let assembled = places(&pleach::import(model).unwrap().scene);
    let press = |window: u32, keys: &str| {
        let mut before = desktop.picture(window);
        desktop.xdotool(&format!("key --delay 60 {keys}"));
        desktop.wait_for("a picture at rest", || {
            std::thread::sleep(std::time::Duration::from_secs(2));
            let now = desktop.picture(window);
            let changed = now.pixels().zip(before.pixels()).filter(|(a, b)| a != b).count();
            before = now;
            // A text cursor blinks.
            (changed < 100).then_some(())
        });
    };

    let editor = start("model.step", "opengl");
    let window = desktop.window("model.step - Pleach - OpenGL");
    press(window, "shift");
    press(window, &format!("ctrl+f {}", Vec::from_iter(part.chars().map(String::from)).join(" ")));
    // In as1, the first match is the assembly of a nut and a bolt.
    press(window, "Return");
    press(window, "Down");
    press(window, "shift+g 5 Return");
    desktop.xdotool("key ctrl+s");
    // The system's dialog suggests the name.
    press(desktop.window("Save"), "shift");
    desktop.xdotool("key Return");
    desktop.window("model.pleach - Pleach - OpenGL");
    desktop.xdotool("key ctrl+q");
    desktop.wait_for_exit(editor);

    let mut document = pleach::Recovery::in_folder(desktop.path("recovery"))
        .open(desktop.path("model.pleach"))
        .unwrap()
        .latest();
    let moved = Vec::from_iter(
        places(document.scene()).into_iter().zip(&assembled).filter(|(now, before)| now != *before),
    );
    let is_right = |((name, now), (_, before)): &((String, DVec3), &(String, DVec3))| {
        name == part && (now.distance(*before) - 5.0).abs() < 1e-9
    };
    assert!(!moved.is_empty() && moved.iter().all(is_right), "{moved:?}");
    document.transaction("Rename", |edit| edit.rename_node(edit.root(), "Been to Linux")).unwrap();
    document.save().unwrap();
    drop(document);

    let editor = start("model.pleach", "vulkan");
    let window = desktop.window("model.pleach - Pleach - Vulkan");
    press(window, "shift");
    press(window, "ctrl+z ctrl+z");
    // Each backend gets a new window here.
    for backend in ["OpenGL", "wgpu"] {
        desktop.xdotool("key ctrl+b");
        press(desktop.window(&format!("model.pleach* - Pleach - {backend}")), "shift");
    }
    desktop.xdotool("key ctrl+s");
    desktop.window("model.pleach - Pleach - wgpu");
    desktop.xdotool("key ctrl+q");
    desktop.wait_for_exit(editor);
    let document = Document::open_copy(desktop.path("model.pleach")).unwrap();
    assert_eq!((places(document.scene()), document.redo_steps().len()), (assembled, 2));
}
