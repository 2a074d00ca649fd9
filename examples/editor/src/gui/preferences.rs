//! Keeps the settings that do not belong to a document from one run to the next.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::files::{ImportChoices, QUALITIES};
use super::viewport::{
    DIGITS, DISPLAY_MODES, GIZMO_AXES, GIZMO_PIVOTS, Mouse, ORBITS, Settings, THEMES, units,
};

const SWITCH: [(bool, &str); 2] = [(false, "off"), (true, "on")];

/// The name of each setting, and of its value.
type Values = BTreeMap<String, String>;

pub(crate) struct Preferences {
    path: PathBuf,
    /// As they were last read or written.
    known: Values,
}

/// One visit to all settings, which sets those that `given` names and notes them all.
struct Exchange {
    given: Values,
    present: Values,
}

impl Preferences {
    /// With a warning if the file is damaged.
    pub(crate) fn read(
        path: PathBuf,
        settings: &mut Settings,
        import: &mut ImportChoices,
    ) -> (Self, Option<String>) {
        let given = stored(&path);
        let warn =
            |error| format!("{} is damaged, so the settings are the defaults: {error}", path.display());
        let warning = given.as_ref().err().map(warn);
        (Self { known: exchange(given.unwrap_or_default(), settings, import), path }, warning)
    }

    /// Writes the settings that have changed. Another editor may have changed others meanwhile.
    pub(crate) fn write(&mut self, settings: &mut Settings, import: &mut ImportChoices) -> io::Result<()> {
        let before = std::mem::replace(&mut self.known, exchange(Values::new(), settings, import));
        if before == self.known {
            return Ok(());
        }
        let mut all = stored(&self.path).unwrap_or_default();
        all.extend(self.known.clone().into_iter().filter(|(name, value)| before.get(name) != Some(value)));
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(&self.path, serde_json::to_vec_pretty(&all)?)
    }
}

/// A missing file counts as empty.
fn stored(path: &std::path::Path) -> serde_json::Result<Values> {
    std::fs::read(path).map_or(Ok(Values::new()), |bytes| serde_json::from_slice(&bytes))
}

fn exchange(given: Values, settings: &mut Settings, import: &mut ImportChoices) -> Values {
    let mut all = Exchange { given, present: Values::new() };
    all.choice("theme", &mut settings.theme, &THEMES);
    all.choice("mouse", &mut settings.mouse, &Mouse::ALL);
    all.choice("orbit", &mut settings.orbit, &ORBITS);
    all.choice("display mode", &mut settings.mode, &DISPLAY_MODES);
    all.choice("grid", &mut settings.shows_grid, &SWITCH);
    all.choice("shadows", &mut settings.has_shadows, &SWITCH);
    all.choice("shapes of cameras and lights", &mut settings.shows_shapes, &SWITCH);
    all.choice("lights of the document", &mut settings.uses_scene_lights, &SWITCH);
    all.choice("select through", &mut settings.selects_through, &SWITCH);
    all.choice("hatch", &mut settings.is_hatched, &SWITCH);
    all.choice("gizmo axes", &mut settings.orientation, &GIZMO_AXES);
    all.choice("gizmo pivot", &mut settings.pivot, &GIZMO_PIVOTS);
    all.choice("unit shown", &mut settings.unit, &units("own"));
    all.choice("digits shown", &mut settings.digits, &DIGITS);
    all.choice("mesh of STEP", &mut import.quality, &QUALITIES);
    all.present
}

impl Exchange {
    fn choice<T: Copy + PartialEq>(&mut self, name: &str, value: &mut T, options: &[(T, &str)]) {
        let given = options.iter().find(|(_, text)| self.given.get(name).is_some_and(|given| given == text));
        if let Some(&(option, text)) = given.or_else(|| options.iter().find(|(option, _)| option == value)) {
            *value = option;
            self.present.insert(name.into(), text.into());
        }
    }
}
