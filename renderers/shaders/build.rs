//! Compiles each entry point of the WGSL source to SPIR-V and GLSL, as a constant named after it. A vertex
//! shader that pulls vertices becomes an array, with one variant for each value of `IS_MERGED` and `IS_WIDE`.
//! For wgpu, the source is only joined.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use naga::back::{glsl, spv};
use naga::compact::{KeepUnused, compact};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, EntryPoint, FunctionArgument, GlobalVariable, Handle, Module, TypeInner};

/// The files in `src`, which are compiled as one module.
const SOURCES: [&str; 14] = [
    "common",
    "vertices",
    "lighting",
    "surfaces",
    "strokes",
    "vertex_lit",
    "edges",
    "offscreen",
    "oit",
    "outline",
    "ambient_occlusion",
    "id_buffer",
    "blit",
    "depth",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    let sources = SOURCES.iter().map(|name| std::fs::read_to_string(format!("src/{name}.wgsl")));
    let source: String = sources.collect::<Result<_, _>>()?;
    let variants =
        [[false, false], [false, true], [true, false], [true, true]].map(|[is_merged, is_wide]| {
            parse(&format!(
                "{source}const IS_MERGED = {is_merged};\nconst IS_WIDE = {is_wide};\nconst Y_SIGN = 1.0;"
            ))
        });
    let variants = variants.into_iter().collect::<Result<Vec<_>, _>>()?;
    let module = &variants[0];

    let mut rust = "const _: () = assert!(pleach_frame::gpu::ARENA_WIDTH == 4096);\n".to_owned();
    for (index, entry) in module.entry_points.iter().enumerate() {
        let constant = entry.name.to_uppercase();
        let compile = |module| shader(module, index);
        let takes_ids =
            |argument: &FunctionArgument| module.types[argument.ty].name.as_deref() == Some("VertexIds");
        if entry.function.arguments.iter().any(takes_ids) {
            let all = variants.iter().map(compile).collect::<Result<Vec<_>, _>>()?.join(", ");
            writeln!(rust, "static {constant}: [Shader; 4] = [{all}];")?;
        } else {
            writeln!(rust, "static {constant}: Shader = {};", compile(&variants[0])?)?;
        }
    }
    for (_, ty) in
        module.types.iter().filter(|(_, ty)| matches!(ty.name.as_deref(), Some("Pass" | "Draw" | "Depth")))
    {
        let name = ty.name.as_deref().unwrap_or_default().to_uppercase();
        let size = ty.inner.size(module.to_ctx());
        writeln!(rust, "const _: () = assert!(pleach_frame::gpu::{name}_UNIFORM_BYTES == {size});")?;
    }
    let wgsl = source + &std::fs::read_to_string("src/webgpu.wgsl")?;
    writeln!(rust, "/// The whole source, for WebGPU.\npub static WGSL: &str = {wgsl:?};")?;
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("shaders.rs"), rust)?)
}

fn parse(source: &str) -> Result<Module, Box<dyn Error>> {
    let mut module = naga::front::wgsl::parse_str(source)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string(source)))?;
    bind_point_sizes(&mut module);
    Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .inspect_err(|error| eprintln!("{}", error.emit_to_string(source)))?;
    Ok(module)
}

/// The Rust expression for one stage.
fn shader(module: &Module, index: usize) -> Result<String, Box<dyn Error>> {
    // The writers would also write the functions that only other entry points call.
    let mut module = module.clone();
    module.entry_points = vec![module.entry_points.swap_remove(index)];
    compact(&mut module, KeepUnused::No);
    let info = &Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let (module, entry) = (&module, &module.entry_points[0]);
    let name = &entry.name;
    // OpenGL ES 3.0 has no multisampled textures, and the OpenGL backend needs none.
    let in_glsl = |version| {
        if name.starts_with("multisampled") {
            Ok(Glsl::default())
        } else {
            glsl(module, info, entry, version)
        }
    };
    let Glsl { text: es_text, blocks, textures } = in_glsl(glsl::Version::new_gles(300))?;
    // A browser takes only GLSL ES, and would have to download the rest.
    let (spirv, text) = match &*std::env::var("CARGO_CFG_TARGET_ARCH")? {
        "wasm32" => Default::default(),
        _ => (spirv(module, info, entry)?, in_glsl(glsl::Version::Desktop(330))?.text),
    };
    Ok(format!(
        "Shader {{ entry_point: c{name:?}, spirv: &{spirv:?}, glsl: {text:?}, glsl_es: {es_text:?}, \
         glsl_blocks: &{blocks:?}, glsl_textures: &{textures:?} }}"
    ))
}

/// WGSL has no built-in for the size of a point, though SPIR-V and GLSL have.
fn bind_point_sizes(module: &mut Module) {
    for (handle, mut ty) in Vec::from_iter(module.types.iter().map(|(handle, ty)| (handle, ty.clone()))) {
        if let TypeInner::Struct { members, .. } = &mut ty.inner
            && let Some(size) = members.iter_mut().find(|member| member.name.as_deref() == Some("point_size"))
        {
            size.binding = Some(Binding::BuiltIn(BuiltIn::PointSize));
            module.types.replace(handle, ty);
        }
    }
}

fn spirv(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> Result<Vec<u32>, spv::Error> {
    let options = spv::Options {
        // The projection flips y, for all APIs alike.
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        fake_missing_bindings: true,
        ..spv::Options::default()
    };
    let pipeline = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
    spv::write_vec(module, info, &options, Some(&pipeline))
}

#[derive(Default)]
struct Glsl {
    text: String,
    /// The name that each uniform block got, with its binding.
    blocks: Vec<(String, u32)>,
    /// The name that each texture got, with its binding.
    textures: Vec<(String, u32)>,
}

fn glsl(
    module: &Module,
    info: &ModuleInfo,
    entry: &EntryPoint,
    version: glsl::Version,
) -> Result<Glsl, glsl::Error> {
    let options =
        glsl::Options { version, writer_flags: glsl::WriterFlags::empty(), ..glsl::Options::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    let reflection =
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    let bound = |name: String, global: Handle<GlobalVariable>| {
        Some((name, module.global_variables[global].binding.as_ref()?.binding))
    };
    let mut blocks: Vec<_> =
        reflection.uniforms.into_iter().filter_map(|(global, name)| bound(name, global)).collect();
    let mut textures: Vec<_> =
        reflection.texture_mapping.into_iter().filter_map(|(name, used)| bound(name, used.texture)).collect();
    blocks.sort();
    textures.sort();
    // Only the vertex shader's position must be invariant, and GLSL ES refuses this line.
    Ok(Glsl { text: text.replace("invariant gl_FragCoord;", ""), blocks, textures })
}
