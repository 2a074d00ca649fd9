//! Colours and layers.

use std::collections::BTreeMap;

use pleach_geometry::{AlphaMode, Material};
use rustc_hash::FxHashMap;

use super::part21::{Id, Instances, List, Real, Text, add};

/// Collects what the end of the file lists.
#[derive(Default)]
pub(super) struct Presentation {
    /// The style assignment of each colour, and the surface style in it.
    styles: FxHashMap<[u8; 4], [Id; 2]>,
    styled_items: Vec<Id>,
    layers: BTreeMap<String, Vec<Id>>,
}

impl Presentation {
    /// Colours an item, in place of the styled item `base` if there is one. Returns the new styled item.
    pub(super) fn style(
        &mut self,
        out: &mut Instances<'_>,
        item: Id,
        material: &Material,
        base: Option<Id>,
    ) -> Id {
        let [style, _] = self.styles(out, material);
        *self.styled_items.push_mut(match base {
            Some(base) => add!(out, "OVER_RIDING_STYLED_ITEM('color',({style}),{item},{base})"),
            None => add!(out, "STYLED_ITEM('color',({style}),{item})"),
        })
    }

    /// Colours an item in one occurrence. `path` has the relationship that places each component, outermost first.
    pub(super) fn style_occurrence(
        &mut self,
        out: &mut Instances<'_>,
        [item, base]: [Id; 2],
        material: &Material,
        path: &[Id],
    ) {
        let [style, _] = self.styles(out, material);
        let styled = add!(
            out,
            "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('color',({style}),{item},{base},{})",
            List(path)
        );
        self.styled_items.push(styled);
    }

    /// Colours an item in the one usage that has this representation.
    pub(super) fn style_usage(&mut self, out: &mut Instances<'_>, item: Id, material: &Material, usage: Id) {
        let [_, surface] = self.styles(out, material);
        let style = add!(out, "PRESENTATION_STYLE_BY_CONTEXT(({surface}),{usage})");
        self.styled_items.push(add!(out, "STYLED_ITEM('color',({style}),{item})"));
    }

    /// A styled item without a style, for the styles of occurrences to override.
    pub(super) fn unstyled(&mut self, out: &mut Instances<'_>, item: Id) -> Id {
        let none = add!(out, "PRESENTATION_STYLE_ASSIGNMENT((NULL_STYLE(.NULL.)))");
        *self.styled_items.push_mut(add!(out, "STYLED_ITEM('color',({none}),{item})"))
    }

    pub(super) fn add_to_layers(&mut self, item: Id, layers: &[String]) {
        for name in layers {
            self.layers.entry(name.clone()).or_default().push(item);
        }
    }

    pub(super) fn finish(self, out: &mut Instances<'_>, context: Id) {
        if !self.styled_items.is_empty() {
            let items = List(&self.styled_items);
            add!(out, "MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',{items},{context})");
        }
        for (name, items) in &self.layers {
            add!(out, "PRESENTATION_LAYER_ASSIGNMENT({},'',{})", Text(name), List(items));
        }
    }

    fn styles(&mut self, out: &mut Instances<'_>, material: &Material) -> [Id; 2] {
        let color = if material.alpha_mode == AlphaMode::Blend {
            material.color
        } else {
            material.color.with_alpha(1.0)
        };
        *self.styles.entry(color.to_srgb8()).or_insert_with_key(|&rgba| {
            let [red, green, blue, _] = rgba.map(|byte| Real(f64::from(byte) / 255.0));
            let colour = add!(out, "COLOUR_RGB('',{red},{green},{blue})");
            let fill = add!(out, "FILL_AREA_STYLE_COLOUR('',{colour})");
            let area = add!(out, "FILL_AREA_STYLE('',({fill}))");
            let mut elements = vec![add!(out, "SURFACE_STYLE_FILL_AREA({area})")];
            if rgba[3] < 255 {
                let transparent =
                    add!(out, "SURFACE_STYLE_TRANSPARENT({})", Real(f64::from(255 - rgba[3]) / 255.0));
                elements.push(add!(
                    out,
                    "SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,{colour},({transparent}))"
                ));
            }
            let side = add!(out, "SURFACE_SIDE_STYLE('',{})", List(&elements));
            let usage = add!(out, "SURFACE_STYLE_USAGE(.BOTH.,{side})");
            [add!(out, "PRESENTATION_STYLE_ASSIGNMENT(({usage}))"), usage]
        })
    }
}
