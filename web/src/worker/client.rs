//! The page's end: calls that can be awaited, on a worker that can be replaced.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use js_sys::{Array, ArrayBuffer, Date, Uint8Array};
use leptos::prelude::{ArcRwSignal, Set, document};
use mlirscope_core::dialects::RuleFile;
use mlirscope_core::draw::Scene;
use mlirscope_core::session::link::Part;
use mlirscope_core::session::page::requests::Show;
use mlirscope_core::session::page::{Request, Shown};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, File, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{Call, Edit, Failure, Report, RulesInUse};
use crate::browser::{callback, sleep};

/// A large scene is copied for this long at a time, so that the page stays alive.
const COPYING_MS: f64 = 15.0;
const MAX_SPARE_BYTES: u32 = 32 << 20;
const PIECE_BYTES: usize = 1 << 18;

pub struct Response<Reply> {
    pub reply: Reply,
    pub bytes: Vec<u8>,
    pub scene: Option<Scene>,
}

struct Delivery {
    reply: JsValue,
    buffer: ArrayBuffer,
    lengths: Vec<u32>,
}

type Waiting = Rc<RefCell<VecDeque<oneshot::Sender<Result<Delivery, Failure>>>>>;

pub struct Client {
    url: String,
    worker: Worker,
    waiting: Waiting,
    /// What the worker last said that it is doing.
    pub progress: ArcRwSignal<String>,
}

impl Client {
    pub fn new(url: String) -> Result<Self, JsValue> {
        Self::spawn(url, ArcRwSignal::default())
    }

    fn spawn(url: String, progress: ArcRwSignal<String>) -> Result<Self, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(&url, &options)?;
        let waiting = Waiting::default();
        let panic = Rc::new(Cell::new(None));
        let (queue, status, last_words) = (Rc::clone(&waiting), progress.clone(), Rc::clone(&panic));
        worker.set_onmessage(Some(&callback(move |event: MessageEvent| {
            let message: Array = event.data().unchecked_into();
            let result = match serde_wasm_bindgen::from_value(message.get(0)) {
                Ok(Report::Progress(text)) => return status.set(text),
                Ok(Report::Panicking(message)) => return last_words.set(Some(message)),
                Ok(Report::Done(lengths)) => {
                    Ok(Delivery { reply: message.get(1), buffer: message.get(2).unchecked_into(), lengths })
                }
                Ok(Report::Failed(failure)) => Err(failure),
                Err(error) => Err(misunderstood(error)),
            };
            settle(&queue, result);
        })));
        let queue = Rc::clone(&waiting);
        worker.set_onerror(Some(&callback(move |event: Event| {
            event.prevent_default();
            let error = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            settle(&queue, Err(Failure::Crashed(describe_crash(panic.take(), error))));
            queue.borrow_mut().clear();
        })));
        worker.post_message(&wasm_bindgen::module())?;
        Ok(Self { url, worker, waiting, progress })
    }

    /// Stops all work and frees all memory. What was open must be opened again.
    pub fn restart(&mut self) {
        self.worker.terminate();
        self.waiting.borrow_mut().clear();
        if let Ok(fresh) = Self::spawn(self.url.clone(), self.progress.clone()) {
            *self = fresh;
        }
    }

    /// Opens files and shows them. If either fails, what was open stays.
    pub fn open(
        &self,
        files: &[File],
        show: Show,
        edit: Option<Edit>,
        rules: RulesInUse,
    ) -> impl Pending<Shown> + use<> {
        reply_to(self.call(&Call::Open { show, edit, rules }, files))
    }

    /// The rules of `files`, and then those of `kept` that have other names. It fails if any has a mistake.
    pub fn add_rules(&self, files: &[File], kept: Vec<RuleFile>) -> impl Pending<Vec<RuleFile>> + use<> {
        reply_to(self.call(&Call::AddRules { kept }, files))
    }

    pub fn ask<R: Request>(&self, request: R) -> impl Pending<R::Reply> + use<R> {
        reply_to(self.call(&Call::Ask(request.into()), &[]))
    }

    /// A link's IR comes as the bytes, and its parts, if it has any, as the reply.
    pub fn unpack(&self, ir: String, parts: String) -> impl Pending<Vec<Part>> + use<> {
        reply_to(self.call(&Call::Unpack { ir, parts }, &[]))
    }

    pub fn hash(&self, files: &[File]) -> impl Pending<Vec<String>> + use<> {
        reply_to(self.call(&Call::Hash, files))
    }

    pub fn warm_up(&self) {
        drop(self.call(&Call::WarmUp, &[]));
    }

    fn call(&self, call: &Call, files: &[File]) -> impl Pending<JsValue> + use<> {
        let (sender, receiver) = oneshot::channel();
        let message =
            serde_wasm_bindgen::to_value(call).map(|call| Array::of2(&call, &files.iter().collect::<Array>()));
        if message.is_ok_and(|message| self.worker.post_message(&message).is_ok()) {
            self.waiting.borrow_mut().push_back(sender);
        }
        receive(receiver, self.worker.clone())
    }
}

/// A response that is on its way.
pub trait Pending<Reply>: Future<Output = Result<Response<Reply>, Failure>> {}

impl<Reply, F: Future<Output = Result<Response<Reply>, Failure>>> Pending<Reply> for F {}

async fn reply_to<Reply: DeserializeOwned>(call: impl Pending<JsValue>) -> Result<Response<Reply>, Failure> {
    let Response { reply, bytes, scene } = call.await?;
    Ok(Response { reply: serde_wasm_bindgen::from_value(reply).map_err(misunderstood)?, bytes, scene })
}

fn misunderstood(error: serde_wasm_bindgen::Error) -> Failure {
    Failure::Crashed(describe_bug(&error.to_string()))
}

pub fn describe_bug(cause: &str) -> String {
    format!("That ran into a bug in mlirscope. Please report it with this message: {cause}")
}

/// A failed allocation traps with no panic before it.
fn describe_crash(panic: Option<String>, error: Option<String>) -> String {
    const OUT_OF_MEMORY: &str = "The browser ran out of memory for that. The mlirscope command can use more.";
    let is_about_memory =
        |error: &str| ["unreachable", "allocation failed", "out of memory"].iter().any(|sign| error.contains(sign));
    match (panic, error) {
        (Some(panic), _) if panic.ends_with("capacity overflow") => OUT_OF_MEMORY.into(),
        (None, Some(error)) if is_about_memory(&error) => OUT_OF_MEMORY.into(),
        (Some(cause), _) | (_, Some(cause)) => describe_bug(&cause),
        (None, None) => "A part of the page could not be loaded. Reload it.".into(),
    }
}

fn settle(waiting: &Waiting, result: Result<Delivery, Failure>) {
    let Some(first) = waiting.borrow_mut().pop_front() else { return };
    _ = first.send(result);
}

async fn receive(
    answer: oneshot::Receiver<Result<Delivery, Failure>>,
    worker: Worker,
) -> Result<Response<JsValue>, Failure> {
    let Delivery { reply, buffer, lengths } = answer.await.unwrap_or(Err(Failure::Cancelled))?;
    let (mut bytes, mut scene) = (Vec::new(), (lengths.len() > 1).then(Scene::default));
    let mut targets = scene.as_mut().map(Scene::buffers_to_fill).unwrap_or_default();
    targets.insert(0, &mut bytes);
    let (mut at, mut next_pause) = (0, Date::now() + COPYING_MS);
    for (target, length) in targets.into_iter().zip(lengths) {
        let end = at + length;
        while at < end {
            let piece = target.grow(length as usize, PIECE_BYTES);
            Uint8Array::new_with_byte_offset_and_length(&buffer, at, piece.len() as u32).copy_to(piece);
            at += piece.len() as u32;
            // A hidden tab has nothing to draw, and its timers are slowed down.
            if Date::now() > next_pause && !document().hidden() {
                sleep(0).await;
                next_pause = Date::now() + COPYING_MS;
            }
        }
    }
    if scene.is_some() && buffer.byte_length() <= MAX_SPARE_BYTES {
        _ = worker.post_message_with_transfer(&buffer, &Array::of1(&buffer));
    }
    Ok(Response { reply, bytes, scene })
}
