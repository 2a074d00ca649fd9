use std::sync::Arc;

use egui::epaint::FontColorTransferFunction;
use egui::{
    Color32, Context, FallbackRequest, FontData, FontDefinitions, FontFamily, FontInsert, Id, Key, LayerId,
    Order, Shadow, Stroke, StrokeKind, SurrenderFocusOn, TextStyle, Theme, Visuals,
};
use pleach::{FontFile, Fonts};

pub(super) const ICON_FAMILY: &str = "icons";

pub(crate) fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    let own = Fonts::default();
    fonts.font_data.insert("sans".into(), font_data(own.main()).into());
    fonts.families.extend(
        [FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["sans".into()])),
    );
    let lowered = egui::FontTweak { y_offset_factor: 0.06, ..Default::default() };
    let icons = FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES).tweak(lowered);
    fonts.font_data.insert(ICON_FAMILY.into(), icons.into());
    fonts.families.insert(FontFamily::Name(ICON_FAMILY.into()), vec![ICON_FAMILY.into(), "sans".into()]);
    context.set_fonts(fonts);
    context.add_font_provider(Arc::new(move |request: &FallbackRequest<'_>| {
        let file = own.file_for(request.cluster.chars().next()?)?;
        Some(FontInsert::new(&format!("{:?}", file.stamp()), font_data(&file), Vec::new()))
    }));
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
        style.interaction.tooltip_delay = 0.35;
        style.spacing.item_spacing = [6.0, 5.0].into();
        style.spacing.button_padding = [7.0, 3.0].into();
        style.spacing.interact_size.y = 21.0;
        style.spacing.scroll =
            egui::style::ScrollStyle { bar_width: 6.0, ..egui::style::ScrollStyle::solid() };
        style.spacing.tooltip_width = 280.0;
        for (text, size) in [(TextStyle::Body, 12.5), (TextStyle::Button, 12.5), (TextStyle::Heading, 15.0)] {
            style.text_styles.insert(text, egui::FontId::proportional(size));
        }
        set_colors(&mut style.visuals);
    });
}

pub(crate) fn choose(context: &Context, theme: pleach::Theme) {
    context.set_theme(if theme == pleach::Theme::Light { Theme::Light } else { Theme::Dark });
}

fn set_colors(visuals: &mut Visuals) {
    let is_dark = visuals.dark_mode;
    let color = |dark: u32, light: u32| {
        let [_, red, green, blue] = if is_dark { dark } else { light }.to_be_bytes();
        Color32::from_rgb(red, green, blue)
    };
    // Pleach blends in linear light, which makes light text bold and dark text thin.
    visuals.text_options.color_transfer_function =
        FontColorTransferFunction::Gamma(if is_dark { 1.2 } else { 0.5 });
    visuals.panel_fill = color(0x22252b, 0xfafbfc);
    visuals.window_fill = color(0x2a2d34, 0xffffff);
    visuals.faint_bg_color = color(0x1b1d22, 0xeff1f4);
    visuals.extreme_bg_color = color(0x16181d, 0xedeff3);
    visuals.selection.bg_fill = color(0x25507f, 0xd2e6ff);
    visuals.selection.stroke.color = color(0xffffff, 0x0b4a94);
    visuals.weak_text_color = Some(color(0x9aa0ab, 0x5f6773));
    visuals.hyperlink_color = color(0x6cb2ff, 0x1268d0);
    visuals.warn_fg_color = color(0xffc15e, 0x9a5200);
    visuals.error_fg_color = color(0xff8f87, 0xc0271c);
    let line = Stroke::new(1.0, color(0x363a43, 0xd9dde3));
    visuals.window_stroke = line;
    visuals.popup_shadow =
        Shadow { offset: [0, 3], blur: 12, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.window_corner_radius = 8.into();
    visuals.menu_corner_radius = 6.into();
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = line;
    for (widget, text, fill) in [
        (&mut widgets.noninteractive, color(0xd2d6dd, 0x2a2f37), color(0x22252b, 0xfafbfc)),
        (&mut widgets.inactive, color(0xdfe2e8, 0x252a31), color(0x363a43, 0xe3e6eb)),
        (&mut widgets.hovered, color(0xffffff, 0x0e1116), color(0x434853, 0xd6dbe2)),
        (&mut widgets.active, color(0xffffff, 0x0e1116), color(0x4d5360, 0xc8ced7)),
        (&mut widgets.open, color(0xffffff, 0x0e1116), color(0x434853, 0xd6dbe2)),
    ] {
        (widget.fg_stroke.color, widget.bg_fill, widget.weak_bg_fill) = (text, fill, fill);
        (widget.corner_radius, widget.expansion) = (4.into(), 0.0);
    }
    for widget in [&mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        widget.bg_stroke.color = widget.bg_fill;
    }
}

fn font_data(file: &FontFile) -> FontData {
    FontData::from_blob(file.bytes(), file.index())
}

/// Draws a focus ring around the widget that has the keyboard focus, unless the pointer has put it there.
pub(crate) fn show_focus(context: &Context) {
    let moves_focus = |event: &egui::Event| match event {
        egui::Event::Key { key: Key::Tab | Key::F6 | Key::F10 | Key::ArrowUp | Key::ArrowDown, .. } => {
            Some(true)
        }
        egui::Event::PointerButton { .. } => Some(false),
        _ => None,
    };
    let by_key = context.input(|input| input.events.iter().rev().find_map(moves_focus));
    let is_shown = context.data_mut(|data| {
        let is_shown = data.get_temp_mut_or(Id::unique("focus"), false);
        *is_shown = by_key.unwrap_or(*is_shown);
        *is_shown
    });
    if let Some(focused) = context
        .memory(|memory| memory.focused())
        .filter(|_| is_shown)
        .and_then(|id| context.read_response(id))
    {
        let layer = if context.any_popup_open() {
            focused.layer_id
        } else {
            LayerId::new(Order::Tooltip, Id::unique("focus"))
        };
        context.layer_painter(layer).rect_stroke(
            focused.interact_rect,
            2.0,
            Stroke::new(1.5, context.global_style().visuals.hyperlink_color),
            StrokeKind::Inside,
        );
    }
}
