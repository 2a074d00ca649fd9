//! The materials that a display mode and an appearance put in place of a scene's own.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::{AlphaMode, Color, LineKind, Material, Topology};
use rustc_hash::FxHashMap;

use super::appearance::InstanceStyle;
use crate::appearance::{Hatch, InstanceColors, Tint};
use crate::display::{DisplayMode, DisplayStyle};

const DARK_EDGE_COLOR: Color = Color::linear(0.008, 0.009, 0.012);
const LIGHT_EDGE_COLOR: Color = Color::linear(0.82, 0.85, 0.9);

pub(super) struct MaterialOverrides<'a> {
    display: &'a DisplayStyle,
    background: Color,
    colors: Option<Arc<InstanceColors>>,
    /// Keyed by the scene's material, the style, and whether the mesh is a surface. The value also says whether vertex
    /// colours apply.
    body_materials: FxHashMap<(*const Material, InstanceStyle, bool), (Arc<Material>, bool)>,
    /// Keyed by the style and the opacity in 64ths.
    edge_materials: FxHashMap<(InstanceStyle, usize), Arc<Material>>,
    /// Keyed by the plain material and the bits of the shade.
    hatched_materials: FxHashMap<(*const Material, u32), Arc<Material>>,
}

impl<'a> MaterialOverrides<'a> {
    pub(super) fn new(
        display: &'a DisplayStyle,
        background: Color,
        colors: Option<Arc<InstanceColors>>,
    ) -> Self {
        Self {
            display,
            background,
            colors,
            body_materials: FxHashMap::default(),
            edge_materials: FxHashMap::default(),
            hatched_materials: FxHashMap::default(),
        }
    }

    /// Gives a draw of a body its material in this view. Returns whether the body is drawn at all.
    pub(super) fn apply(&mut self, draw: &mut Draw, mut style: InstanceStyle) -> bool {
        let is_impostors = draw.mesh.speck_sides().is_some();
        if is_impostors && self.display.mode.is_line_drawing() {
            // A part as small as a point impostor would be all edges.
            draw.material = self.edge_material(style, 64);
            draw.vertex_colors = false;
            return true;
        }
        let is_surface = is_impostors || draw.mesh.topology() == Topology::Triangles;
        let mode = if is_surface { self.display.mode } else { DisplayMode::Shaded };
        match mode {
            // A smooth mesh without a silhouette would not show at all.
            DisplayMode::Wireframe if LineKind::skips_silhouettes_of(&draw.mesh) => style.is_ghost = true,
            DisplayMode::Wireframe => return false,
            DisplayMode::Shaded | DisplayMode::ShadedWithEdges
                if !style.is_ghost && self.tint_of(style) == Tint::default() =>
            {
                return true;
            }
            _ => {}
        }
        let key = (Arc::as_ptr(&draw.material), style, is_surface);
        if !self.body_materials.contains_key(&key) {
            self.body_materials.insert(key, self.overridden(&draw.material, style, mode));
        }
        (draw.material, draw.vertex_colors) = self.body_materials[&key].clone();
        true
    }

    pub(super) fn mode(&self) -> DisplayMode {
        self.display.mode
    }

    /// The material of edges, with its opacity scaled by `sixty_fourths` / 64.
    pub(super) fn edge_material(&mut self, style: InstanceStyle, sixty_fourths: usize) -> Arc<Material> {
        let mode = self.display.mode;
        let is_line_drawing = self.display.mode.is_line_drawing();
        let contrasting = if self.background.is_light() { DARK_EDGE_COLOR } else { LIGHT_EDGE_COLOR };
        let color = match (mode, self.tint_of(style).color) {
            _ if style.is_ghost => {
                self.display.ghost_color.with_alpha((self.display.ghost_color.a * 2.0).min(1.0))
            }
            (_, Some(color)) if is_line_drawing => color,
            (DisplayMode::Shaded | DisplayMode::ShadedWithEdges, _) => {
                self.display.edge_color.unwrap_or(DARK_EDGE_COLOR)
            }
            (DisplayMode::XRay, _) => self.display.edge_color.unwrap_or(contrasting.with_alpha(0.2)),
            _ => self.display.edge_color.unwrap_or(contrasting),
        };
        let line_material = || {
            let mut line_material = Material::unlit(color.with_alpha(color.a * sixty_fourths as f32 / 64.0));
            line_material.line_width = self.display.edge_width;
            Arc::new(line_material)
        };
        Arc::clone(self.edge_materials.entry((style, sixty_fourths)).or_insert_with(line_material))
    }

    pub(super) fn hatched(&mut self, plain: &Arc<Material>, hatch: Hatch) -> Arc<Material> {
        let key = (Arc::as_ptr(plain), hatch.shade.to_bits());
        Arc::clone(self.hatched_materials.entry(key).or_insert_with(|| Arc::new(hatch.material(plain))))
    }

    fn tint_of(&self, style: InstanceStyle) -> Tint {
        self.colors
            .as_ref()
            .map(|colors| colors.palette[style.color.unwrap_or(0) as usize])
            .unwrap_or_default()
    }

    fn overridden(&self, own: &Material, style: InstanceStyle, mode: DisplayMode) -> (Arc<Material>, bool) {
        let replacement = match mode {
            _ if style.is_ghost => Some(Material::new(self.display.ghost_color)),
            DisplayMode::HiddenLine => Some(Material::unlit(self.background.with_alpha(1.0))),
            _ => self.tint_of(style).color.map(Material::new),
        };
        let keeps_colors = replacement.is_none();
        let mut material = replacement.unwrap_or_else(|| own.clone());
        material.two_sided = own.two_sided;
        material.line_width = own.line_width;
        material.point_size = own.point_size;
        if let Some(opacity) = self.tint_of(style).opacity.filter(|_| !style.is_ghost) {
            material.color.a = opacity;
            material.alpha_mode = AlphaMode::Blend;
        }
        if mode == DisplayMode::XRay && !style.is_ghost {
            let opacity = if material.alpha_mode == AlphaMode::Blend { material.color.a } else { 1.0 };
            material.color.a = opacity.min(self.display.xray_opacity);
            material.alpha_mode = AlphaMode::Blend;
        }
        (Arc::new(material), keeps_colors)
    }
}
