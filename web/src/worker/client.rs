//! The page's end: calls that can be awaited, on a worker that can be replaced.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::{ArcRwSignal, Set};
use mlirscope_core::scene::{Buffers, Scene};
use mlirscope_core::session::Reply;
use wasm_bindgen::prelude::*;
use web_sys::{Event, File, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{Answer, Call};
use crate::browser::{callback, sleep};

/// About a frame of copying.
const BYTES_BETWEEN_PAUSES: usize = 14 << 20;

pub struct Response {
    pub reply: Reply,
    pub bytes: Vec<u8>,
    pub scene: Option<Scene>,
}

pub enum Failure {
    Refused(String),
    /// The worker died during this call, which running out of memory does.
    Crashed,
    /// The worker was replaced before it answered.
    Cancelled,
}

type Waiting = Rc<RefCell<VecDeque<oneshot::Sender<Result<(Reply, Array), Failure>>>>>;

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
        let (queue, status) = (Rc::clone(&waiting), progress.clone());
        worker.set_onmessage(Some(&callback(move |event: MessageEvent| {
            let message: Array = event.data().unchecked_into();
            let result = match serde_wasm_bindgen::from_value(message.get(0)) {
                Ok(Answer::Progress(text)) => return status.set(text),
                Ok(Answer::Done(result)) => {
                    result.map(|reply| (reply, message.get(1).unchecked_into())).map_err(Failure::Refused)
                }
                Err(_) => Err(Failure::Crashed),
            };
            settle(&queue, result);
        })));
        let queue = Rc::clone(&waiting);
        worker.set_onerror(Some(&callback(move |event: Event| {
            event.prevent_default();
            settle(&queue, Err(Failure::Crashed));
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

    pub fn call(&self, call: &Call, files: &[File]) -> impl Future<Output = Result<Response, Failure>> + use<> {
        let (sender, receiver) = oneshot::channel();
        let message =
            serde_wasm_bindgen::to_value(call).map(|call| Array::of2(&call, &files.iter().collect::<Array>()));
        if message.is_ok_and(|message| self.worker.post_message(&message).is_ok()) {
            self.waiting.borrow_mut().push_back(sender);
        }
        receive(receiver)
    }
}

fn settle(waiting: &Waiting, result: Result<(Reply, Array), Failure>) {
    let Some(first) = waiting.borrow_mut().pop_front() else { return };
    _ = first.send(result);
}

async fn receive(answer: oneshot::Receiver<Result<(Reply, Array), Failure>>) -> Result<Response, Failure> {
    let (reply, buffers) = answer.await.unwrap_or(Err(Failure::Cancelled))?;
    let bytes = Uint8Array::new(&buffers.shift()).to_vec();
    let scene = Scene::from_buffers(&mut Received { buffers, since_pause: 0 }).await;
    Ok(Response { reply, bytes, scene })
}

struct Received {
    buffers: Array,
    since_pause: usize,
}

impl Buffers for Received {
    fn length(&self, index: usize) -> Option<usize> {
        Some(self.buffers.get(index as u32).dyn_into::<ArrayBuffer>().ok()?.byte_length() as usize)
    }

    async fn copy(&mut self, index: usize, offset: usize, piece: &mut [u8]) {
        let buffer = self.buffers.get(index as u32);
        Uint8Array::new_with_byte_offset_and_length(&buffer, offset as u32, piece.len() as u32).copy_to(piece);
        self.since_pause += piece.len();
        if self.since_pause > BYTES_BETWEEN_PAUSES {
            self.since_pause = 0;
            sleep(0).await;
        }
    }
}
