//! Tessellates an application's own surfaces: a solid of revolution, and a trimmed NURBS surface with a hole.

use pleach::glam::{DAffine3, DVec3};
use pleach::nurbs::{Brep, Curve, EdgeUse, Knots, NurbsError, Surface, Tolerance};
use pleach::{Body, Color, DisplayMode, Material, RendererOptions, Scene, StandardView, View};

/// A chess pawn: a surface of revolution that ends on its axis, and a flat foot. The two share one edge, so there is no
/// crack.
fn pawn() -> Result<Brep, NurbsError> {
    const RIM: u64 = 1;
    let outline = [[20., 0.], [22., 8.], [8., 12.], [5., 30.], [6., 38.], [16., 46.], [10., 58.], [0., 58.]]
        .map(|[x, z]| DVec3::new(x, 0.0, z));
    let outline = Curve::spline(Knots::clamped(3, outline.len())?, &outline, None)?;

    let mut brep = Brep::new();
    brep.add_closed_edge(RIM, &Curve::circle(DAffine3::IDENTITY, 20.0)?)?;
    brep.add_face(1, &Surface::revolution(&outline, DVec3::ZERO, DVec3::Z)?, [[EdgeUse::forward(RIM)]])?;
    brep.add_face(2, &Surface::plane(DAffine3::IDENTITY)?.reversed(), [[EdgeUse::backward(RIM)]])?;
    Ok(brep)
}

/// A surface that is trimmed by curves in its own (u, v) parameters, which run from 0 to 1.
fn canopy() -> Result<Brep, NurbsError> {
    let heights = [[20., 45., 20.], [50., 40., 50.], [20., 45., 20.]];
    let net = [0, 1, 2].map(|u| {
        [0, 1, 2].map(|v| DVec3::new((u as f64 - 1.0) * 60.0, (v as f64 - 1.0) * 60.0, heights[u][v]))
    });
    let surface = Surface::spline([Knots::clamped(2, 3)?, Knots::clamped(2, 3)?], net.as_flattened(), None)?;

    let mut brep = Brep::new();
    let middle = DAffine3::from_translation(DVec3::new(0.5, 0.5, 0.0));
    for (edge, radius) in [(1, 0.5), (2, 0.2)] {
        brep.add_closed_edge(edge, &Curve::on_surface(&surface, &Curve::circle(middle, radius)?)?)?;
    }
    brep.add_face(1, &surface, [[EdgeUse::forward(1)], [EdgeUse::backward(2)]])?;
    Ok(brep)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    for (name, brep, color) in [("Pawn", pawn()?, 0xd9822b), ("Canopy", canopy()?, 0x4f86c6)] {
        let tessellation = brep.tessellate(Tolerance::absolute(0.05)?)?;
        for (face, defect) in tessellation.defects() {
            eprintln!("{name}, face {face}: {defect}");
        }
        let mesh = tessellation.mesh().ok_or("no face could be meshed")?;
        println!("{name}: {} triangles, closed: {}", mesh.triangle_count(), tessellation.is_closed());

        let mut material = Material::new(Color::hex(color));
        material.two_sided = !tessellation.is_closed();
        scene.edit(|edit| {
            let material = edit.add_material(material)?;
            let part = edit.add_part(name, [Body::new(mesh.clone(), material)])?;
            edit.add_child(edit.root(), part, DAffine3::IDENTITY)
        })?;
    }

    let mut view = View::new([960, 600]);
    view.set_display(DisplayMode::ShadedWithEdges)?;
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(&scene)?;
    let path = std::env::temp_dir().join("own-surfaces.png");
    pleach::headless_renderer(&RendererOptions::default())?.render(&view.frame(&scene)?)?.save_png(&path)?;
    println!("{}", path.display());
    Ok(())
}
