use pleach_geometry::glam::DVec2;

/// What a painter has painted, for a vector drawing. Sizes are in pixels.
#[derive(Debug)]
pub(crate) enum Mark {
    Line(Vec<DVec2>),
    DashedLine(Vec<DVec2>),
    Polygon(Vec<DVec2>),
    Circle(DVec2, f64),
    Disc(DVec2, f64),
    Text { text: String, corners: [DVec2; 2], size: f32, has_plate: bool },
}
