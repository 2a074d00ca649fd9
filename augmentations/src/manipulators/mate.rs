use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Color, FaceShape, SubshapeKind};
use pleach_scene::{Instance, Mate, Scene, SceneError, Scope, Space, Subshape};
use pleach_view::{
    Augmentation, AugmentationError, Context, Response, Segment, Signal, Update, ViewError, Watch, actions,
};

use crate::common::style::marked_subshapes;

type Picked = (Instance, Subshape);

/// A tool that [mates](Mate) by two clicks: one on a face, an edge or a vertex of the part to move, and one on the part that
/// stays. If two flat faces would then lie in one plane with their parts far apart, the part also slides until the two clicked
/// points meet. Each mate is one undo step. Esc forgets the first click.
#[derive(Debug)]
#[non_exhaustive]
pub struct MateTool {
    /// The scope of the move.
    pub scope: Scope,
    /// As [`Mate::with_offset`].
    pub offset: f64,
    /// As [`Mate::with_flip`].
    pub is_flipped: bool,
    /// The colours of the subshape that was clicked, and of the one under the pointer.
    pub colors: [Color; 2],
    /// Whether the tool takes clicks.
    pub is_visible: bool,
    /// The first click, and what is under the pointer.
    picked: [Option<Picked>; 2],
    /// Where the first click has hit, in the space of its part.
    first_point: DVec3,
    watch: Watch<([Option<Picked>; 2], [Color; 2])>,
    segment: [Segment; 1],
}

impl MateTool {
    /// A tool that mates without an offset.
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            offset: 0.0,
            is_flipped: false,
            colors: [0xffae1f, 0x7cc4ff].map(Color::hex),
            is_visible: true,
            picked: Default::default(),
            first_point: DVec3::ZERO,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for MateTool {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if self.watch.has_changed(update, (self.picked.clone(), self.colors))
            || update.changes.affect_geometry()
        {
            let marks = self.picked.iter().zip(self.colors);
            self.segment[0].echoes = marks
                .flat_map(|(each, color)| marked_subshapes(update.scene, Vec::from_iter(each.clone()), color))
                .collect();
            self.segment[0].hidden_opacity = 0.3;
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let before = self.picked.clone();
        let [first, hovered] = &mut self.picked;
        let mut is_claimed = false;
        match signal {
            _ if !self.is_visible => (*first, *hovered) = (None, None),
            Signal::Move { position, is_superseded: false, .. }
                if context.input.buttons().held().len() == 0 =>
            {
                *hovered = pick(context, *position)?.map(|(picked, _)| picked);
                is_claimed = hovered.is_some();
            }
            Signal::Press(press)
                if press.starts(actions::SELECT)
                    && let Some(pixel) = press.position =>
            {
                let Some((clicked, point)) = pick(context, pixel)? else { return Ok(Response::Pass) };
                is_claimed = true;
                // A second click on the same part corrects the first.
                if let Some(moving) = first.take().filter(|moving| moving.0 != clicked.0) {
                    context.request_frame();
                    let mate = Mate::new(moving.clone(), clicked.clone())
                        .with_offset(self.offset)
                        .with_flip(self.is_flipped);
                    context.document.transaction("Mate", |edit| {
                        let moved = edit.mate(&mate, self.scope)?;
                        let slide =
                            slide(edit, [(&moving, self.first_point), (&clicked, point)], self.offset)?;
                        let slide = slide.filter(|_| !self.is_flipped).unwrap_or_default();
                        edit.transform([moved], DAffine3::from_translation(slide), Space::World, self.scope)
                    })?;
                    *hovered = None;
                } else {
                    (*first, self.first_point) = (Some(clicked), point);
                }
            }
            Signal::Press(press) if press.starts(actions::CANCEL) => is_claimed = first.take().is_some(),
            Signal::Leave | Signal::Cancel => *hovered = None,
            _ => {}
        }
        if self.picked != before {
            context.request_frame();
        }
        Ok(Response::claim_if(is_claimed))
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

/// The motion within the plane of two mated faces that makes their points meet. Parts whose boxes meet stay as they are, so
/// that one mate does not undo another.
fn slide(scene: &Scene, ends: [(&Picked, DVec3); 2], offset: f64) -> Result<Option<DVec3>, SceneError> {
    let [moving, fixed] = ends.map(|(&(ref part, face), point)| {
        let part = scene.follow(part)?;
        let shape = (face.kind == SubshapeKind::Face)
            .then(|| scene.face_geometry(&part, face))
            .transpose()?
            .map(|own| own.shape);
        let normal = if let Some(FaceShape::Plane { normal, .. }) = shape { Some(normal) } else { None };
        Ok::<_, SceneError>((
            normal,
            scene.world_bounds(&part)?.aabb(),
            scene.world_transform(&part)?.transform_point3(point),
        ))
    });
    let ((Some(_), own, from), (Some(normal), other, to)) = (moving?, fixed?) else { return Ok(None) };
    let gap = (own.min - other.max).max(other.min - own.max).max_element();
    Ok((gap > offset.abs() + own.size().length() * 1e-6).then(|| (to - from).reject_from(normal)))
}

/// With the point that is hit, in the space of its part.
fn pick(context: &Context<'_>, pixel: DVec2) -> Result<Option<(Picked, DVec3)>, ViewError> {
    let options = context.picking.clone().with_subshapes([
        SubshapeKind::Vertex,
        SubshapeKind::Edge,
        SubshapeKind::Face,
    ]);
    let hit = context.lens.pick(context.document.scene(), pixel, &options)?;
    let Some((subshape, hit)) = hit.and_then(|hit| Some((hit.subshape?, hit))) else { return Ok(None) };
    let to_part = context.lens.shown(context.document.scene()).world_transform(&hit.instance)?.inverse();
    Ok(Some(((hit.instance, subshape), to_part.transform_point3(hit.point))))
}
