//! The methods of what a document consists of, and the results that refer to it.

mod instance;
mod node;
mod results;
mod subshape;

pub(crate) use results::{Clash, Hit};
