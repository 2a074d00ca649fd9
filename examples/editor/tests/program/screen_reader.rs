//! A private D-Bus on which a test plays the desktop's accessibility services, and reads a window as a screen reader does.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use zbus::blocking::{Connection, connection};
use zbus::zvariant::{OwnedObjectPath, OwnedValue};

use crate::desktop::{Desktop, Process};

/// It names no services, so the bus starts none of this machine's.
const BUS_CONFIG: &str = r#"<busconfig><type>session</type><listen>unix:dir=FOLDER</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;
const ROOT: &str = "/org/a11y/atspi/accessible/root";
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";

/// A connection's name, and an object of it.
type Object = (String, OwnedObjectPath);

pub(crate) struct ScreenReader {
    pub(crate) address: String,
    connection: Connection,
    application: Arc<Mutex<Option<Object>>>,
    _bus: Process,
}

/// A widget with a name.
pub(crate) struct Widget {
    pub(crate) name: String,
    object: Object,
}

struct Bus(String);
struct Status;
struct Registry(Arc<Mutex<Option<Object>>>);

#[zbus::interface(name = "org.a11y.Bus")]
impl Bus {
    fn get_address(&self) -> String {
        self.0.clone()
    }
}

#[zbus::interface(name = "org.a11y.Status")]
impl Status {
    #[zbus(property)]
    fn is_enabled(&self) -> bool {
        true
    }

    #[zbus(property)]
    fn screen_reader_enabled(&self) -> bool {
        true
    }
}

#[zbus::interface(name = "org.a11y.atspi.Socket")]
impl Registry {
    fn embed(&self, application: Object, #[zbus(connection)] bus: &zbus::Connection) -> (Object,) {
        *self.0.lock().unwrap() = Some(application);
        ((bus.unique_name().unwrap().to_string(), ROOT.try_into().unwrap()),)
    }
}

impl ScreenReader {
    pub(crate) fn new(desktop: &Desktop) -> Self {
        let config = desktop.path("bus.conf");
        std::fs::write(&config, BUS_CONFIG.replace("FOLDER", desktop.path("").to_str().unwrap())).unwrap();
        let mut command = desktop.command("dbus-daemon");
        command.args(["--nofork", "--print-address", "--config-file"]).arg(config);
        let mut bus = Process(
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("dbus-daemon is installed"),
        );
        let address = BufReader::new(bus.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let application = Arc::default();
        let connect = || {
            connection::Builder::address(&*address)?
                .serve_at("/org/a11y/bus", Bus(address.clone()))?
                .serve_at("/org/a11y/bus", Status)?
                .serve_at(ROOT, Registry(Arc::clone(&application)))?
                .name("org.a11y.Bus")?
                .name("org.a11y.atspi.Registry")?
                .build()
        };
        Self { connection: connect().unwrap(), address, application, _bus: bus }
    }

    /// In the order of the tree. A widget that goes away meanwhile is left out.
    pub(crate) fn widgets(&self) -> Vec<Widget> {
        let mut pending = Vec::from_iter(self.application.lock().unwrap().clone());
        let mut widgets = Vec::new();
        while let Some(object) = pending.pop() {
            let children = self.call::<Vec<Object>>(&object, ACCESSIBLE, "GetChildren", &());
            pending.extend(children.unwrap_or_default().into_iter().rev());
            let name = self.call::<OwnedValue>(
                &object,
                "org.freedesktop.DBus.Properties",
                "Get",
                &(ACCESSIBLE, "Name"),
            );
            let name = name.and_then(|name| String::try_from(name).ok()).filter(|name| !name.is_empty());
            widgets.extend(name.map(|name| Widget { name, object }));
        }
        widgets
    }

    /// Left, top, width and height, in the window's pixels.
    pub(crate) fn extents(&self, widget: &Widget) -> Option<[i32; 4]> {
        self.call::<(i32, i32, i32, i32)>(&widget.object, "org.a11y.atspi.Component", "GetExtents", &1_u32)
            .map(Into::into)
    }

    fn call<T: serde::de::DeserializeOwned + zbus::zvariant::Type>(
        &self,
        (name, path): &Object,
        interface: &str,
        method: &str,
        arguments: &(impl serde::Serialize + zbus::zvariant::DynamicType),
    ) -> Option<T> {
        let reply =
            self.connection.call_method(Some(&**name), path, Some(interface), method, arguments).ok()?;
        reply.body().deserialize().ok()
    }
}
