//! The editor in a real window, worked with the pointer and the keyboard by what its widgets are called.

use std::path::{Path, PathBuf};

use pleach::glam::DVec3;
use pleach::{Document, Scene, StandardView, View};

use crate::desktop::{Desktop, Process};
use crate::screen_reader::ScreenReader;

pub(crate) struct User {
    editor: Process,
    reader: ScreenReader,
    pub(crate) desktop: Desktop,
    pub(crate) window: u32,
}

impl User {
    pub(crate) fn opening(file: &Path) -> Self {
        Self::start(Desktop::new(), Some(file), [1280, 800], 1.0)
    }

    /// The size is in logical pixels.
    pub(crate) fn start(desktop: Desktop, file: Option<&Path>, size: [u32; 2], scale_factor: f64) -> Self {
        let reader = ScreenReader::new(&desktop);
        let mut command = desktop.editor();
        command.args(file).env("DBUS_SESSION_BUS_ADDRESS", &reader.address).env_remove("AT_SPI_BUS_ADDRESS");
        let editor =
            Process(command.env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string()).spawn().unwrap());
        let name = file.map_or("Untitled".into(), |file| file.file_name().unwrap().to_string_lossy());
        let window = desktop.window(&format!("{name} - Pleach - Vulkan"));
        let [width, height] = size.map(|side| (f64::from(side) * scale_factor) as u32);
        if size != [1280, 800] {
            desktop.xdotool(&format!("windowsize --sync {window} {width} {height}"));
            desktop.wait_until_idle(&editor);
        }
        let user = Self { editor, reader, desktop, window };
        user.find("Viewport");
        user
    }

    /// Waits for the last widget with this name, and returns its extents. A `*` at the end stands for any text.
    #[track_caller]
    pub(crate) fn find(&self, name: &str) -> [i32; 4] {
        let matches = |own: &str| name.strip_suffix('*').map_or(own == name, |start| own.starts_with(start));
        let look =
            || self.reader.extents(self.reader.widgets().iter().rfind(|widget| matches(&widget.name))?);
        let seen = || format!("{name} among {:?}", self.names());
        let mut last = None;
        // A popup takes a pass or two to find its place.
        self.desktop.wait_describing(seen, || look().filter(|&now| last.replace(now) == Some(now)))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.reader.widgets().into_iter().map(|widget| widget.name).collect()
    }

    /// The extents of all widgets, with their names.
    pub(crate) fn layout(&self) -> Vec<(String, [i32; 4])> {
        self.reader
            .widgets()
            .into_iter()
            .filter_map(|own| Some((own.name.clone(), self.reader.extents(&own)?)))
            .collect()
    }

    #[track_caller]
    pub(crate) fn point_at(&self, name: &str) {
        let [x, y, width, height] = self.find(name);
        self.desktop.xdotool(&format!(
            "mousemove --window {} {} {}",
            self.window,
            x + width / 2,
            y + height / 2
        ));
    }

    #[track_caller]
    pub(crate) fn click(&self, name: &str) {
        self.point_at(name);
        self.desktop.xdotool("click 1");
    }

    /// Where a point of the scene shows in the window, while the camera is as it was when the scene was opened.
    pub(crate) fn pixel_of(&self, scene: &Scene, point: [f64; 3]) -> [u32; 2] {
        let [left, top, width, height] = self.find("Viewport");
        let mut view = View::new([width as u32, height as u32]);
        view.look_from(StandardView::Isometric, scene.up_axis());
        view.fit_all(scene).unwrap();
        let pixel = view.lens().project(DVec3::from(point)).unwrap().pixel.as_ivec2();
        [left + pixel.x, top + pixel.y].map(|own| own as u32)
    }

    pub(crate) fn click_point(&self, scene: &Scene, point: [f64; 3], button: u8) {
        let [x, y] = self.pixel_of(scene, point);
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} click {button}", self.window));
    }

    pub(crate) fn press(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    pub(crate) fn write(&self, text: &str) {
        assert!(self.desktop.command("xdotool").args(["type", text]).status().unwrap().success());
    }

    pub(crate) fn enter(&self, text: &str) {
        self.write(text);
        self.press("Return");
    }

    /// Answers the file dialog with a name in the desktop's folder.
    pub(crate) fn choose(&self, name: &str) -> PathBuf {
        let path = self.desktop.path(name);
        self.find("File name");
        self.enter(path.to_str().unwrap());
        path
    }

    pub(crate) fn saved(&self) -> Document {
        self.click("Save");
        let path = self.choose("saved.pleach");
        self.find("saved.pleach is saved.");
        Document::open_copy(path).unwrap()
    }

    pub(crate) fn rest(&self) {
        self.desktop.wait_until_idle(&self.editor);
    }

    /// If `PLEACH_SCREENSHOTS` names a folder, saves the window there.
    pub(crate) fn screenshot(&self, name: &str) -> bool {
        let Some(folder) = std::env::var_os("PLEACH_SCREENSHOTS") else { return false };
        self.rest();
        self.desktop.picture(self.window).save(Path::new(&folder).join(format!("{name}.png"))).unwrap();
        true
    }

    /// The same in both themes.
    pub(crate) fn screenshots(&self, name: &str) {
        for theme in ["dark", "light"] {
            if self.screenshot(&format!("{name}-{theme}")) {
                self.click("Light or dark theme");
                self.desktop.xdotool(&format!("mousemove --window {} 600 12", self.window));
            }
        }
    }

    /// Ends the editor, which must have nothing unsaved and nothing to complain of.
    pub(crate) fn quit(self) -> Desktop {
        self.desktop.close(self.window);
        self.desktop.wait_for_exit(self.editor);
        self.desktop
    }
}
