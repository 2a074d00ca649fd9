//! Cameras and lights. glTF ignores the scale of their nodes, so their lengths are converted here.

use std::f64::consts::FRAC_PI_2;

use pleach_geometry::{Camera, Projection};
use pleach_scene::{Light, LightKind};
use serde_json::{Value, json};

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

pub(super) fn camera(from: &Camera, scale: f64) -> Value {
    // glTF has no automatically fitted clipping planes.
    let (near, far) = from.depth_range().unwrap_or((from.distance() / 1000.0, from.distance() * 1000.0));
    let near = near * scale;
    let far = far * scale;
    let half = from.height() * scale / 2.0;
    if from.projection() == Projection::Orthographic {
        json!({ "type": "orthographic", "orthographic": { "xmag": half, "ymag": half, "znear": near, "zfar": far } })
    } else {
        let mut projection = json!({ "yfov": from.field_of_view(), "znear": near });
        if from.depth_range().is_some() {
            projection["zfar"] = far.into();
        }
        json!({ "type": "perspective", "perspective": projection })
    }
}

pub(super) fn light(from: &Light, scale: f64) -> Value {
    let mut light = match from.kind {
        LightKind::Directional => json!({ "type": "directional" }),
        LightKind::Spot { inner, outer } => {
            // glTF requires the inner angle to be strictly less than the outer.
            let outer = outer.clamp(1e-6, FRAC_PI_2);
            json!({ "type": "spot", "spot": { "innerConeAngle": inner.min(outer * 0.999_999), "outerConeAngle": outer } })
        }
        _ => json!({ "type": "point" }),
    };
    light["color"] = from.color.to_array().map(|value| value.clamp(0.0, 1.0))[..3].into();
    light["intensity"] = from.intensity.into();
    if from.kind != LightKind::Directional
        && let Some(range) = from.range
    {
        light["range"] = (range * scale).into();
    }
    light
}
