//! A private X server for one test, with xdotool for input.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use tempfile::TempDir;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask, ImageFormat};
use x11rb::rust_connection::RustConnection;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Desktop {
    connection: RustConnection,
    pub(crate) display: String,
    folder: TempDir,
    _server: Process,
}

/// A child process that is killed when dropped.
pub(crate) struct Process(pub(crate) Child);

impl Desktop {
    pub(crate) fn new() -> Self {
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1800x1200x24 -nolisten tcp -noreset".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("Xvfb is installed"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let (connection, _) = RustConnection::connect(Some(&display)).unwrap();
        Self { connection, display, folder: tempfile::tempdir().unwrap(), _server: server }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command for a program that sees only this desktop, and whose standard error is kept.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.envs(["XDG_STATE_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, self.folder.path())));
        command.env_remove("DBUS_SESSION_BUS_ADDRESS").env("WINIT_X11_SCALE_FACTOR", "1");
        let errors = File::options().create(true).append(true).open(self.path("errors")).unwrap();
        command.current_dir(self.folder.path()).stderr(errors);
        command
    }

    /// A command for the editor, which finds no file dialog but one that the test has put into the desktop's folder.
    pub(crate) fn editor(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_pleach"));
        command.env("PATH", self.folder.path());
        command
    }

    pub(crate) fn errors(&self) -> String {
        std::fs::read_to_string(self.path("errors")).unwrap_or_default()
    }

    /// The arguments are split at spaces.
    #[track_caller]
    pub(crate) fn xdotool(&self, arguments: &str) {
        let status = self.command("xdotool").args(arguments.split(' ')).status();
        assert!(status.expect("xdotool is installed").success(), "{arguments}: {}", self.errors());
    }

    /// Waits for the window with this title, and gives it the keyboard focus.
    #[track_caller]
    pub(crate) fn window(&self, title: &str) -> u32 {
        let pattern = format!("^{}$", title.replace('*', r"\*"));
        let window = self.wait_for(title, || {
            let mut search = self.command("xdotool");
            let found = search.args(["search", "--onlyvisible", "--name", &pattern]).stderr(Stdio::null());
            String::from_utf8(found.output().expect("xdotool is installed").stdout)
                .unwrap()
                .trim()
                .parse()
                .ok()
        });
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    pub(crate) fn picture(&self, window: u32) -> RgbImage {
        let size = self.connection.get_geometry(window).unwrap().reply().unwrap();
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let width = u32::from(size.width);
        RgbImage::from_fn(width, size.height.into(), |x, y| {
            Rgb([2, 1, 0].map(|channel| bytes[(y * width + x) as usize * 4 + channel]))
        })
    }

    /// Waits until the window shows at least `min_count` matching pixels, and returns them.
    #[track_caller]
    pub(crate) fn wait_for_pixels(
        &self,
        window: u32,
        min_count: usize,
        is_match: impl Fn([u8; 3]) -> bool,
    ) -> Vec<[u32; 2]> {
        self.wait_for("a picture", || {
            let picture = self.picture(window);
            let meant = picture.enumerate_pixels().filter(|(.., pixel)| is_match(pixel.0));
            Some(Vec::from_iter(meant.map(|(x, y, _)| [x, y]))).filter(|found| found.len() >= min_count)
        })
    }

    /// Closes a window, as a window manager's button does.
    pub(crate) fn close(&self, window: u32) {
        let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"]
            .map(|name| self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
        let message = ClientMessageEvent::new(32, window, protocols, [delete, 0, 0, 0, 0]);
        self.connection.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    /// Waits until the program sleeps for a whole second, without being woken once.
    #[track_caller]
    pub(crate) fn wait_until_idle(&self, program: &Process) {
        let schedule = || std::fs::read_to_string(format!("/proc/{}/stat", program.0.id())).unwrap();
        self.wait_for("rest", || {
            let before = schedule();
            std::thread::sleep(Duration::from_secs(1));
            (before.contains(") S ") && before == schedule()).then_some(())
        });
    }

    /// Waits for a clean exit, with no message from the program or from validation.
    #[track_caller]
    pub(crate) fn wait_for_exit(&self, mut program: Process) {
        let status = self.wait_for("the end", || program.0.try_wait().unwrap());
        assert_eq!((status.code(), self.errors()), (Some(0), String::new()));
    }

    #[track_caller]
    pub(crate) fn wait_for<T>(&self, what: &str, look: impl FnMut() -> Option<T>) -> T {
        self.wait_describing(|| what.into(), look)
    }

    #[track_caller]
    pub(crate) fn wait_describing<T>(
        &self,
        what: impl Fn() -> String,
        mut look: impl FnMut() -> Option<T>,
    ) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look() {
                return found;
            }
            assert!(start.elapsed() < TIMEOUT, "waited in vain for {}. {}", what(), self.errors());
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

/// The colour of the active item's outline.
pub(crate) fn is_highlight([red, green, blue]: [u8; 3]) -> bool {
    red < 50 && (186..206).contains(&green) && blue > 245
}
