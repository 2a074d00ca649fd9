//! The `render` subcommand.

mod display_options;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use pleach::glam::UVec2;
use pleach::metadata::SHOWN_ANNOTATIONS;
use pleach::{Projection, StandardView, Target, View};

use super::model::Model;
use crate::common::backend::BackendArguments;
use crate::common::import::ImportArguments;
use crate::common::messages::{printable, warn};

/// With four samples, a square of this side already takes 2 GiB.
const MAX_IMAGE_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file [default: a sample car]
    file: Option<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png", value_parser = PathBufValueParser::new().try_map(parse_png_path))]
    output: PathBuf,
    #[command(flatten)]
    backend: BackendArguments,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = parse_size)]
    size: UVec2,
    /// The side to look from: iso in perspective, the others in parallel projection
    #[arg(long, default_value = "iso", ignore_case = true)]
    view: Side,
    /// Use the camera and the annotations of the saved view with this name
    #[arg(long, value_name = "NAME", conflicts_with = "view")]
    saved_view: Option<String>,
    /// Highlight a path from `info --paths`, or the group at the start of one; may be repeated [default: a
    /// document's own selection]
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    select: Vec<String>,
    #[command(flatten)]
    display: display_options::Options,
    #[command(flatten)]
    import: ImportArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    Iso,
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<()> {
    arguments.display.check();
    let mut model = Model::open(arguments.file.as_deref(), &arguments.import)?;
    model.report_warnings();
    let mut view = view(arguments, &mut model).with_context(|| model.name.clone())?;
    let start = Instant::now();
    let mut frame = view.frame(model.document.scene()).with_context(|| model.name.clone())?;
    let compose_time = start.elapsed();

    let mut renderer = pleach::headless_renderer(&arguments.backend.options())?;
    // The statistics overlay shows the previous frame, so one is drawn first.
    if arguments.display.shows_statistics() {
        let start = Instant::now();
        let stats = renderer.draw(&frame).with_context(|| model.name.clone())?;
        renderer.read_image()?;
        view.note_drawn(stats, compose_time + start.elapsed());
        frame = view.frame(model.document.scene())?;
    }
    if view.drawn_error() > 0.0 {
        let warning =
            format!("it is too large to draw exactly, and may be off by {:.1} pixels", view.drawn_error());
        warn(&model.name, &[warning]);
    }
    warn(&model.name, &Vec::from_iter(model.document.read_errors().iter().map(ToString::to_string)));
    let image = renderer.render(&frame).context(model.name)?;
    let output = printable(&arguments.output.display().to_string());
    image.save_png(&arguments.output).with_context(|| format!("{output} cannot be written"))?;
    Ok(writeln!(out, "{output}: drawn by {}", renderer.info())?)
}

fn view(arguments: &Arguments, model: &mut Model) -> Result<View> {
    model.select(&arguments.select)?;
    let scene = model.document.scene();

    let mut view = View::new(arguments.size);
    if let Some(name) = &arguments.saved_view {
        let (id, saved) = scene.saved_views().find(|(_, each)| each.name == *name).with_context(|| {
            let names = Vec::from_iter(scene.saved_views().map(|(_, each)| each.name.as_str()));
            format!(
                "it has no saved view {name:?}, {}",
                if names.is_empty() { "nor any other".into() } else { format!("only {names:?}") }
            )
        })?;
        arguments.display.apply(
            &mut view,
            scene,
            SHOWN_ANNOTATIONS.get(scene, Target::SavedView(id))?.as_deref(),
        )?;
        view.set_camera(saved.camera);
        return Ok(view);
    }
    arguments.display.apply(&mut view, scene, None)?;
    if arguments.view != Side::Iso {
        view.set_camera(view.camera().with_projection(Projection::Orthographic));
    }
    view.look_from(arguments.view.into(), scene.up_axis());
    view.fit_all(scene)?;
    Ok(view)
}

fn parse_png_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("pictures are written as PNG, so the name must end in .png")
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_IMAGE_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("give a width and a height from 1 to {MAX_IMAGE_SIDE}, as in 1280x800"))
}

impl From<Side> for StandardView {
    fn from(side: Side) -> Self {
        match side {
            Side::Iso => Self::Isometric,
            Side::Front => Self::Front,
            Side::Back => Self::Back,
            Side::Left => Self::Left,
            Side::Right => Self::Right,
            Side::Top => Self::Top,
            Side::Bottom => Self::Bottom,
        }
    }
}
