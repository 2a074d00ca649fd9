//! The parts of glTF's JSON that are read. Transforms are f64, so that nodes far from the origin keep their precision.
//! Serde's error messages show the names of these types.

use std::collections::BTreeMap;
use std::fmt;

use pleach_geometry::glam::Affine2;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::formats::gltf::extras;
use crate::product_data::ProductData;
use crate::reader::ReadError;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        ReadError::malformed(if error.is_eof() {
            format!("the file is truncated: its JSON breaks off at line {}", error.line())
        } else {
            format!("it is not valid glTF: {error}")
        })
    })
}

/// An index, count or size. glTF allows `3.0` and `3e0` for 3.
#[derive(Deserialize, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[serde(try_from = "f64")]
pub(super) struct Int(pub(super) usize);

impl Int {
    /// The item that this index refers to.
    pub(super) fn of<'a, T>(self, items: &'a [T], what: &str) -> Result<&'a T, ReadError> {
        let missing =
            || ReadError::malformed(format!("there is no {what} {self}; the file has {}", items.len()));
        items.get(self.0).ok_or_else(missing)
    }
}

impl TryFrom<f64> for Int {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number);
        if fits {
            Ok(Self(number as usize))
        } else {
            Err(format!("{number:?} is not a whole number from 0 to 2³² − 1"))
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The version and extensions. They are parsed first, since an unsupported file may have any other structure.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
pub(super) struct Header {
    pub(super) asset: Asset,
    #[serde(default)]
    pub(super) extensions_used: Vec<String>,
    #[serde(default)]
    pub(super) extensions_required: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub(super) version: String,
    pub(super) min_version: Option<String>,
    #[serde(default)]
    pub(super) copyright: Value,
    #[serde(default)]
    pub(super) extras: Value,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct File {
    pub(super) scene: Option<Int>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    pub(super) materials: Vec<Material>,
    pub(super) textures: Vec<Texture>,
    pub(super) images: Vec<Image>,
    pub(super) samplers: Vec<Sampler>,
    pub(super) cameras: Vec<Camera>,
    pub(super) animations: Vec<IgnoredAny>,
    pub(super) skins: Vec<Skin>,
    pub(super) extensions: FileExtensions,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct FileExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub(super) punctual: Lights,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) name: Option<String>,
    pub(super) nodes: Vec<Int>,
    pub(super) extras: Extras,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(default)]
    pub(super) joints: Vec<Int>,
    pub(super) inverse_bind_matrices: Option<Int>,
}

/// What is read of an object's `extras`, which may hold anything.
#[derive(Deserialize, Default)]
#[serde(from = "Value")]
pub(super) struct Extras(pub(super) Option<Box<ProductData>>);

impl From<Value> for Extras {
    fn from(value: Value) -> Self {
        Self(Some(extras::read(&value)).filter(|data| !data.is_empty()).map(Box::new))
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<Int>,
    pub(super) mesh: Option<Int>,
    pub(super) skin: Option<Int>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) extras: Extras,
    pub(super) camera: Option<Int>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: NodeExtensions,
}

#[derive(Deserialize, Default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub(super) punctual: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct NodeLight {
    pub(super) light: Int,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub(super) attributes: BTreeMap<String, Int>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub(super) name: Option<String>,
    pub(super) primitives: Vec<Primitive>,
    #[serde(default)]
    pub(super) weights: Vec<f64>,
    #[serde(default)]
    pub(super) extras: Extras,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: BTreeMap<String, Int>,
    pub(super) indices: Option<Int>,
    pub(super) material: Option<Int>,
    pub(super) mode: Option<Int>,
    #[serde(default)]
    pub(super) targets: Vec<BTreeMap<String, Int>>,
    #[serde(default)]
    pub(super) extensions: PrimitiveExtensions,
}

#[derive(Deserialize, Default)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: Int,
    /// The id of each attribute in the Draco stream.
    pub(super) attributes: BTreeMap<String, Int>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<Int>,
    #[serde(default)]
    pub(super) byte_offset: Int,
    pub(super) component_type: Int,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: Int,
    #[serde(rename = "type")]
    pub(super) element_type: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: Int,
    pub(super) indices: SparseArray,
    pub(super) values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseArray {
    pub(super) buffer_view: Int,
    #[serde(default)]
    pub(super) byte_offset: Int,
    /// Present only for the indices.
    #[serde(default)]
    pub(super) component_type: Int,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: Int,
    #[serde(default)]
    pub(super) byte_offset: Int,
    pub(super) byte_length: Int,
    /// Zero means tightly packed.
    #[serde(default)]
    pub(super) byte_stride: Int,
    #[cfg(feature = "meshopt")]
    #[serde(default)]
    pub(super) extensions: ViewExtensions,
}

#[cfg(feature = "meshopt")]
#[derive(Deserialize, Default)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<Meshopt>,
}

#[cfg(feature = "meshopt")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: Int,
    #[serde(default)]
    pub(super) byte_offset: Int,
    pub(super) byte_length: Int,
    pub(super) byte_stride: Int,
    pub(super) count: Int,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
    pub(super) byte_length: Int,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Material {
    pub(super) name: Option<String>,
    pbr_metallic_roughness: Option<Pbr>,
    pub(super) emissive_factor: [f32; 3],
    pub(super) emissive_texture: Option<IgnoredAny>,
    pub(super) normal_texture: Option<IgnoredAny>,
    pub(super) occlusion_texture: Option<IgnoredAny>,
    pub(super) alpha_mode: AlphaMode,
    pub(super) alpha_cutoff: Option<f32>,
    pub(super) double_sided: bool,
    pub(super) extensions: MaterialExtensions,
}

impl Material {
    /// The metallic-roughness parameters, or else an approximation from the specular-glossiness extension.
    pub(super) fn pbr(&self) -> Pbr {
        self.pbr_metallic_roughness.unwrap_or_else(|| match &self.extensions.specular_glossiness {
            Some(specular_glossiness) => Pbr {
                base_color_factor: specular_glossiness.diffuse_factor,
                base_color_texture: specular_glossiness.diffuse_texture,
                metallic_factor: Some(0.0),
                roughness_factor: Some(1.0 - specular_glossiness.glossiness_factor.unwrap_or(1.0)),
                metallic_roughness_texture: None,
            },
            None => Pbr::default(),
        })
    }
}

#[derive(Deserialize, Default)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub(super) unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub(super) specular_glossiness: Option<Glossy>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Glossy {
    pub(super) diffuse_factor: Option<[f32; 4]>,
    pub(super) diffuse_texture: Option<TextureUse>,
    pub(super) glossiness_factor: Option<f32>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pbr {
    pub(super) base_color_factor: Option<[f32; 4]>,
    pub(super) base_color_texture: Option<TextureUse>,
    pub(super) metallic_factor: Option<f32>,
    pub(super) roughness_factor: Option<f32>,
    pub(super) metallic_roughness_texture: Option<IgnoredAny>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureUse {
    pub(super) index: Int,
    #[serde(default)]
    tex_coord: Int,
    #[serde(default)]
    extensions: TextureExtensions,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(default)]
struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: TextureTransform,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "camelCase", default)]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<Int>,
}

impl TextureUse {
    /// The index of the `TEXCOORD` set that the texture uses.
    pub(super) fn set(self) -> Int {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    pub(super) fn transform(self) -> Affine2 {
        let TextureTransform { offset, rotation, scale, .. } = self.extensions.transform;
        // The rotation is anticlockwise on the image, where v runs down.
        Affine2::from_scale_angle_translation(scale.unwrap_or([1.0; 2]).into(), -rotation, offset.into())
    }
}

#[derive(Deserialize)]
pub(super) struct Texture {
    pub(super) source: Option<Int>,
    pub(super) sampler: Option<Int>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub(super) uri: Option<String>,
    pub(super) buffer_view: Option<Int>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Sampler {
    pub(super) mag_filter: Int,
    pub(super) wrap_s: Int,
    pub(super) wrap_t: Int,
}

#[derive(Deserialize)]
pub(super) struct Camera {
    pub(super) name: Option<String>,
    pub(super) perspective: Option<Perspective>,
    pub(super) orthographic: Option<Orthographic>,
}

#[derive(Deserialize)]
pub(super) struct Perspective {
    pub(super) yfov: f64,
    pub(super) znear: Option<f64>,
    pub(super) zfar: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct Orthographic {
    pub(super) ymag: f64,
    pub(super) znear: Option<f64>,
    pub(super) zfar: Option<f64>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Lights {
    pub(super) lights: Vec<Light>,
}

#[derive(Deserialize)]
pub(super) struct Light {
    pub(super) name: Option<String>,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) color: Option<[f32; 3]>,
    pub(super) intensity: Option<f64>,
    pub(super) range: Option<f64>,
    #[serde(default)]
    pub(super) spot: Spot,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spot {
    pub(super) inner_cone_angle: Option<f64>,
    pub(super) outer_cone_angle: Option<f64>,
}
