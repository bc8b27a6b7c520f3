//! Asks the worker about the open file, and drops the answers that have gone stale.

use std::any::Any;
use std::pin::Pin;
use std::rc::Rc;

use leptos::prelude::*;
use mlirscope_core::session::page::Request;

use super::{Current, Local};
use crate::worker::{Client, Failure, Response};

/// Why there is no reply: a message for the user, or `None` if the reply is no longer wanted.
pub type NoReply = Option<String>;

type AnyReply = Rc<dyn Any>;
type PendingReply = Pin<Box<dyn Future<Output = Option<AnyReply>>>>;

/// One attempt to open something. Work for an earlier one is stale.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Attempt(u32);

#[derive(Clone, Copy)]
pub struct Backend {
    current: Current,
    pub(super) client: Local<Client>,
    /// What is being waited for; empty if nothing.
    pub(super) activity: RwSignal<String>,
    attempt: StoredValue<Attempt>,
    pub(super) is_opening: StoredValue<bool>,
    /// Replaces the worker and opens the file again. It is given the reason if that is a crash.
    pub(super) restart: StoredValue<Callback<Option<String>>>,
}

impl Backend {
    pub(super) fn new(client: Client) -> Self {
        Self {
            current: expect_context(),
            activity: client.progress.clone().into(),
            client: StoredValue::new_local(client),
            attempt: StoredValue::default(),
            is_opening: StoredValue::default(),
            restart: StoredValue::new(Callback::new(|_| {})),
        }
    }

    pub fn activity(self) -> String {
        self.activity.get()
    }

    pub fn is_busy(self) -> bool {
        !self.activity.read().is_empty()
    }

    pub(super) fn attempt(self) -> Attempt {
        self.attempt.get_value()
    }

    pub(super) fn begin_attempt(self) -> Attempt {
        self.attempt.write_value().0 += 1;
        self.attempt()
    }

    pub async fn ask<R: Request>(self, request: R) -> Result<Response<R::Reply>, NoReply> {
        if self.is_opening.get_value() || !untrack(|| self.current.is_open()) {
            return Err(None);
        }
        let attempt = self.attempt();
        match self.client.with_value(|client| client.ask(request)).await {
            Err(Failure::Crashed(message)) => {
                self.restart.get_value().run(Some(message));
                Err(None)
            }
            _ if attempt != self.attempt() => Err(None),
            Ok(response) => Ok(response),
            Err(Failure::Refused(message)) => Err(Some(message)),
            Err(Failure::Cancelled) => Err(None),
        }
    }

    /// The latest reply to `request`, which is asked again for each IR and whenever what it reads changes. A memo must
    /// be read there: one that is only tracked is never computed, and so never changes.
    pub fn resource<R>(self, request: impl Fn() -> Option<R> + 'static) -> Memo<Option<R::Reply>>
    where
        R: Request + 'static,
        R::Reply: Clone + PartialEq + Send + Sync,
    {
        let resource = self.any_resource(Box::new(move || {
            let request = request();
            Box::pin(async move { Some(Rc::new(self.ask(request?).await.ok()?.reply) as AnyReply) })
        }));
        let reply = move || resource.get()??.downcast_ref().cloned();
        Memo::new(move |last: Option<&Option<R::Reply>>| reply().or_else(|| last?.clone()))
    }

    /// One for all types of reply, as each type would add 2 kB to the download.
    #[inline(never)]
    fn any_resource(self, ask: Box<dyn Fn() -> PendingReply>) -> LocalResource<Option<AnyReply>> {
        LocalResource::new(move || {
            self.current.version.get();
            ask()
        })
    }
}
