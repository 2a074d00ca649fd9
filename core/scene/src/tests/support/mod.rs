//! The naive scene that serves as the oracle, a simulated disk, and random values.

mod compare;
mod memory_disk;
mod naive;
mod observed;
mod rng;
mod runs;

pub(crate) use memory_disk::{FILE, Fault, MemoryDisk, RECOVERY};
pub(crate) use naive::{NaiveInstance, NaiveLink, NaiveScene};
pub(crate) use observed::ObservedInstance;
pub(crate) use rng::TestRng;
pub(crate) use runs::{blocks, covered_runs, placements, runs, runs_from_above};
