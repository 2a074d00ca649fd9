use std::sync::Arc;

use egui::epaint::FontColorTransferFunction;
use egui::{
    Color32, Context, FallbackRequest, FontData, FontDefinitions, FontFamily, FontInsert, Id, LayerId, Order,
    Stroke, StrokeKind, SurrenderFocusOn, TextStyle, Theme,
};
use pleach::{FontFile, Fonts};

pub(crate) const FOCUS: Color32 = Color32::from_rgb(0x6c, 0xb2, 0xff);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xff, 0xc1, 0x5e);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x8f, 0x87);

pub(crate) fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    let own = Fonts::default();
    fonts.font_data.insert("sans".into(), font_data(own.main()).into());
    fonts.families.extend(
        [FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["sans".into()])),
    );
    context.set_fonts(fonts);
    context.add_font_provider(Arc::new(move |request: &FallbackRequest<'_>| {
        let file = own.file_for(request.cluster.chars().next()?)?;
        Some(FontInsert::new(&format!("{:?}", file.stamp()), font_data(&file), Vec::new()))
    }));
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.quit_shortcuts.clear();
        // A field must apply its value before a click elsewhere changes what it applies to.
        options.input_options.surrender_focus_on = SurrenderFocusOn::Presses;
    });
    context.all_styles_mut(|style| {
        // Nothing moves by itself, so that an idle editor draws nothing.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = [6.0, 5.0].into();
        style.spacing.button_padding = [6.0, 2.0].into();
        for (text, size) in [(TextStyle::Body, 12.5), (TextStyle::Button, 12.5), (TextStyle::Heading, 15.0)] {
            style.text_styles.insert(text, egui::FontId::proportional(size));
        }

        let visuals = &mut style.visuals;
        let grey = |level: u8| Color32::from_rgb(level, level + 3, level + 9);
        // Pleach blends in linear light, where coverage needs no boost.
        visuals.text_options.color_transfer_function = FontColorTransferFunction::Gamma(1.2);
        visuals.panel_fill = grey(0x22);
        visuals.window_fill = grey(0x2a);
        visuals.extreme_bg_color = grey(0x14);
        visuals.selection.bg_fill = Color32::from_rgb(0x2b, 0x54, 0x86);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.weak_text_color = Some(grey(0x96));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = grey(0xcc);
        widgets.inactive.fg_stroke.color = grey(0xdc);
        widgets.inactive.weak_bg_fill = grey(0x38);
        widgets.inactive.bg_fill = grey(0x38);
    });
}

fn font_data(file: &FontFile) -> FontData {
    FontData::from_blob(file.bytes(), file.index())
}

/// Draws a focus ring around the widget that has the keyboard focus.
pub(crate) fn show_focus(context: &Context) {
    if let Some(focused) = context.memory(|memory| memory.focused()).and_then(|id| context.read_response(id))
    {
        let layer = if context.any_popup_open() {
            focused.layer_id
        } else {
            LayerId::new(Order::Tooltip, Id::unique("focus"))
        };
        context.layer_painter(layer).rect_stroke(
            focused.interact_rect,
            2.0,
            Stroke::new(1.0, FOCUS),
            StrokeKind::Inside,
        );
    }
}
