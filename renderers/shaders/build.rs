//! Compiles each entry point of the WGSL source to SPIR-V and GLSL, as a constant named after it.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use naga::back::{glsl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module};

const SOURCE: &str = "src/pleach.wgsl";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let source = std::fs::read_to_string(SOURCE)?;
    let module = naga::front::wgsl::parse_str(&source)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string_with_path(&source, SOURCE)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string_with_path(&source, SOURCE)))?;

    let mut rust = String::new();
    for entry in &module.entry_points {
        let spirv = spirv(&module, &info, entry)?;
        let Glsl { text, blocks } = glsl(&module, &info, entry)?;
        let (name, constant) = (&entry.name, entry.name.to_uppercase());
        writeln!(
            rust,
            "const {constant}: Shader = \
             Shader {{ entry_point: c{name:?}, spirv: &{spirv:?}, glsl: {text:?}, glsl_blocks: &{blocks:?} }};"
        )?;
    }
    for (_, ty) in module.types.iter().filter(|(_, ty)| matches!(ty.name.as_deref(), Some("Pass" | "Draw"))) {
        let (name, size) =
            (ty.name.as_deref().unwrap_or_default().to_uppercase(), ty.inner.size(module.to_ctx()));
        writeln!(rust, "const _: () = assert!(pleach_frame::gpu::{name}_UNIFORM_BYTES == {size});")?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("shaders.rs"), rust)?)
}

fn spirv(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<Vec<u32>, spv::Error> {
    let options = spv::Options {
        // The projection flips y, for both APIs alike.
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        fake_missing_bindings: true,
        ..spv::Options::default()
    };
    let pipeline = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
    spv::write_vec(module, info, &options, Some(&pipeline))
}

struct Glsl {
    text: String,
    /// The name that each uniform block got, with its binding.
    blocks: Vec<(String, u32)>,
}

fn glsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<Glsl, glsl::Error> {
    let options = glsl::Options {
        version: glsl::Version::Desktop(330),
        writer_flags: glsl::WriterFlags::empty(),
        ..glsl::Options::default()
    };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    let reflection =
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    let mut blocks: Vec<_> = reflection
        .uniforms
        .into_iter()
        .filter_map(|(global, name)| Some((name, module.global_variables[global].binding.as_ref()?.binding)))
        .collect();
    blocks.sort();
    Ok(Glsl { text, blocks })
}
