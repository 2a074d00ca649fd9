//! The `render` subcommand.

mod display_options;
mod values;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use pleach::glam::UVec2;
use pleach::{Color, DrawingOptions, Eye, Frame, Projection, Scene, StandardView, View, ViewState};

use super::model::Model;
use crate::common::backend::BackendArguments;
use crate::common::import::ImportArguments;
use crate::common::messages::{printable, warn};
use crate::common::reports::{has_extension, parse_scale, save_drawing};
use values::{parse_amount, parse_output, parse_paper, parse_size};

/// Lines and text grow with each whole multiple of this in a picture's shorter side.
const PLAIN_SIDE: u32 = 1200;
/// The eyes of a stereo pair are this fraction of the camera's distance apart.
const EYE_SEPARATION: f64 = 1.0 / 30.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A .pleach, STEP, glTF, GLB, 3MF, STL, OBJ or PLY file [default: a sample car]
    file: Option<PathBuf>,
    /// The picture to write as .png, or the drawing as .svg or .pdf
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(parse_output))]
    output: PathBuf,
    #[command(flatten)]
    backend: BackendArguments,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = parse_size)]
    size: UVec2,
    /// The side to look from: iso in perspective, the others in parallel projection [default: iso, or where a file's PMI faces]
    #[arg(long, ignore_case = true)]
    view: Option<Side>,
    /// Show the saved view with this name: its camera, mode, colours, sections, explosion and notes
    #[arg(long, value_name = "NAME", conflicts_with = "view")]
    saved_view: Option<String>,
    /// Take the assembly apart, from 0, assembled, to 1, fully apart
    #[arg(long, value_name = "AMOUNT", value_parser = parse_amount, allow_hyphen_values = true)]
    explode: Option<f64>,
    /// Draw the pictures of a left and a right eye side by side, each of the given size
    #[arg(long, conflicts_with = "view")]
    stereo: bool,
    /// Highlight a path from `info --paths`, or the group at the start of one; may be repeated [default: a
    /// document's own selection]
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    select: Vec<String>,
    #[command(flatten)]
    display: display_options::Options,
    /// The paper of a drawing
    #[arg(long, default_value = "A4", value_parser = parse_paper)]
    paper: [f64; 2],
    /// The scale of a drawing, as in 1:2 [default: the largest round one that fits]
    #[arg(long, value_parser = parse_scale)]
    scale: Option<f64>,
    /// Leave the dashed hidden lines out of a drawing
    #[arg(long)]
    no_hidden_lines: bool,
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
    let output = printable(&arguments.output.display().to_string());
    if !has_extension(&arguments.output, "png") {
        write_drawing(arguments, &mut view, &model)?;
        return Ok(writeln!(out, "{output}: drawn")?);
    }
    let start = Instant::now();
    let mut frame =
        frame_of(arguments, &mut view, model.document.scene()).with_context(|| model.name.clone())?;
    let compose_time = start.elapsed();

    let mut renderer = pleach::headless_renderer(&arguments.backend.options())?;
    // The statistics overlay shows the previous frame, so one is drawn first.
    if arguments.display.shows_statistics() {
        let start = Instant::now();
        let stats = renderer.draw(&frame).with_context(|| model.name.clone())?;
        renderer.read_image()?;
        view.note_drawn(stats, compose_time + start.elapsed());
        frame = frame_of(arguments, &mut view, model.document.scene())?;
    }
    if view.drawn_error() > 0.0 {
        let warning =
            format!("it is too large to draw exactly, and may be off by {:.1} pixels", view.drawn_error());
        warn(&model.name, &[warning]);
    }
    warn(&model.name, &Vec::from_iter(model.document.read_errors().iter().map(ToString::to_string)));
    let image = renderer.render(&frame).context(model.name)?;
    image.save_png(&arguments.output).with_context(|| format!("{output} cannot be written"))?;
    Ok(writeln!(out, "{output}: drawn by {}", renderer.info())?)
}

fn view(arguments: &Arguments, model: &mut Model) -> Result<View> {
    model.select(&arguments.select)?;
    let scene = model.document.scene();

    let mut view = View::new(arguments.size);
    view.set_scale_factor((arguments.size.min_element() / PLAIN_SIDE).max(1).into())?;
    let saved = arguments.saved_view.as_ref().map(|name| saved_state(scene, name)).transpose()?;
    let mut state = saved.clone().unwrap_or_default();
    if let Some(amount) = arguments.explode {
        let appearance = state.appearance(scene);
        let explosion = appearance
            .explosion()
            .map_or_else(|| pleach::explode(scene, scene.root_instance()), |(own, _)| Ok(own.clone()))?;
        if explosion.steps().is_empty() {
            warn(&model.name, &["it has no parts that could be taken apart".to_owned()]);
        }
        state.set_appearance(scene, &appearance.exploded(&explosion, amount));
    }
    arguments.display.apply(&mut view, scene, state)?;
    match arguments.view {
        None if saved.is_some() => {}
        None => view.look_from_home(scene),
        Some(side) => view.look_from(side.into(), scene.up_axis()),
    }
    if arguments.view.is_some_and(|side| side != Side::Iso) {
        view.set_camera(view.camera().with_projection(Projection::Orthographic));
    }
    if saved.is_none() || arguments.explode.is_some() {
        view.fit_all(scene)?;
    }
    Ok(view)
}

fn write_drawing(arguments: &Arguments, view: &mut View, model: &Model) -> Result<()> {
    ensure!(!arguments.stereo, "--stereo is only for a .png picture");
    let title = arguments
        .file
        .as_deref()
        .and_then(|file| file.file_stem())
        .map_or("Sample car".into(), |stem| stem.to_string_lossy());
    let options = DrawingOptions::default()
        .with_paper(arguments.paper)
        .with_scale(arguments.scale)
        .with_title(
            arguments.saved_view.as_ref().map_or(title.to_string(), |name| format!("{title}: {name}")),
        )
        .with_hidden_lines(!arguments.no_hidden_lines)
        .with_parts_list(arguments.display.shows_balloons());
    let drawing = view.drawing(model.document.scene(), &options).with_context(|| model.name.clone())?;
    let warnings = [
        (drawing.is_blank(), "no line of it is on the page"),
        (
            arguments.display.background.is_some_and(|color| color != Color::WHITE),
            "a drawing is always black on white",
        ),
    ];
    warn(
        &model.name,
        &Vec::from_iter(
            warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()),
        ),
    );
    save_drawing(&drawing, &arguments.output)
}

fn saved_state(scene: &Scene, name: &str) -> Result<ViewState> {
    let (id, _) = scene.saved_views().find(|(_, each)| each.name == name).with_context(|| {
        let names = Vec::from_iter(scene.saved_views().map(|(_, each)| each.name.as_str()));
        format!(
            "it has no saved view {name:?}, {}",
            if names.is_empty() { "nor any other".into() } else { format!("only {names:?}") }
        )
    })?;
    Ok(ViewState::of_saved(scene, id)?)
}

fn frame_of(arguments: &Arguments, view: &mut View, scene: &Scene) -> Result<Frame> {
    if !arguments.stereo {
        return Ok(view.frame(scene)?);
    }
    let [left, right] =
        view.stereo_frames(scene, Eye::pair(view.lens(), view.camera().distance() * EYE_SEPARATION))?;
    Ok(left.beside(right))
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
