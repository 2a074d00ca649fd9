use pleach_frame::{Beam, DirectionalLight, Lamp, Lighting};
use pleach_geometry::Color;
use pleach_geometry::glam::DVec3;
use pleach_scene::{Content, Light, LightKind, Listener, Scene, SceneError, Unit};

use super::style::Exposure;
use crate::camera::Lens;

/// This fraction of the view's ambient light stays under the scene's lights, so that no side is black.
const AMBIENT_FRACTION: f32 = 0.3;

/// The brightest light nodes of a scene, cached until the scene is edited.
#[derive(Debug, Default)]
pub(crate) struct SceneLights {
    listener: Listener,
    /// `None` until the lights have been found.
    placed: Option<Vec<PlacedLight>>,
}

#[derive(Debug)]
struct PlacedLight {
    light: Light,
    position: DVec3,
    axis: DVec3,
    /// The illuminance at the centre of the scene, if nothing dims the light.
    lux: f64,
}

impl SceneLights {
    /// `None` if the scene has no light that shines.
    pub(crate) fn lighting(
        &mut self,
        scene: &Scene,
        lens: &Lens,
        exposure: Exposure,
        view_lighting: &Lighting,
    ) -> Result<Option<Lighting>, SceneError> {
        if self.listener.read(scene).affect_geometry() {
            self.placed = None;
        }
        let placed = match &mut self.placed {
            Some(placed) => placed,
            none => none.insert(brightest_lights(scene)?),
        };
        let white = match exposure {
            Exposure::Lux(lux) => lux,
            Exposure::Automatic => placed.iter().map(|each| each.lux).sum(),
        };
        let to_view = lens.camera().rotation().inverse();
        let distance = lens.camera().distance();
        let mut lighting = view_lighting.clone();
        lighting.lights.clear();
        lighting.lamps.clear();
        lighting.sky = Color::BLACK.mixed(view_lighting.sky, AMBIENT_FRACTION);
        lighting.ground = Color::BLACK.mixed(view_lighting.ground, AMBIENT_FRACTION);
        for PlacedLight { light, position, axis, .. } in placed.iter() {
            let color = |lux: f64| {
                let [r, g, b, _] =
                    light.color.to_array().map(|part| (f64::from(part) * lux / white).clamp(0.0, 1e30));
                Color::linear(r as f32, g as f32, b as f32)
            };
            let axis = (to_view * *axis).as_vec3();
            let beam = match light.kind {
                LightKind::Point => None,
                LightKind::Spot { inner, outer } => Some(Beam::new(axis, inner as f32, outer as f32)),
                _ => {
                    lighting.lights.push(DirectionalLight::new(-axis, color(light.intensity)));
                    continue;
                }
            };
            let mut lamp = Lamp::new(
                (lens.to_view(*position) / distance).map(|part| part.clamp(-1e18, 1e18)).as_vec3(),
                color(light.intensity / (distance * meters(scene)).powi(2)),
            );
            lamp.range = light.range.map(|range| ((range / distance) as f32).max(1e-18));
            lamp.beam = beam;
            lighting.lamps.push(lamp);
        }
        Ok((!placed.is_empty()).then_some(lighting))
    }
}

fn brightest_lights(scene: &Scene) -> Result<Vec<PlacedLight>, SceneError> {
    let bounds = scene.bounds(scene.root())?;
    let mut placed = Vec::new();
    let center = if bounds.is_empty() { DVec3::ZERO } else { bounds.sphere().center };
    let radius = if bounds.is_empty() { 1.0 } else { bounds.sphere().radius };
    for (id, node) in scene.nodes() {
        let &Content::Light(light) = node.content() else { continue };
        for instance in scene.instances_of(id)? {
            let world = scene.world_transform(&instance)?;
            // A lamp at the very centre lights geometry that is some distance away.
            let distance = world.translation.distance(center).max(radius * 0.5) * meters(scene);
            let spread = if light.kind == LightKind::Directional { 1.0 } else { distance * distance };
            let lux =
                light.intensity * f64::from(light.color.r.max(light.color.g).max(light.color.b)) / spread;
            if scene.look(&instance)?.visible && lux > 0.0 && lux.is_finite() {
                let axis = (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z);
                placed.push(PlacedLight { light, position: world.translation, axis, lux });
            }
        }
        placed.sort_by(|a, b| b.lux.total_cmp(&a.lux));
        placed.truncate(Lighting::MAX_LIGHTS);
    }
    Ok(placed)
}

fn meters(scene: &Scene) -> f64 {
    scene.unit().map_or(1.0, |unit| unit.length_in(Unit::Meter))
}
