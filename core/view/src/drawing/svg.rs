use std::f64::consts::{FRAC_PI_2, TAU};

use pleach_geometry::glam::DVec2;

use super::page::{Drawing, Item, Pen, Shape, TEXT_UNIT, pieces_of};
use crate::augmentation::printable;

impl Drawing {
    /// An SVG file, in millimetres. Each kind of line is a group with a class, such as `visible`, `hidden` or `hatch`.
    /// Text is text, for which the viewer needs a font.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size.to_array().map(number);
        let mut svg = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" \
             height=\"{height}mm\" viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\" xml:space=\"preserve\">\n<title>{}</title>\n",
            escaped(&printable(&self.title))
        );
        for item in &self.items {
            svg += &match item {
                Item::Stroke(pen, shapes) => {
                    let (width, grey) = pen.width_and_grey();
                    let dashes = pen
                        .dashes()
                        .map_or(String::new(), |[dash, gap]| format!(" stroke-dasharray=\"{dash} {gap}\""));
                    let (class, color) = (class_of(*pen), format!("{grey:02x}").repeat(3));
                    let elements = String::from_iter(shapes.iter().map(element));
                    format!(
                        "<g class=\"{class}\" fill=\"none\" stroke=\"#{color}\" stroke-width=\"{width}\"{dashes}>\n{elements}</g>\n"
                    )
                }
                Item::Fill { is_black, shapes } => {
                    let color = if *is_black { "#000" } else { "#fff" };
                    format!("<path fill=\"{color}\" d=\"{}\"/>\n", String::from_iter(shapes.iter().map(path)))
                }
                Item::Text(layout, corner) => {
                    String::from_iter(layout.lines.iter().map(|(line, baseline)| {
                        let [x, y, size] = [
                            corner.x,
                            corner.y + f64::from(baseline * TEXT_UNIT),
                            f64::from(layout.size * TEXT_UNIT),
                        ]
                        .map(number);
                        format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\">{}</text>\n", escaped(line))
                    }))
                }
            };
        }
        svg + "</svg>\n"
    }
}

fn class_of(pen: Pen) -> &'static str {
    match pen {
        Pen::Visible => "visible",
        Pen::Tangent => "tangent",
        Pen::Hidden => "hidden",
        Pen::Hatch => "hatch",
        Pen::Annotation | Pen::DashedAnnotation => "annotation",
        Pen::Frame => "frame",
    }
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Arc(circle, [start, end]) if circle.radii.x == circle.radii.y && end - start > TAU - 1e-9 => {
            let [x, y, radius] = [circle.center.x, circle.center.y, circle.radii.x].map(number);
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"/>\n")
        }
        _ => format!("<path d=\"{}\"/>\n", path(shape)),
    }
}

fn path(shape: &Shape) -> String {
    match shape {
        Shape::Polyline(points) => format!("M{}", Vec::from_iter(points.iter().copied().map(pair)).join("L")),
        // The ends of a half circle would tell its centre badly, once they are rounded.
        Shape::Arc(ellipse, angles) => {
            let (radii, rotation) = (pair(ellipse.radii), number(ellipse.rotation.to_degrees()));
            let arcs = pieces_of(*angles, FRAC_PI_2)
                .map(|[_, end]| format!("A{radii} {rotation} 0 1 {}", pair(ellipse.at(end))));
            format!("M{}{}", pair(ellipse.at(angles[0])), String::from_iter(arcs))
        }
    }
}

fn pair(point: DVec2) -> String {
    format!("{} {}", number(point.x), number(point.y))
}

/// To a micrometre.
fn number(value: f64) -> f64 {
    (value * 1e3).round() / 1e3 + 0.0
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
