//! Queries, looks, the selection and batching.

mod batching;
mod instances;
mod large_groups;
mod looks;
mod queries;
mod selecting;
