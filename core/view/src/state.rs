//! All that a saved view holds, as plain data.

use pleach_geometry::glam::DVec2;
use pleach_geometry::{Camera, Plane};
use pleach_scene::{
    AnnotationId, Attribute, Edit, SHOWN_ANNOTATIONS, SavedView, SavedViewId, Scene, SceneError, Target,
};
use serde::{Deserialize, Serialize};

use crate::appearance::{Appearance, StoredAppearance};
use crate::display::DisplayMode;

/// On a saved view. Its camera and its annotations are kept where imported views have theirs.
const STATE: Attribute<ViewState> = Attribute::new("pleach:view_state");

/// The whole of what a view shows: camera, display mode, appearance, sections and annotations.
///
/// It can be [saved](Self::save) in the document, where it follows its instances through edits. An application can also
/// keep it with serde, for the same document. Of a [`Coloring`](crate::Coloring), it holds the key and not the palette.
///
/// ```
/// use pleach::{Appearance, Document, View, ViewState};
///
/// let mut document = Document::new(pleach::sample::car());
/// let axle = document.scene().find("/Front axle")?;
/// let mut view = View::new([800, 600]);
/// view.set_appearance(Appearance::default().hiding([&axle]));
/// let state = view.state(document.scene());
/// let saved = document.transaction("Keep a view", |edit| state.save(edit, "No front axle"))?;
///
/// let mut other = View::new([400, 300]);
/// other.set_state(document.scene(), &ViewState::of_saved(document.scene(), saved)?)?;
/// assert!(!other.lens().shows(document.scene(), &axle));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ViewState {
    /// The camera.
    pub camera: Camera,
    /// The [lens shift](crate::View::set_lens_shift).
    pub lens_shift: DVec2,
    /// With `None`, a view keeps its display mode.
    pub mode: Option<DisplayMode>,
    /// The clip planes, of the view and of its sections.
    pub sections: Vec<Plane>,
    /// The annotations that show. With `None`, they are those that are switched on.
    pub annotations: Option<Vec<AnnotationId>>,
    appearance: StoredAppearance,
}

impl ViewState {
    /// The state of a saved view. One that is only a camera shows the scene as it is.
    pub fn of_saved(scene: &Scene, id: SavedViewId) -> Result<Self, SceneError> {
        Ok(Self {
            camera: scene.saved_view(id)?.camera,
            annotations: SHOWN_ANNOTATIONS.get(scene, Target::SavedView(id))?,
            ..STATE.get(scene, Target::SavedView(id))?.unwrap_or_default()
        })
    }

    /// Adds a saved view with this state.
    pub fn save(&self, edit: &mut Edit<'_>, name: impl Into<String>) -> Result<SavedViewId, SceneError> {
        let id = edit.add_saved_view(SavedView::new(name, self.camera))?;
        STATE.set(edit, Target::SavedView(id), &Self { annotations: None, ..self.clone() })?;
        self.annotations
            .iter()
            .try_for_each(|shown| SHOWN_ANNOTATIONS.set(edit, Target::SavedView(id), shown))?;
        Ok(id)
    }

    /// The appearance, without the instances that have been deleted.
    pub fn appearance(&self, scene: &Scene) -> Appearance {
        self.appearance.resolve(scene)
    }

    /// Replaces the appearance.
    pub fn set_appearance(&mut self, scene: &Scene, appearance: &Appearance) {
        self.appearance = StoredAppearance::new(scene, appearance);
    }
}
