//! The scene and document core for CAD-style applications.
//!
//! Every name of these chapters is also at the crate's root, so `pleach::Scene` is `pleach::scene::Scene`.
//!
//! | Chapter | Start at |
//! |---|---|
//! | [`geometry`] | [`MeshBuilder`] makes a [`Mesh`], and a [`Material`] says how the mesh looks |
//! | [`scene`] | A [`Scene`] is a graph of shared [`Node`]s, which [`Link`]s place in groups. An [`Instance`] names one use of a node |
//! | [`analysis`] | [`measure()`] and [`measure_between`] tell sizes and distances, and a [`ClashCheck`] finds the parts that interfere or touch |
//! | [`annotation`] | An [`Annotation`] is a dimension, a note or a tolerance that is saved with the model |
//! | [`document`] | A [`Document`] is a scene with undo. It is [saved](Document::save_as) with its history, and [recovered](Document::open) after a crash |
//! | [`view`] | A [`View`] navigates, picks and selects, and turns a scene into a [`Frame`] |
//! | [`input`] | A view takes [`Event`]s, and [`Bindings`] say what the events do |
//! | [`tools`] | An [`Augmentation`] is an overlay or a tool, such as the [`Highlight`] or a [`Gizmo`] |
//! | [`io`] | [`import()`] and [`export()`] read and write the files of other programs |
//! | [`render`] | A [`Renderer`] draws frames. [`headless_renderer`] makes a renderer, and so does a window or a host |
//!
//! [`interop`] has what the bindings to other languages share.
//!
//! ```
//! use pleach::glam::DVec3;
//! use pleach::{Document, Ray, Scope};
//!
//! let mut document = Document::new(pleach::sample::car());
//! let car = document.scene();
//!
//! // A ray at one bolt finds that instance, of the twenty that share its node.
//! let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?;
//! let middle = car.world_transform(&bolt)?.translation;
//! let hit = car.pick(&Ray::new(middle - DVec3::Y * 500.0, DVec3::Y)?)?;
//! assert_eq!(hit.map(|hit| hit.instance).as_ref(), Some(&bolt));
//!
//! // Its link lies in the shared wheel, so an edit must say whether it means this wheel or all four.
//! document.transaction("Remove bolt", |edit| edit.delete([&bolt], Scope::AllUses))?;
//! assert_eq!(document.scene().instances_of(bolt.node())?.len(), 16);
//!
//! document.undo();
//! assert!(document.scene().is_alive(&bolt));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! All but `wgpu` are on by default. Without them, nothing depends on a graphics crate or on C++.
//!
//! | Feature | Adds |
//! |---|---|
//! | `vulkan` | The Vulkan backend |
//! | `opengl` | The OpenGL backend |
//! | `opengl-hosted` | Only `OpenGlRenderer::hosted`, which needs glow and no EGL, WGL or CGL. In WebAssembly, `WebGlRenderer` |
//! | `wgpu` | The wgpu backend, for Direct3D 12 and Metal |
//! | `window` | Windows, with winit |
//! | `gltf`, `3mf`, `stl`, `obj`, `ply` | That [`Format`] to [`import()`] and [`export()`] |
//! | `step` | STEP to [`import()`] |
//! | `nurbs` | The module of that name, which `step` needs |
//! | `draco`, `meshopt` | Reading glTF that is compressed in that way. `meshopt` compiles C++ |
//! | `png` | Saving an [`Image`] as PNG |
//! | `pdf` | Writing a [`Drawing`] as PDF |

#![forbid(unsafe_code)]

// The aliases of types are on their re-exports, because rustdoc 1.95 drops those of an inlined definition.
pub mod analysis;
pub mod annotation;
pub mod document;
pub mod frame;
pub mod geometry;
pub mod input;
pub mod interop;
pub mod io;
pub mod metadata;
#[cfg(feature = "nurbs")]
pub mod nurbs;
pub mod render;
pub mod sample;
pub mod scene;
pub mod tools;
pub mod view;
#[cfg(feature = "window")]
pub mod window;

#[cfg(doctest)]
mod manual;

#[doc(no_inline)]
pub use {
    analysis::*, annotation::*, document::*, geometry::*, input::*, io::*, render::*, scene::*, tools::*,
    view::*,
};

pub use pleach_geometry::threads::{Executor, limit_threads, set_executor};
pub use pleach_geometry::{glam, primitives};
pub use pleach_view::actions;
#[cfg(feature = "vulkan")]
pub use pleach_vulkan::ash;
#[cfg(feature = "wgpu")]
pub use pleach_wgpu::wgpu;
pub use serde;
