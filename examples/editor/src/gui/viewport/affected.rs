use pleach::{Augmentation, AugmentationError, Color, Echo, Instance, Material, Segment, Update, Watch};

/// Outlines the instances that an edit of the selection would change too.
#[derive(Default)]
pub(super) struct Affected {
    pub(super) instances: Vec<Instance>,
    watch: Watch<Vec<Instance>>,
    segment: [Segment; 1],
}

impl Augmentation for Affected {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if self.watch.has_changed(update, self.instances.clone()) {
            let mut line = Material::unlit(Color::hex(0xffab2e));
            line.line_width = 2.0;
            let [segment] = &mut self.segment;
            segment.echoes = vec![Echo::surface(self.instances.iter().cloned(), line).outlined(0.0)];
            segment.hidden_opacity = 0.4;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }
}
