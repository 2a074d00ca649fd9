use pleach_geometry::glam::{DMat2, DQuat, DVec2, DVec3};
use pleach_geometry::{Camera, Color};
use pleach_scene::UpAxis;
use pleach_view::{
    Augmentation, AugmentationError, Context, Corner, Drag, DragStep, Inset, Lens, Painter, Region, Response,
    Segment, Signal, StandardView, TextStyle, Update, Watch, actions,
};

use super::cube_buttons::CubeButton;
use crate::common::polygons::convex_hull;

/// The chamfered cube's corners have these three coordinates, in every order and with every sign. They lie just inside
/// the inset.
const CORNER: [f64; 3] = [0.735, 0.56, 0.38];
const SIDES: [StandardView; 6] = {
    use StandardView::{Back, Bottom, Front, Left, Right, Top};
    [Front, Back, Left, Right, Top, Bottom]
};

/// A navigation cube that turns with the camera. A click on one of its faces, edges or corners flies the camera to look
/// from that side. Around it lie a [home button and four turn arrows](CubeButton).
#[derive(Debug)]
#[non_exhaustive]
pub struct ViewCube {
    /// The corner and the size of the cube.
    pub inset: Inset,
    /// The colour of the faces.
    pub color: Color,
    /// The colour of the face, edge or corner under the pointer.
    pub hover_color: Color,
    /// The style of the faces' names, on a cube of the default size.
    pub text: TextStyle,
    /// The names of the front, back, left, right, top and bottom.
    pub names: [String; 6],
    /// Whether the home button and the turn arrows are there. They reach 18 pixels beyond the inset.
    pub has_buttons: bool,
    /// The camera's rotation at home, or `None` for the isometric view.
    pub home: Option<DQuat>,
    /// Whether the cube is drawn.
    pub is_visible: bool,
    pointer: Option<DVec2>,
    /// The press in progress, and what was pressed.
    press: Option<(Drag, Target)>,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

/// Everything that the drawing of the cube depends on.
#[derive(Debug, PartialEq)]
struct RedrawKey {
    rotation: DQuat,
    up_axis: UpAxis,
    place: (Inset, [DVec2; 2], f64),
    hovered: Option<Target>,
    style: ([Color; 3], TextStyle, [String; 6], bool),
}

/// What the pointer can be on.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Target {
    /// With its direction.
    Facet(DVec3),
    Button(CubeButton),
}

/// A face, an edge or a corner of the cube that faces the camera.
struct Facet {
    /// Each component is −1, 0 or 1.
    direction: DVec3,
    outline: Vec<DVec2>,
}

impl ViewCube {
    /// The direction, from the target toward the eye, that a click on a pixel would look from.
    pub fn direction_at(&self, lens: &Lens, pixel: impl Into<DVec2>) -> Option<DVec3> {
        let pixel = pixel.into();
        let is_near =
            pixel.distance(self.inset.project(lens, DVec3::ZERO)) * 2.0 <= f64::from(self.inset.side);
        let is_hit =
            |facet: &Facet| Region::polygon(facet.outline.clone()).is_ok_and(|area| area.contains(pixel));
        if !is_near {
            return None;
        }
        self.facets(lens).into_iter().find(is_hit).map(|facet| facet.direction)
    }

    fn facets(&self, lens: &Lens) -> Vec<Facet> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let signed = |corner: DVec3| {
            (0..8).map(move |signs| {
                corner * DVec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 1.0 } else { -1.0 }))
            })
        };
        let corners: Vec<_> =
            orders.into_iter().flat_map(|order| signed(order.map(|at| CORNER[at]).into())).collect();
        let facet = |direction: DVec3| {
            let farthest = corners.iter().map(|corner| corner.dot(direction)).fold(0.0, f64::max);
            let facet_corners = corners.iter().filter(|corner| corner.dot(direction) > farthest - 1e-9);
            Facet {
                direction,
                outline: convex_hull(facet_corners.map(|&corner| self.inset.project(lens, corner))),
            }
        };
        let directions =
            (0..27).map(|code| DVec3::from([code % 3, code / 3 % 3, code / 9].map(f64::from)) - 1.0);
        let toward_eye = lens.camera().rotation() * DVec3::Z;
        directions
            .filter(|direction| self.inset.fits(lens) && direction.dot(toward_eye) > 1e-3)
            .map(facet)
            .collect()
    }

    fn draw(&self, update: &Update<'_>, hovered: Option<Target>) -> Result<Segment, AugmentationError> {
        let lens = update.lens;
        let mut painter = Painter::new(update);
        let facets = &self.facets(lens);
        let to_view = lens.camera().rotation().inverse();
        for Facet { direction, outline } in facets {
            let diffuse = (to_view * direction.normalize()).dot(DVec3::new(-0.3, 0.5, 0.81)).max(0.0) as f32;
            let is_face = direction.length_squared() == 1.0;
            let shaded =
                Color::BLACK.mixed(self.color, (0.5 + 0.5 * diffuse) * if is_face { 1.0 } else { 0.62 });
            painter.fill(
                outline,
                if hovered == Some(Target::Facet(*direction)) { self.hover_color } else { shaded },
            );
        }
        for facet in facets {
            painter.outline(&facet.outline, Color::BLACK.mixed(self.color, 0.07), 1.0);
        }
        for button in CubeButton::ALL.into_iter().filter(|_| self.has_buttons && !facets.is_empty()) {
            let resting =
                Color::BLACK.mixed(self.color, if update.background.is_light() { 0.85 } else { 0.55 });
            let fill = if hovered == Some(Target::Button(button)) { self.hover_color } else { resting };
            button.draw(&mut painter, &self.inset, lens, [fill, Color::BLACK.mixed(self.color, 0.07)]);
        }
        let style = self.text.with_size((self.text.size * self.inset.side as f32 / 116.0).clamp(1.0, 256.0));
        for (side, name) in SIDES.into_iter().zip(&self.names) {
            let facing = side.turn(lens.camera(), update.scene.up_axis()).rotation();
            let [right, down, out] = [DVec3::X, DVec3::NEG_Y, DVec3::Z].map(|axis| to_view * (facing * axis));
            if out.z > 0.2 && !facets.is_empty() {
                let slant = DMat2::from_cols(DVec2::new(right.x, -right.y), DVec2::new(down.x, -down.y));
                painter.slanted_text(
                    name,
                    self.inset.project(lens, facing * DVec3::Z * CORNER[0]),
                    slant,
                    &style,
                );
            }
        }
        Ok(painter.finish()?)
    }

    fn hovered(&self, lens: &Lens) -> Option<Target> {
        let pointer = self.pointer.filter(|_| self.is_visible)?;
        let button = || CubeButton::at(pointer, &self.inset, lens).filter(|_| self.has_buttons);
        self.direction_at(lens, pointer).map(Target::Facet).or_else(|| button().map(Target::Button))
    }
}

impl Default for ViewCube {
    fn default() -> Self {
        let mut inset = Inset::new(Corner::TopRight, 116);
        inset.margin = [20; 2];
        Self {
            inset,
            color: Color::hex(0xeef1f5),
            hover_color: Color::hex(0x8fc3ff),
            text: TextStyle::plain(Color::hex(0x1b2028)).with_size(14.0),
            names: ["Front", "Back", "Left", "Right", "Top", "Bottom"].map(String::from),
            has_buttons: true,
            home: None,
            is_visible: true,
            pointer: None,
            press: None,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for ViewCube {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let lens = update.lens;
        let hovered = self.hovered(update.lens);
        let key = RedrawKey {
            rotation: lens.camera().rotation(),
            up_axis: update.scene.up_axis(),
            place: (self.inset, lens.picture(), lens.pixel_ratio()),
            hovered,
            style: (
                [self.color, self.hover_color, update.background],
                self.text,
                self.names.clone(),
                self.has_buttons,
            ),
        };
        if self.watch.has_changed(update, key) {
            self.segment = [self.draw(update, hovered)?];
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
        let lens = context.lens;
        let before = self.hovered(context.lens);
        let can_hover = self.press.is_some() || context.input.buttons().held().len() == 0;
        self.pointer = match signal {
            Signal::Move { position, .. } => Some(*position).filter(|_| can_hover),
            Signal::Press(press) if press.starts(actions::SELECT) => press.position,
            Signal::Leave => None,
            _ => self.pointer,
        };
        let hovered = self.hovered(lens);
        if hovered != before {
            context.request_frame();
        }
        let step = self.press.as_mut().and_then(|(drag, _)| drag.track(signal, context.input));
        if let Some((_, target)) = self.press.take_if(|(drag, _)| drag.is_over())
            && step != Some(DragStep::Cancel)
            && hovered == Some(target)
        {
            let (camera, up_axis) = (lens.camera(), context.document.scene().up_axis());
            match target {
                Target::Facet(direction) => context.fly_to(looking_from(direction, camera, up_axis)?),
                Target::Button(home @ CubeButton::Home) => {
                    context.fly_to_all(home.turned(camera, self.home, up_axis)?)
                }
                Target::Button(arrow) => {
                    context.fly_to(arrow.turned(context.destination(), None, up_axis)?)
                }
            }
        }
        Ok(match signal {
            Signal::Press(press) if press.starts(actions::SELECT) && hovered.is_some() => {
                self.press = Drag::new(press, context.input).zip(hovered);
                Response::Claim
            }
            Signal::Move { .. } if hovered.is_some() => Response::Claim,
            _ => Response::claim_if(step.is_some()),
        })
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn looking_from(direction: DVec3, camera: Camera, up_axis: UpAxis) -> Result<Camera, AugmentationError> {
    Ok(match direction {
        top if top == up_axis.up() => StandardView::Top.turn(camera, up_axis),
        bottom if bottom == -up_axis.up() => StandardView::Bottom.turn(camera, up_axis),
        _ => camera.looking_along(-direction, up_axis.up())?,
    })
}
