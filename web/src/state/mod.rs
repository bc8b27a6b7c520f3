//! The state of the page, by concern. Each part is a copyable handle in the context, which components take with
//! `expect_context`. A part holds the handles of those that it needs, which are provided before it.

mod address;
mod backend;
mod current;
mod examples;
mod fetch;
mod files;
mod passes;
mod query;
mod rules;
mod screen;
mod steps;
mod wanted;
mod watch;

pub use address::Address;
pub use backend::Backend;
pub use current::Current;
pub use examples::{EXAMPLES, Example};
pub use files::Files;
use leptos::prelude::*;
pub use passes::Passes;
pub use query::QueryText;
pub use rules::Rules;
pub use screen::{Dialog, Screen};
pub use steps::Steps;
pub use wanted::Wanted;

use crate::canvas::Viewport;
use crate::worker::Client;

type Local<T> = StoredValue<T, LocalStorage>;

/// The parts together, for what reaches across them, such as the keyboard's commands.
#[derive(Clone, Copy)]
pub struct App {
    pub screen: Screen,
    pub viewport: Viewport,
    pub current: Current,
    pub query: QueryText,
    pub address: Address,
    pub backend: Backend,
    pub steps: Steps,
    pub files: Files,
}

fn provided<Part: Copy + Send + Sync + 'static>(part: Part) -> Part {
    provide_context(part);
    part
}

impl App {
    /// Puts each part into the context, and opens what the address names.
    pub fn provide(client: Client) {
        let (screen, viewport, current) =
            (provided(Screen::new()), provided(Viewport::new()), provided(Current::new()));
        let (query, address, backend) =
            (provided(QueryText::new()), provided(Address::new()), provided(Backend::new(client)));
        provide_context(Passes::new());
        provide_context(Rules::new());
        let (steps, files) = (provided(Steps::new()), provided(Files::new()));
        provide_context(Self { screen, viewport, current, query, address, backend, steps, files });
        files.start();
    }
}
