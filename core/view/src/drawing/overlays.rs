//! Draws the segments of augmentations: what their painters have marked, and the lines and triangles that lie in the world.

use pleach_geometry::Topology;
use pleach_geometry::glam::{DVec2, DVec3};

use super::curves::lines_of;
use super::page::{Item, Pen, Shape, TEXT_UNIT};
use super::visibility::{MILLIMETRES_PER_PIXEL, Sight, Visibility};
use crate::augmentation::{Fonts, Mark, Placement, Segment};
use crate::error::ViewError;

/// In pixels. A smaller disc is a dot, and a larger one lies behind something else.
const MAX_DOT_RADIUS: f64 = 5.0;

pub(super) fn draw(segment: &Segment, sight: &Sight<'_>, fonts: &Fonts) -> Result<Vec<Item>, ViewError> {
    match segment.placement {
        Placement::World | Placement::OnTop => in_world(segment, sight),
        _ => Ok(segment.marks.iter().flat_map(|mark| on_screen(mark, sight, fonts)).collect()),
    }
}

fn on_screen(mark: &Mark, sight: &Sight<'_>, fonts: &Fonts) -> Vec<Item> {
    let polyline =
        |pixels: &[DVec2]| vec![Shape::Polyline(pixels.iter().map(|&pixel| sight.on_page(pixel)).collect())];
    let circle = |center: DVec2, radius: f64| {
        vec![Shape::circle(sight.on_page(center), radius * MILLIMETRES_PER_PIXEL)]
    };
    vec![match *mark {
        Mark::Line(ref pixels) | Mark::DashedLine(ref pixels) if pixels.len() < 2 => return Vec::new(),
        Mark::Line(ref pixels) => Item::Stroke(Pen::Annotation, polyline(pixels)),
        Mark::DashedLine(ref pixels) => Item::Stroke(Pen::DashedAnnotation, polyline(pixels)),
        Mark::Polygon(ref pixels) => Item::Fill { is_black: true, shapes: polyline(pixels) },
        Mark::Circle(center, radius) => Item::Stroke(Pen::Annotation, circle(center, radius)),
        Mark::Disc(center, radius) => {
            Item::Fill { is_black: radius <= MAX_DOT_RADIUS, shapes: circle(center, radius) }
        }
        Mark::Text { ref text, corners, size, has_plate } => {
            let layout = fonts.lay_out(text, size * MILLIMETRES_PER_PIXEL as f32 / TEXT_UNIT);
            let corners = corners.map(|corner| sight.on_page(corner));
            let start = (corners[0] + corners[1] - (layout.extent * TEXT_UNIT).as_dvec2()) * 0.5;
            let plate = Item::Fill {
                is_black: false,
                shapes: Vec::from_iter(has_plate.then(|| Shape::rectangle(corners))),
            };
            return vec![plate, Item::Text(layout, start)];
        }
    }]
}

fn in_world(Segment { scene, placement, .. }: &Segment, sight: &Sight<'_>) -> Result<Vec<Item>, ViewError> {
    let shows = |own: Visibility| {
        own == Visibility::Visible || (own == Visibility::Hidden && *placement == Placement::OnTop)
    };
    let (mut lines, mut triangles) = (Vec::new(), Vec::new());
    let mut cursor = scene.walk(scene.root_instance())?;
    while cursor.advance() {
        if !scene.look(&cursor.instance())?.visible {
            cursor.skip_children();
            continue;
        }
        let to_page = sight.to_page * cursor.world_transform();
        for mesh in cursor.node().visible_bodies().filter_map(|(_, body)| body.mesh()) {
            for curve in lines_of(mesh, &to_page, Pen::Annotation) {
                let pieces = sight.split(&curve.points, None, false)?.into_iter();
                lines
                    .extend(pieces.filter(|(own, _)| shows(*own)).map(|(_, points)| Shape::Polyline(points)));
            }
            let corners = mesh.corners().filter(|_| mesh.topology() == Topology::Triangles);
            for &[a, b, c] in
                Vec::from_iter(corners.map(|corner| to_page.transform_point3(corner))).as_chunks().0
            {
                if shows(sight.visibility((a + b + c) / 3.0, DVec2::X, None, false)?) {
                    // All run the same way round, so that none cancels another.
                    let ordered = if (b - a).cross(c - a).z < 0.0 { [a, c, b] } else { [a, b, c] };
                    triangles.push(Shape::Polyline(ordered.map(DVec3::truncate).into()));
                }
            }
        }
    }
    Ok(vec![Item::Stroke(Pen::Annotation, lines), Item::Fill { is_black: true, shapes: triangles }])
}
