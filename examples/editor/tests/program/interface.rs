//! The start screen, the settings, the file dialog and the layout, in a real window.

use std::os::unix::fs::PermissionsExt;

use crate::desktop::Desktop;
use crate::editor::{FILE, desktop, is_violet};
use crate::user::User;

#[test]
fn the_start_screen_offers_recent_files_and_the_settings_last() {
    let desktop = desktop();
    let file = desktop.path(FILE);
    let user = User::start(desktop, Some(&file), [1280, 800], 1.0);
    user.press("ctrl+p");
    user.find("Command");
    user.write("mouse");
    user.screenshot("command-search");
    user.press("Return");
    user.click("Mouse as in");
    user.click("SolidWorks");
    user.click("Light");
    user.find("Orbit: Middle drag");
    user.screenshot("settings");

    let user = User::start(user.quit(), None, [1280, 800], 1.0);
    user.find("Ctrl+middle drag");
    user.screenshot("start");
    user.click(FILE);
    user.find("Violet");
    user.desktop.wait_for_pixels(user.window, 100_000, |pixel| {
        pixel == pleach::Theme::Light.background().to_srgb8()[..3]
    });
    let ball = user.desktop.wait_for_pixels(user.window, 5000, is_violet);
    user.point_at("Viewport");
    user.desktop.xdotool("mousedown 2 mousemove_relative -- 150 0 mouseup 2");
    user.rest();
    assert_ne!(user.desktop.wait_for_pixels(user.window, 1000, is_violet), ball);
    user.quit();
}

#[test]
fn the_systems_file_dialog_is_used_where_the_desktop_has_one() {
    let desktop = desktop();
    let [zenity, arguments, file] = ["zenity", "arguments", FILE].map(|name| desktop.path(name));
    let script = format!("#!/bin/sh\necho \"$@\" >{}\necho {}\n", arguments.display(), file.display());
    std::fs::write(&zenity, script).unwrap();
    std::fs::set_permissions(&zenity, std::fs::Permissions::from_mode(0o755)).unwrap();
    let user = User::start(desktop, None, [1280, 800], 1.0);
    user.click("Open a model…");
    user.find("Violet");
    let arguments = std::fs::read_to_string(arguments).unwrap();
    assert!(
        ["--file-selection", "*.step", "*.STEP"].iter().all(|each| arguments.contains(each)),
        "{arguments}"
    );
    user.quit();
}

#[test]
fn everything_fits_a_small_window_at_any_scale_factor() {
    for scale_factor in [1.0, 2.0] {
        let user = User::start(Desktop::new(), None, [900, 600], scale_factor);
        let [width, height] = [900.0, 600.0].map(|side| (side * scale_factor) as i32);
        let assert_fits = |names: &[&str]| {
            for name in names {
                let [x, y, own_width, own_height] = user.find(name);
                assert!(x >= 0 && y >= 0 && x + own_width <= width && y + own_height <= height, "{name}");
            }
            let too_wide = user.layout().into_iter().find(|(_, [x, _, own_width, _])| x + own_width > width);
            assert_eq!(too_wide, None);
        };
        assert_fits(&["Mouse as in", "Search commands"]);
        user.click("Explore the sample");
        user.click("Front axle*");
        assert_fits(&["Open…", "Fly to everything", "What a click selects", "Settings tab", "Quantity: 2"]);
        assert!(user.find("Viewport")[2] * 5 >= width * 2);
        user.point_at("Wall thickness");
        user.find("Measure through a wall, from the point that you click.");
        user.screenshot(&format!("small-{scale_factor}"));
        user.click("View");
        assert_fits(&["Standard views*", "Four views"]);
        user.screenshot(&format!("small-menu-{scale_factor}"));
        user.press("F1");
        user.screenshot(&format!("small-keys-{scale_factor}"));
        assert_fits(&["Close", "Orbit"]);
    }
}
