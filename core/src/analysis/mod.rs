//! What can be worked out from an IR. Each part imports only from those before it.

pub mod census;

mod effects;

pub mod weights;

pub mod diff;

pub mod outline;

pub mod query;

pub mod extract;
