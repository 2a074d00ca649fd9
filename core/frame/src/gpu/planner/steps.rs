//! Splits a pass into the steps in which a device draws it and its effect.

use crate::draws::Draws;
use crate::effect::Effect;
use crate::frame::{Blending, DepthPolicy, Pass, Samples};
use crate::gpu::plan::{Composite, Output, TargetSpec};
use crate::gpu::program::{Attachments, Program};
use crate::gpu::state::DepthTest;

/// Draws that go into the same attachments with the same depth test, and what follows them.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) pass: &'a Pass,
    /// `None` if the step reads only depth.
    pub(super) draws: Option<&'a Draws>,
    pub(super) attachments: Attachments,
    pub(super) depth_test: DepthTest,
    /// Whether the step adds to the offscreen buffers of the step before.
    pub(super) continues: bool,
    pub(super) composite: Option<Composite>,
}

impl<'a> Step<'a> {
    /// The first step has the pass's own draws.
    pub(super) fn all(pass: &'a Pass, target: &TargetSpec) -> impl Iterator<Item = Self> + use<'a> {
        let is_oit = target.has_oit && pass.blending == Blending::Weighted;
        let own = Self {
            pass,
            draws: Some(&pass.draws),
            attachments: if is_oit { Attachments::Oit } else { target.output.attachments() },
            depth_test: match pass.depth {
                DepthPolicy::Test | DepthPolicy::ClearFirst => DepthTest::GreaterOrEqual,
                DepthPolicy::WhereHidden => DepthTest::Less,
                DepthPolicy::Off => DepthTest::Always,
            },
            continues: false,
            composite: is_oit.then_some(Composite { filter: None, program: Program::OIT_COMPOSITE }),
        };
        let effect = match pass.effect.as_ref().filter(|_| target.output == Output::Color) {
            Some(Effect::Outline(outline)) => {
                let mask = Self {
                    draws: Some(&outline.draws),
                    attachments: Attachments::Mask,
                    composite: None,
                    ..own
                };
                let hidden =
                    (outline.hidden_opacity > 0.0).then_some(Self { depth_test: DepthTest::Always, ..mask });
                let composite =
                    Composite { filter: Some(Program::OUTLINE_FILTER), program: Program::OUTLINE_COMPOSITE };
                [hidden, Some(Self { continues: hidden.is_some(), composite: Some(composite), ..mask })]
            }
            Some(Effect::AmbientOcclusion(_)) if !target.shares_depth => {
                let filter = Some(Program::occlusion_filter(target.samples != Samples::One));
                let composite = Some(Composite { filter, program: Program::OCCLUSION_COMPOSITE });
                [Some(Self { draws: None, attachments: Attachments::Color, composite, ..own }), None]
            }
            _ => [None; 2],
        };
        std::iter::once(own).chain(effect.into_iter().flatten())
    }

    pub(super) fn is_offscreen(&self) -> bool {
        matches!(self.attachments, Attachments::Oit | Attachments::Mask)
    }

    pub(super) fn clears_depth(&self) -> bool {
        self.pass.depth == DepthPolicy::ClearFirst
            && self.draws.is_some()
            && self.attachments != Attachments::Mask
    }
}
