//! The editor in a real window.

use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Color, Document, Material, Scene, Unit, primitives};

use crate::desktop::{Desktop, Process, is_highlight};

pub(super) const FILE: &str = "balls.pleach";
const START: [DVec3; 2] = [DVec3::ZERO, DVec3::new(60.0, 60.0, 0.0)];

/// A desktop with a document of a violet ball and a grey one.
pub(super) fn desktop() -> Desktop {
    let desktop = Desktop::new();
    let mut scene = Scene::new().with_unit(Unit::Millimeter);
    let built = scene.edit(|edit| {
        for ((name, color), place) in [("Violet", 0x8000ff), ("Grey", 0x808080)].into_iter().zip(START) {
            let material = edit.add_material(Material::unlit(Color::hex(color)))?;
            let ball = edit.add_part(name, [Body::new(primitives::sphere(20.0, 24)?, Some(material))])?;
            edit.add_child(edit.root(), ball, DAffine3::from_translation(place))?;
        }
        Ok(())
    });
    built.unwrap();
    Document::new(scene).save_as(desktop.path(FILE)).unwrap();
    desktop
}

fn start(desktop: &Desktop, arguments: &str) -> Process {
    let mut command = desktop.editor();
    Process(command.arg("--validate").args(arguments.split_whitespace()).spawn().unwrap())
}

#[track_caller]
fn window_titled(desktop: &Desktop, mark: &str, backend: &str) -> u32 {
    desktop.window(&format!("{FILE}{mark} - Pleach - {backend}"))
}

/// Where the balls are in the file, and its numbers of steps to undo and to redo.
fn saved(desktop: &Desktop) -> ([DVec3; 2], [usize; 2]) {
    let document = Document::open_copy(desktop.path(FILE)).unwrap();
    let place =
        |path| document.scene().world_transform(&document.scene().find(path).unwrap()).unwrap().translation;
    (["/Violet", "/Grey"].map(place), [document.undo_steps().len(), document.redo_steps().len()])
}

pub(super) fn is_violet(pixel: [u8; 3]) -> bool {
    pixel == [0x80, 0, 0xff]
}

fn middle(pixels: &[[u32; 2]]) -> [u32; 2] {
    [0, 1].map(|axis| pixels.iter().map(|pixel| pixel[axis]).sum::<u32>() / pixels.len() as u32)
}

/// Clicks the violet ball, and drags the upright arrow of its gizmo.
fn drag_ball_up(desktop: &Desktop, window: u32) {
    let [x, y] = middle(&desktop.wait_for_pixels(window, 5000, is_violet));
    desktop.xdotool(&format!("mousemove --window {window} {x} {y} click 1"));
    desktop.wait_for_pixels(window, 20, is_highlight);
    desktop.xdotool("mousemove_relative -- 0 -60 mousedown 1 mousemove_relative -- 5 -20 mousemove_relative -- 5 -30 mouseup 1");
}

fn edit_swap_save_restart_and_undo([first, second]: [&str; 2]) {
    let desktop = desktop();
    let editor = start(&desktop, &format!("{FILE} --backend {first}"));
    drag_ball_up(&desktop, window_titled(&desktop, "", first));
    let window = window_titled(&desktop, "*", first);
    assert_eq!(saved(&desktop), (START, [0, 0]));
    desktop.wait_until_idle(&editor);
    let before = desktop.picture(window);

    desktop.xdotool("key ctrl+b");
    let window = window_titled(&desktop, "*", second);
    desktop.wait_until_idle(&editor);
    let after = desktop.picture(window);
    let differ = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 40;
    // The status line names the new backend. Camera, highlight, gizmo and panels are as they were.
    let above_status = before.iter().zip(after.iter()).take(1280 * 770 * 3);
    assert!(above_status.filter(differ).count() < 1500);

    desktop.xdotool("key ctrl+s");
    window_titled(&desktop, "", second);
    let ([lifted, other], steps) = saved(&desktop);
    assert!(lifted.truncate() == START[0].truncate() && lifted.z > 1.0, "{lifted}");
    assert_eq!((other, steps), (START[1], [1, 0]));
    desktop.xdotool("key ctrl+q");
    desktop.wait_for_exit(editor);

    let editor = start(&desktop, &format!("{FILE} --backend {first}"));
    window_titled(&desktop, "", first);
    desktop.xdotool("key ctrl+z");
    window_titled(&desktop, "*", first);
    assert_eq!(saved(&desktop), ([lifted, other], [1, 0]));
    desktop.xdotool("key ctrl+s");
    desktop.close(window_titled(&desktop, "", first));
    desktop.wait_for_exit(editor);
    assert_eq!(saved(&desktop), (START, [0, 1]));
}

#[test]
fn a_drag_on_vulkan_is_saved_on_opengl_and_undone_after_a_restart() {
    edit_swap_save_restart_and_undo(["Vulkan", "OpenGL"]);
}

#[test]
fn a_drag_on_opengl_is_saved_on_wgpu_and_undone_after_a_restart() {
    edit_swap_save_restart_and_undo(["OpenGL", "wgpu"]);
}

#[test]
fn a_drag_on_wgpu_is_saved_on_vulkan_and_undone_after_a_restart() {
    edit_swap_save_restart_and_undo(["wgpu", "Vulkan"]);
}

#[test]
fn the_work_of_a_killed_editor_is_offered_and_recovered() {
    let desktop = desktop();
    let editor = start(&desktop, &format!("{FILE} --backend vulkan"));
    window_titled(&desktop, "", "Vulkan");
    desktop.xdotool("key ctrl+f v i o Return shift+g 1 comma 5 Return");
    window_titled(&desktop, "*", "Vulkan");
    drop(editor);
    assert_eq!(saved(&desktop), (START, [0, 0]));

    // The editor is not told which file that was.
    let editor = start(&desktop, "--backend opengl");
    desktop.window("Untitled - Pleach - OpenGL");
    desktop.wait_until_idle(&editor);
    desktop.xdotool("key Return");
    // Closing asks, and Enter saves.
    desktop.close(window_titled(&desktop, "*", "OpenGL"));
    desktop.wait_until_idle(&editor);
    desktop.xdotool("key Return");
    desktop.wait_for_exit(editor);
    assert_eq!(saved(&desktop), ([DVec3::X * 1.5, START[1]], [1, 0]));
}

#[test]
fn digits_that_are_typed_into_a_gizmo_are_no_commands() {
    let desktop = desktop();
    let editor = start(&desktop, FILE);
    let window = window_titled(&desktop, "", "Vulkan");
    let [x, y] = middle(&desktop.wait_for_pixels(window, 5000, is_violet));
    desktop.xdotool(&format!("mousemove --window {window} {x} {y} click 1"));
    desktop.wait_for_pixels(window, 20, is_highlight);
    desktop.xdotool("mousemove_relative -- 0 -60 click 1 key 4 5 Return ctrl+s ctrl+z ctrl+shift+a");
    desktop.wait_until_idle(&editor);
    assert_eq!(saved(&desktop), ([DVec3::Z * 45.0, START[1]], [1, 0]));
    // 4 is also the key for four views, which would show the ball elsewhere.
    desktop.xdotool(&format!("mousemove --window {window} 5 400"));
    desktop.wait_until_idle(&editor);
    assert_eq!(middle(&desktop.wait_for_pixels(window, 5000, is_violet)), [x, y]);
}

#[test]
fn a_window_that_is_resized_and_hidden_is_drawn_anew_at_any_scale_factor() {
    for (backend, scale_factor) in [("Vulkan", "1.5"), ("OpenGL", "1.25"), ("wgpu", "1.25")] {
        let desktop = desktop();
        let mut command = desktop.editor();
        command.args([FILE, "--validate", "--backend", backend]).env("WINIT_X11_SCALE_FACTOR", scale_factor);
        let editor = Process(command.spawn().unwrap());
        let window = window_titled(&desktop, "", backend);
        for size in ["1 1", "333 901", "1300 700"] {
            desktop.xdotool(&format!("windowsize --sync {window} {size}"));
            desktop.wait_until_idle(&editor);
        }
        desktop.xdotool(&format!(
            "windowunmap --sync {window} windowmap --sync {window} windowfocus {window} key shift+f"
        ));
        desktop.wait_until_idle(&editor);
        assert_eq!(desktop.picture(window).get_pixel(1290, 690).0, [0x22, 0x25, 0x2b], "the panels' colour");
        let ball = desktop.wait_for_pixels(window, 1000, is_violet);
        let [width, height] = [0, 1].map(|axis| {
            let all = || ball.iter().map(|pixel| pixel[axis]);
            f64::from(all().max().unwrap() - all().min().unwrap())
        });
        assert!((width / height - 1.0).abs() < 0.1, "{width} by {height}");

        let [x, y] = middle(&ball);
        desktop.xdotool(&format!("mousemove --window {window} {x} {y} click 1 key Delete ctrl+s ctrl+q"));
        desktop.wait_for_exit(editor);
        let document = Document::open_copy(desktop.path(FILE)).unwrap();
        assert!(document.undo_steps().map(|step| step.name()).eq(["Delete Violet"]));
    }
}
