//! The calls on a view.

use pleach::glam::{DVec3, UVec2};
use pleach::interop::{Error, Named, Overlay, Result};
use pleach::{
    Anchor, Appearance, Camera, Color, Coloring, DisplayMode, Gizmo, GizmoKind, GizmoOrientation, Instance,
    Label, MeasureKind, Modifiers, PickOptions, Plane, Projection, Scope, Selector, StandardView,
    SubshapeKind, Theme,
};
use serde::Deserialize;

use super::WebView;
use super::input::{Input, set_mouse};
use super::outline::OutlineCall;
use crate::document::Files;
use crate::wire::{Item, Json, Name, Vector, Wire, annotation_of, json, vector};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(crate) enum ViewCall {
    Input(Input, Vec<Name<Modifiers>>),
    Resize([u32; 2], f64),
    Outline(OutlineCall),
    Camera(),
    SetCamera {
        eye: Vector,
        target: Vector,
        up: Vector,
        projection: Name<Projection>,
        field_of_view: f64,
    },
    LookFrom(Name<StandardView>),
    Fit(Vec<Item>),
    Restore(String),
    Project(Vector),
    Pick([f64; 2], Vec<Name<SubshapeKind>>),
    Picture {
        size: Option<[u32; 2]>,
        background: Option<String>,
    },
    SetMode(Name<DisplayMode>),
    SetBackground(String),
    ShowOverlay(Name<Overlay>, bool),
    SetVisible(Vec<Item>, bool),
    Isolate(Option<Vec<Item>>, bool),
    ShowAll(),
    SetColors(Vec<(Item, String)>),
    ColorBy(Option<String>),
    SetLabels(Vec<(Item, String)>),
    Explode(f64),
    SetSections(Vec<(Vector, Vector)>, bool),
    ShowAnnotations(Option<Vec<String>>),
    FocusAnnotation(Option<String>),
    SetMouse(String),
    SetSelecting(Option<Vec<Name<SubshapeKind>>>),
    SetMeasuring(Option<Name<MeasureKind>>),
    SetGizmo {
        kind: Option<Name<GizmoKind>>,
        scope: Option<Name<Scope>>,
        orientation: Option<Name<GizmoOrientation>>,
        grid: Option<f64>,
        degrees: Option<f64>,
    },
}

fn background_of(name: &str) -> Result<Color> {
    Ok(match name {
        "dark" => Theme::Dark.background(),
        "light" => Theme::Light.background(),
        color => color.parse()?,
    })
}

fn picking(kinds: &[Name<SubshapeKind>]) -> PickOptions {
    PickOptions::default().with_subshapes(kinds.iter().map(|kind| kind.0))
}

impl WebView {
    pub(crate) fn run(&mut self, call: ViewCall, files: &mut Files) -> Result<Json> {
        let view = &self.shared.clone();
        let wire = Wire(view.document());
        let restyle =
            |change: &dyn Fn(Appearance) -> Appearance| view.change_appearance(|own, _| Ok(change(own)));
        self.is_state_stale |= !matches!(call, ViewCall::Input(..) | ViewCall::Outline(_));
        // The state does not list what is hidden, but an outline must hear of it.
        if matches!(call, ViewCall::SetVisible(..) | ViewCall::Isolate(..) | ViewCall::Restore(_)) {
            self.told = Json::Null;
        }
        match call {
            ViewCall::Input(input, modifiers) => {
                let is_ending = input.is_ending();
                input.push_to(view, &modifiers)?;
                // A call that follows a click must see what the click has done.
                if is_ending {
                    self.is_state_stale = true;
                    view.tick()?;
                }
            }
            ViewCall::Resize(size, scale_factor) => self.resize(size.into(), scale_factor)?,
            ViewCall::Outline(call) => return self.outline.run(call, view),
            ViewCall::Camera() => {
                let camera = view.read(|view, _| Ok(view.camera()))?;
                return Ok(json!({
                    "eye": vector(camera.eye()),
                    "target": vector(camera.target()),
                    "up": vector(camera.rotation() * DVec3::Y),
                    "projection": camera.projection().name(),
                    "fieldOfView": camera.field_of_view().to_degrees(),
                }));
            }
            ViewCall::SetCamera { eye, target, up, projection, field_of_view } => {
                let camera = Camera::default().with_field_of_view(field_of_view.to_radians())?;
                let camera = camera.looking_at(eye.into(), target.into(), up.into())?;
                view.with(|view, _| {
                    view.set_camera(camera.with_projection(projection.0));
                    Ok(())
                })?;
            }
            ViewCall::LookFrom(side) => view.look_from(side.0)?,
            ViewCall::Fit(items) => view.fit(&wire.instances(&items)?)?,
            ViewCall::Restore(name) => view.restore(&name)?,
            ViewCall::Project(point) => {
                return view.read(|view, _| {
                    Ok(json!(view.lens().project(point.into()).map(|own| own.pixel.to_array())))
                });
            }
            ViewCall::Pick(pixel, kinds) => {
                return view.read(|view, scene| {
                    wire.write_hit(scene, view.lens().pick(scene, pixel, &picking(&kinds))?)
                });
            }
            ViewCall::Picture { size, background } => {
                let background = background.as_deref().map(background_of).transpose()?;
                files.push(("picture.png".into(), self.picture(size.map(UVec2::from), background)?));
            }
            ViewCall::SetMode(mode) => view.change_display(|display| display.mode = mode.0)?,
            ViewCall::SetBackground(name) => {
                view.with(|view, _| Ok(view.set_background(background_of(&name)?)?))?
            }
            ViewCall::ShowOverlay(overlay, is_shown) => view.show_overlay(overlay.0, is_shown)?,
            ViewCall::SetVisible(items, is_visible) => {
                view.set_visible(&wire.instances(&items)?, is_visible)?
            }
            ViewCall::Isolate(items, ghosts) => {
                view.isolate(wire.optional_instances(items)?.as_deref(), ghosts)?
            }
            ViewCall::ShowAll() => restyle(&|own| own.without_isolation().hiding(Vec::<Instance>::new()))?,
            ViewCall::SetColors(colors) => {
                let entry =
                    |(item, color): &(Item, String)| Ok((wire.instance(item)?, color.parse::<Color>()?));
                let colors: Vec<(Instance, Color)> = colors.iter().map(entry).collect::<Result<_>>()?;
                restyle(&|own| {
                    let translucent = colors.iter().filter(|(_, color)| color.a < 1.0);
                    own.with_colors(colors.iter().map(|(own, color)| (own.clone(), color.with_alpha(1.0))))
                        .with_opacities(translucent.map(|(own, color)| (own.clone(), color.a)))
                })?;
            }
            ViewCall::ColorBy(key) => restyle(&|own| own.colored(key.as_deref().map(Coloring::by)))?,
            ViewCall::SetLabels(labels) => {
                let label = |(item, text): (Item, String)| {
                    let on = wire.element(&item)?;
                    view.read(|_, scene| {
                        Ok(Label::new(Anchor::in_middle(scene, on.instance, on.subshape)?, text))
                    })
                };
                view.set_labels(labels.into_iter().map(label).collect::<Result<_>>()?)?;
            }
            ViewCall::Explode(amount) => view.explode(amount)?,
            ViewCall::SetSections(planes, has_handles) => {
                let planes =
                    planes.into_iter().map(|(point, normal)| Plane::new(point.into(), normal.into()));
                view.set_sections(&planes.collect::<Result<Vec<_>, _>>()?, has_handles)?;
            }
            ViewCall::ShowAnnotations(keys) => {
                let ids =
                    keys.map(|keys| keys.iter().map(|key| annotation_of(key)).collect::<Result<_, Error>>());
                view.show_annotations(ids.transpose()?)?;
            }
            ViewCall::FocusAnnotation(key) => {
                view.focus_annotation(key.as_deref().map(annotation_of).transpose()?)?
            }
            ViewCall::SetMouse(preset) => set_mouse(view, &preset)?,
            ViewCall::SetSelecting(kinds) => {
                let selector =
                    kinds.map_or(Selector::disabled(), |own| Selector::default().with_picking(picking(&own)));
                view.with(|view, _| Ok(view.set_selector(selector)?))?;
            }
            ViewCall::SetMeasuring(kind) => view.set_measuring(kind.map(|own| own.0))?,
            ViewCall::SetGizmo { kind, scope, orientation, grid, degrees } => {
                view.set_gizmo(kind.map(|kind| {
                    let mut gizmo = Gizmo::new(kind.0, scope.map_or(Scope::ThisInstance, |own| own.0));
                    gizmo.orientation = orientation.map_or(GizmoOrientation::World, |own| own.0);
                    (gizmo.snapping.grid, gizmo.snapping.angle) = (grid, degrees.map(f64::to_radians));
                    gizmo
                }))?
            }
        }
        Ok(Json::Null)
    }
}
