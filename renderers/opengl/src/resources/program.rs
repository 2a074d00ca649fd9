use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::RenderError;
use pleach_frame::gpu::Program;

use crate::device::context::Context;

/// The programs, each linked when it is first needed.
#[derive(Default)]
pub(crate) struct ProgramCache(HashMap<Program, LinkedProgram>);

struct LinkedProgram {
    name: glow::Program,
    gl: Rc<Context>,
}

impl ProgramCache {
    pub(crate) fn get(&mut self, gl: &Rc<Context>, program: Program) -> Result<glow::Program, RenderError> {
        Ok(match self.0.entry(program) {
            Entry::Occupied(entry) => entry.get().name,
            Entry::Vacant(entry) => {
                entry.insert(LinkedProgram::new(gl, program).map_err(RenderError::Driver)?).name
            }
        })
    }
}

impl LinkedProgram {
    fn new(gl: &Rc<Context>, program: Program) -> Result<Self, String> {
        let stages = pleach_shaders::stages(program);
        // SAFETY: every name is used only after it is made, and a deleted shader lives while it is attached.
        unsafe {
            let linked = Self { name: gl.create_program()?, gl: gl.clone() };
            let shaders = [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].map(|kind| gl.create_shader(kind));
            for (&shader, stage) in shaders.iter().flatten().zip(stages) {
                gl.shader_source(shader, if gl.is_es { stage.glsl_es } else { stage.glsl });
                gl.compile_shader(shader);
                gl.attach_shader(linked.name, shader);
            }
            gl.link_program(linked.name);
            // Each question waits for the driver, so the shaders are asked only after a failure.
            let log = (!gl.get_program_link_status(linked.name)).then(|| {
                let logs = shaders
                    .iter()
                    .map(|own| own.clone().map_or_else(|error| error, |own| gl.get_shader_info_log(own)));
                String::from_iter(logs.chain([gl.get_program_info_log(linked.name)]))
            });
            shaders.into_iter().flatten().for_each(|shader| gl.delete_shader(shader));
            if let Some(log) = log {
                return Err(format!("a program does not compile and link: {log}"));
            }
            for &(block, binding) in stages.iter().flat_map(|stage| stage.glsl_blocks) {
                // A driver may drop a block that the stage does not read.
                if let Some(index) = gl.get_uniform_block_index(linked.name, block) {
                    gl.uniform_block_binding(linked.name, index, binding);
                }
            }
            gl.use_program(Some(linked.name));
            for &(texture, unit) in stages.iter().flat_map(|stage| stage.glsl_textures) {
                gl.uniform_1_i32(gl.get_uniform_location(linked.name, texture).as_ref(), unit as i32);
            }
            Ok(linked)
        }
    }
}

impl Drop for LinkedProgram {
    fn drop(&mut self) {
        // SAFETY: the driver keeps a program for as long as it is in use.
        unsafe { self.gl.delete_program(self.name) }
    }
}
