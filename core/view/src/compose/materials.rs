//! The materials that a display mode and an appearance put in place of a scene's own.

use std::sync::Arc;

use pleach_frame::Draw;
use pleach_geometry::{AlphaMode, Color, LineKind, Material, Topology};
use rustc_hash::FxHashMap;

use super::appearance::Mark;
use crate::appearance::Colors;
use crate::display::{DisplayMode, DisplayStyle};

const DARK_INK: Color = Color::linear(0.008, 0.009, 0.012);
const LIGHT_INK: Color = Color::linear(0.82, 0.85, 0.9);
const UNCOLORED: Color = Color::linear(0.42, 0.43, 0.45);

pub(super) struct Palette<'a> {
    display: &'a DisplayStyle,
    background: Color,
    colors: Option<Arc<Colors>>,
    /// By the scene's material, and whether the mesh is one of triangles. Each says whether vertex colours count.
    paints: FxHashMap<(*const Material, Mark, bool), (Arc<Material>, bool)>,
    /// Also by their quarters of opacity.
    inks: FxHashMap<(Mark, usize), Arc<Material>>,
}

impl<'a> Palette<'a> {
    pub(super) fn new(display: &'a DisplayStyle, background: Color, colors: Option<Arc<Colors>>) -> Self {
        Self { display, background, colors, paints: FxHashMap::default(), inks: FxHashMap::default() }
    }

    /// Gives a draw of a body its material in this view. Returns whether it is drawn at all.
    pub(super) fn paint(&mut self, draw: &mut Draw, mut mark: Mark) -> bool {
        let is_impostors = draw.mesh.speck_sides().is_some();
        if is_impostors && self.display.mode.is_drawing() {
            // What is so small would be all edges.
            draw.material = self.edge_ink(mark, 4);
            draw.vertex_colors = false;
            return true;
        }
        let is_surface = is_impostors || draw.mesh.topology() == Topology::Triangles;
        let mode = if is_surface { self.display.mode } else { DisplayMode::Shaded };
        match mode {
            // A smooth mesh without contours would not show at all.
            DisplayMode::Wireframe if LineKind::skips_silhouettes_of(&draw.mesh) => mark.is_ghost = true,
            DisplayMode::Wireframe => return false,
            DisplayMode::Shaded | DisplayMode::ShadedWithEdges if !mark.is_ghost && self.colors.is_none() => {
                return true;
            }
            _ => {}
        }
        let key = (Arc::as_ptr(&draw.material), mark, is_surface);
        if !self.paints.contains_key(&key) {
            self.paints.insert(key, self.repainted(&draw.material, mark, mode));
        }
        (draw.material, draw.vertex_colors) = self.paints[&key].clone();
        true
    }

    pub(super) fn mode(&self) -> DisplayMode {
        self.display.mode
    }

    /// With so many quarters of its opacity.
    pub(super) fn edge_ink(&mut self, mark: Mark, quarters: usize) -> Arc<Material> {
        let mode = self.display.mode;
        let is_drawing = self.display.mode.is_drawing();
        let contrasting = if self.background.is_light() { DARK_INK } else { LIGHT_INK };
        let color = match (mode, self.color_of(mark)) {
            _ if mark.is_ghost => {
                self.display.ghost_color.with_alpha((self.display.ghost_color.a * 2.0).min(1.0))
            }
            (_, Some(color)) if is_drawing => color,
            (DisplayMode::Shaded | DisplayMode::ShadedWithEdges, _) => {
                self.display.edge_color.unwrap_or(DARK_INK)
            }
            (DisplayMode::XRay, _) => self.display.edge_color.unwrap_or(contrasting.with_alpha(0.2)),
            _ => self.display.edge_color.unwrap_or(contrasting),
        };
        let ink = || {
            let mut ink = Material::unlit(color.with_alpha(color.a * quarters as f32 / 4.0));
            ink.line_width = self.display.edge_width;
            Arc::new(ink)
        };
        Arc::clone(self.inks.entry((mark, quarters)).or_insert_with(ink))
    }

    fn color_of(&self, mark: Mark) -> Option<Color> {
        self.colors
            .as_ref()
            .map(|colors| mark.color.map_or(UNCOLORED, |index| colors.palette[index as usize]))
    }

    fn repainted(&self, own: &Material, mark: Mark, mode: DisplayMode) -> (Arc<Material>, bool) {
        let replacement = match mode {
            _ if mark.is_ghost => Some(Material::new(self.display.ghost_color)),
            DisplayMode::HiddenLine => Some(Material::unlit(self.background.with_alpha(1.0))),
            _ => self.color_of(mark).map(Material::new),
        };
        let keeps_colors = replacement.is_none();
        let mut material = replacement.unwrap_or_else(|| own.clone());
        material.two_sided = own.two_sided;
        material.line_width = own.line_width;
        material.point_size = own.point_size;
        if mode == DisplayMode::XRay && !mark.is_ghost {
            let opacity = if material.alpha_mode == AlphaMode::Blend { material.color.a } else { 1.0 };
            material.color.a = opacity.min(self.display.xray_opacity);
            material.alpha_mode = AlphaMode::Blend;
        }
        (Arc::new(material), keeps_colors)
    }
}
