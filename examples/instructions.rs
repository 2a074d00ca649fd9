//! Turns an assembly into step-by-step instructions: a picture and a printable drawing for each step, with balloons on
//! the parts that it adds.
//!
//!     cargo run --example instructions -- assembly.step folder

use std::path::PathBuf;

use pleach::{
    Appearance, Balloons, Color, DrawingOptions, Instance, PartsLayout, Projection, RendererOptions,
    StandardView, Trails, View,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [file, folder] = [1, 2].map(|index| std::env::args_os().nth(index).map(PathBuf::from));
    let (file, folder) = file.zip(folder).ok_or("give an assembly, and a folder for its instructions")?;
    std::fs::create_dir_all(&folder)?;
    let scene = pleach::import(&file)?.scene;
    let list = scene.parts_list(scene.root_instance(), PartsLayout::Flat)?;
    let explosion = pleach::explode(&scene, scene.root_instance())?;

    let mut view = View::new([1200, 900]);
    view.set_camera(view.camera().with_projection(Projection::Orthographic));
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.augmentations_mut().add(Trails::default());
    let balloons = view.augmentations_mut().add(Balloons::default());
    let mut renderer = pleach::headless_renderer(&RendererOptions::default())?;

    // Assembling is the explosion backwards.
    for (number, step) in (1..).zip(explosion.steps().iter().rev()) {
        let added = Vec::from_iter(step.moves.iter().map(|own| own.instance.clone()));
        let assemblies = added.iter().filter_map(Instance::parent);
        // The page shows the assemblies that grow, with this step's parts apart and those of later steps left out.
        let later =
            explosion.steps().iter().rev().skip(number).flat_map(|step| &step.moves).map(|own| &own.instance);
        let later = later.filter(|part| added.iter().any(|own| own.parent() == part.parent()));
        let apart = pleach::Explosion::new([step.clone()]);
        view.set_appearance(Appearance::default().isolating(assemblies).hiding(later).exploded(&apart, 1.0));
        view.augmentations_mut().get_mut(balloons).ok_or("the balloons are gone")?.only = Some(added);
        view.fit_all(&scene)?;

        let path = folder.join(format!("step-{number}"));
        renderer
            .render(&view.picture(&scene, [1800, 1350], Color::WHITE)?)?
            .save_png(path.with_extension("png"))?;
        let options = DrawingOptions::default().with_title(format!("Step {number}")).with_hidden_lines(false);
        std::fs::write(
            path.with_extension("pdf"),
            view.drawing(&scene, &options.with_parts_list(true))?.to_pdf()?,
        )?;

        let placed = view.augmentations().get(balloons).ok_or("the balloons are gone")?.placed();
        let rows = placed.iter().filter_map(|balloon| list.row_of(&balloon.instance));
        println!(
            "Step {number}: add {}",
            Vec::from_iter(rows.map(|row| format!("({}) {}", row.item, row.name))).join(", ")
        );
    }
    Ok(())
}
