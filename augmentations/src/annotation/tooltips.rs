use pleach_geometry::glam::DVec2;
use pleach_scene::Instance;
use pleach_view::{
    Augmentation, AugmentationError, Binding, Bindings, Cause, Painter, PointerEventKind, Segment, TextStyle,
    Trigger, Update, Watch,
};

/// The offset from the pointer to the text, in pixels. It keeps the text clear of the cursor.
const OFFSET: DVec2 = DVec2::new(14.0, 20.0);

/// Tooltips: the [hover texts](Trigger::hover_text) of the instance under the pointer, each with the button or key to
/// press.
///
/// A tooltip stays where it appeared, so moving over one part draws no frames. It is hidden while a button is held.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tooltips {
    /// The style of the text.
    pub text: TextStyle,
    /// Whether tooltips are drawn.
    pub is_visible: bool,
    watch: Watch<(Option<Instance>, String, TextStyle, ViewportKey)>,
    segment: [Segment; 1],
}

/// The corners of the viewport, and the device pixel ratio.
type ViewportKey = ([DVec2; 2], f64);

impl Default for Tooltips {
    fn default() -> Self {
        Self {
            text: TextStyle::default(),
            is_visible: true,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for Tooltips {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let pointer = update.input.pointer().filter(|_| update.input.buttons().held().len() == 0);
        let triggers = update.hover_triggers.iter().filter(|_| pointer.is_some());
        let mut lines: Vec<_> =
            triggers.filter_map(|(_, trigger)| tooltip_line(trigger, update.input.bindings())).collect();
        lines.dedup();
        let text = lines.join("\n");
        let hovered = update.hover_triggers.first().map(|(instance, _)| instance.clone());
        if self.watch.has_changed(
            update,
            (hovered, text.clone(), self.text, (update.lens.picture(), update.lens.pixel_ratio())),
        ) {
            let mut painter = Painter::new(update);
            let [min, max] = update.lens.picture();
            if let Some(at) = pointer.filter(|_| !text.is_empty()).map(|pointer| pointer.position) {
                painter.text_with(&text, &self.text, |size| {
                    let overflows = (at + OFFSET + size).cmpgt(max);
                    DVec2::select(overflows, at - size - 4.0, at + OFFSET).max(min)
                });
            }
            self.segment = [painter.finish()?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn tooltip_line(trigger: &Trigger, bindings: &Bindings) -> Option<String> {
    let text = Some(&trigger.hover_text).filter(|text| trigger.shows_feedback && !text.is_empty())?;
    let binding = match &trigger.cause {
        _ if matches!(trigger.kind, PointerEventKind::Enter | PointerEventKind::Leave) => None,
        Cause::Button(button) => Some(Binding::new(*button)),
        Cause::Action(action) => bindings.of(action).first().copied(),
        _ => None,
    };
    Some(binding.map_or_else(|| text.clone(), |binding| format!("{binding}: {text}")))
}
