//! Converts to and from the dataclasses of `pleach._records`.

use std::sync::Arc;

use pleach::glam::DVec3;
use pleach::interop::{DIGITS, Result, reading_name};
use pleach::{
    AlphaMode, Camera, ChangeKind, Changes, Edit, Light, LightKind, Material, Reading, Scene, Unit,
};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyString};

use super::Any;
use super::arrays::{color, color_tuple, finite, point, points_array};
use super::names::{Named, choice, named};
use super::objects::wrong_type;
use crate::error::OrRaise;
use crate::handles::{Mesh, Texture};

/// A body whose materials are values, and not yet ids of a scene.
pub(crate) struct Body {
    mesh: Arc<pleach::Mesh>,
    material: Option<Material>,
    name: String,
    id: Option<u64>,
    is_visible: bool,
    face_materials: Vec<(u64, Material)>,
}

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Any<'py>> {
    py.import("pleach._records")?.getattr(name)
}

pub(crate) fn record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> PyResult<Any<'py>> {
    class(py, name)?.call1(fields)
}

fn require_class(value: &Any<'_>, name: &str) -> PyResult<()> {
    if value.is_instance(&class(value.py(), name)?)? {
        Ok(())
    } else {
        Err(wrong_type(value, &format!("a {name}")))
    }
}

/// A `Material`, or just its colour.
pub(crate) fn material(value: &Any<'_>) -> PyResult<Material> {
    if value.is_instance_of::<PyString>() || !value.is_instance(&class(value.py(), "Material")?)? {
        return Ok(Material::new(color(value, "a colour")?));
    }
    let mut material = Material::new(color(&value.getattr("color")?, "a colour")?);
    material.metallic = value.getattr("metallic")?.extract()?;
    material.roughness = value.getattr("roughness")?.extract()?;
    material.name = value.getattr("name")?.extract()?;
    material.emissive = color(&value.getattr("emissive")?, "a colour")?;
    material.two_sided = value.getattr("two_sided")?.extract()?;
    material.unlit = value.getattr("unlit")?.extract()?;
    material.line_width = value.getattr("line_width")?.extract()?;
    material.point_size = value.getattr("point_size")?.extract()?;
    material.texture = value
        .getattr("texture")?
        .extract::<Option<Bound<'_, Texture>>>()?
        .map(|own| Arc::clone(&own.get().0));
    if let Some(cutoff) = value.getattr("alpha_cutoff")?.extract()? {
        material.alpha_mode = AlphaMode::Cutoff(cutoff);
    }
    material.validate().or_raise()?;
    Ok(material)
}

pub(crate) fn optional_material(value: Option<&Any<'_>>) -> PyResult<Option<Material>> {
    value.filter(|value| !value.is_none()).map(material).transpose()
}

pub(crate) fn material_record<'py>(py: Python<'py>, own: &Material) -> PyResult<Any<'py>> {
    let cutoff = if let AlphaMode::Cutoff(cutoff) = own.alpha_mode { Some(cutoff) } else { None };
    let (color, emissive, texture) =
        (color_tuple(own.color), color_tuple(own.emissive), own.texture.clone().map(Texture));
    let fields = (
        color,
        own.metallic,
        own.roughness,
        &own.name,
        emissive,
        own.two_sided,
        own.unlit,
        texture,
        cutoff,
        own.line_width,
        own.point_size,
    );
    record(py, "Material", fields)
}

impl Body {
    /// A `Body`, or just its mesh.
    pub(crate) fn of(value: &Any<'_>) -> PyResult<Self> {
        if let Ok(mesh) = value.cast::<Mesh>() {
            let mesh = Arc::clone(&mesh.get().0);
            return Ok(Self {
                mesh,
                material: None,
                name: String::new(),
                id: None,
                is_visible: true,
                face_materials: Vec::new(),
            });
        }
        require_class(value, "Body").map_err(|_| wrong_type(value, "a Mesh or a Body"))?;
        let face_materials =
            value.getattr("face_materials")?.call_method0("items")?.try_iter()?.map(|entry| {
                let (id, own): (u64, Any<'_>) = entry?.extract()?;
                Ok((id, material(&own)?))
            });
        Ok(Self {
            mesh: Arc::clone(&value.getattr("mesh")?.cast::<Mesh>()?.get().0),
            material: optional_material(Some(&value.getattr("material")?))?,
            name: value.getattr("name")?.extract()?,
            id: value.getattr("id")?.extract()?,
            is_visible: value.getattr("is_visible")?.extract()?,
            face_materials: face_materials.collect::<PyResult<_>>()?,
        })
    }

    pub(crate) fn read(scene: &Scene, part: pleach::NodeId) -> Result<Vec<Self>> {
        let material = |id| Ok::<_, pleach::SceneError>(Material::clone(scene.material(id)?));
        let read = |(index, body): (usize, &pleach::Body)| {
            Ok(Self {
                mesh: scene.load_mesh(part, index)?,
                material: body.material().map(material).transpose()?,
                name: body.name().into(),
                id: Some(body.id()),
                is_visible: body.is_visible(),
                face_materials: body
                    .face_materials()
                    .map(|(face, id)| Ok((face, material(id)?)))
                    .collect::<Result<_>>()?,
            })
        };
        scene.node(part)?.bodies().iter().enumerate().map(read).collect()
    }

    pub(crate) fn add_to(self, edit: &mut Edit<'_>, fallback: Option<&Material>) -> Result<pleach::Body> {
        let material =
            self.material.or(fallback.cloned()).map(|own| edit.find_or_add_material(own)).transpose()?;
        let faces =
            self.face_materials.into_iter().map(|(face, own)| Ok((face, edit.find_or_add_material(own)?)));
        let body =
            pleach::Body::new(self.mesh, material).with_face_materials(faces.collect::<Result<Vec<_>>>()?);
        let body = body.with_name(self.name).with_visible(self.is_visible);
        Ok(self.id.into_iter().fold(body, pleach::Body::with_id))
    }

    pub(crate) fn into_record(self, py: Python<'_>) -> PyResult<Any<'_>> {
        let faces = pyo3::types::PyDict::new(py);
        self.face_materials
            .iter()
            .try_for_each(|(face, own)| faces.set_item(face, material_record(py, own)?))?;
        let material = self.material.map(|own| material_record(py, &own)).transpose()?;
        record(py, "Body", (Mesh(self.mesh), material, self.name, self.id, self.is_visible, faces))
    }
}

pub(crate) fn camera(value: &Any<'_>) -> PyResult<Camera> {
    require_class(value, "Camera")?;
    let [eye, target, up] = ["eye", "target", "up"].map(|name| point(&value.getattr(name)?, name));
    let angle = value.getattr("field_of_view")?.extract::<f64>()?.to_radians();
    let camera =
        Camera::default().with_field_of_view(angle).or_raise()?.looking_at(eye?, target?, up?).or_raise()?;
    Ok(camera.with_projection(named(value.getattr("projection")?.extract()?)?))
}

pub(crate) fn camera_record(py: Python<'_>, camera: Camera) -> PyResult<Any<'_>> {
    let [eye, target, up] =
        [camera.eye(), camera.target(), camera.rotation() * DVec3::Y].map(<(f64, f64, f64)>::from);
    record(py, "Camera", (eye, target, up, camera.projection().name(), camera.field_of_view().to_degrees()))
}

pub(crate) fn light(value: &Any<'_>) -> PyResult<Light> {
    require_class(value, "Light")?;
    let [inner, outer] = value.getattr("cone")?.extract::<[f64; 2]>()?.map(f64::to_radians);
    let kinds = [
        ("directional", LightKind::Directional),
        ("point", LightKind::Point),
        ("spot", LightKind::Spot { inner, outer }),
    ];
    let mut light = Light::new(choice("the kind of light", &kinds, value.getattr("kind")?.extract()?)?);
    light.color = color(&value.getattr("color")?, "a colour")?;
    light.intensity = finite(value.getattr("intensity")?.extract()?, "an intensity")?;
    light.range = value.getattr("range")?.extract()?;
    Ok(light)
}

pub(crate) fn light_record<'py>(py: Python<'py>, light: &Light) -> PyResult<Any<'py>> {
    let (color, intensity, range) = (color_tuple(light.color), light.intensity, light.range);
    match light.kind {
        LightKind::Spot { inner, outer } => {
            record(py, "Light", ("spot", color, intensity, range, (inner.to_degrees(), outer.to_degrees())))
        }
        LightKind::Point => record(py, "Light", ("point", color, intensity, range)),
        _ => record(py, "Light", ("directional", color, intensity, range)),
    }
}

pub(crate) fn reading_record<'py>(
    py: Python<'py>,
    reading: &Reading,
    unit: Option<Unit>,
) -> PyResult<Any<'py>> {
    let value =
        if reading.kind == pleach::ReadingKind::Angle { reading.value.to_degrees() } else { reading.value };
    let points = reading.points.map(|points| points_array(py, points)).transpose()?;
    record(
        py,
        "Reading",
        (reading_name(reading), value, reading.format(unit, None, DIGITS), reading.is_approximate, points),
    )
}

pub(crate) fn changes_record<'py>(py: Python<'py>, changes: &Changes) -> PyResult<Any<'py>> {
    let kinds = ChangeKind::NAMES.iter().filter(|(_, kind)| changes.includes(*kind));
    let kinds = PyFrozenSet::new(py, kinds.map(|(name, _)| name))?;
    let nodes = Vec::from_iter(changes.nodes().into_iter().map(pleach::NodeId::to_u64));
    let links = Vec::from_iter(changes.links().into_iter().map(pleach::LinkId::to_u64));
    record(py, "Changes", (kinds, nodes, links, changes.needs_resync()))
}
