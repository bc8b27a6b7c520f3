//! Both ends of the channel to the worker.
//!
//! A message to it is `[call, files]`. One from it is `[report, reply, buffer]`: the buffer holds the reply's bulk data
//! and then any scene. The worker answers calls in order, though one with a large scene takes the page longer to
//! receive. The page gives a scene's buffer back unless it is huge, as filling a new one takes several times as long.

mod client;
mod server;
mod warm_up;

pub use client::{Client, Response, describe_bug};
use mlirscope_core::dialects::RuleFile;
use mlirscope_core::ir::OpId;
use mlirscope_core::session::page::AnyRequest;
use mlirscope_core::session::page::requests::Show;
use serde::{Deserialize, Serialize};
pub use server::serve;

/// The methods of [`Client`] say what each does, and what its reply is.
#[derive(Serialize, Deserialize)]
enum Call {
    Open { show: Show, edit: Option<Edit>, rules: RulesInUse },
    AddRules { kept: Vec<RuleFile> },
    Unpack { ir: String, parts: String },
    Hash,
    Ask(AnyRequest),
    WarmUp,
}

/// The user's rules for one opening. Those of the link come first, so that it shows what its maker saw.
#[derive(Serialize, Deserialize)]
pub struct RulesInUse {
    /// Packed.
    pub of_link: String,
    pub kept: Vec<RuleFile>,
}

/// Says that a file is a new version of the open one.
#[derive(Serialize, Deserialize)]
pub struct Edit {
    /// The op in the middle of the screen.
    pub anchor: Option<OpId>,
}

#[derive(Serialize, Deserialize)]
enum Report {
    Progress(String),
    /// The worker is about to die of a panic with this message.
    Panicking(String),
    /// With the lengths of the parts of the buffer.
    Done(Vec<u32>),
    Failed(Failure),
}

#[derive(Serialize, Deserialize)]
pub enum Failure {
    Refused(String),
    /// The worker died during this call. The text tells the user why.
    Crashed(String),
    /// The worker was replaced before it answered.
    Cancelled,
}

impl<Message: Into<String>> From<Message> for Failure {
    fn from(message: Message) -> Self {
        Self::Refused(message.into())
    }
}
