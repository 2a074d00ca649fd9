//! What slicers add to a package.

use std::collections::HashMap;

use super::package::Package;
use crate::import::Job;

/// Bambu Studio and OrcaSlicer keep the names of objects here, and not in the model.
const SETTINGS: &str = "metadata/model_settings.config";

/// The names of objects by their ids, which these programs keep unique in the whole package.
pub(super) fn names(package: &mut Package<'_>, job: &mut Job) -> HashMap<u32, String> {
    if package.names().any(|name| name.ends_with(".config") || name.ends_with(".gcode")) {
        job.warnings
            .add("the slicer's settings are left out, so modifiers and negative parts show as solids");
    }
    let mut names = HashMap::new();
    // Without the part, or past a fault in it, objects keep the names that the model gives them.
    _ = package.parse(SETTINGS, job, |xml, root, _, _| {
        let mut open = vec![(root, None)];
        while let Some((parent, owner)) = open.last() {
            match xml.child_of(parent)? {
                None => _ = open.pop(),
                Some(tag) if matches!(tag.name(), "object" | "part") => {
                    let id = tag.index("id")?;
                    open.push((tag, id));
                }
                Some(tag) if tag.text("key")?.as_deref() == Some("name") => {
                    names.extend(owner.zip(tag.text("value")?.map(String::from)));
                }
                Some(_) => {}
            }
        }
        Ok(())
    });
    names
}
