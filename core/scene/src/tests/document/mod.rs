//! History, files, recovery and replicas.

mod conventions;
mod crashes;
mod deleted;
mod files;
mod fixture;
mod history;
mod malformed;
mod on_demand;
mod recovery;
mod replicas;
mod steps;

pub(super) use deleted::assert_shares_only_what_is_used;
