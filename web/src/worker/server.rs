//! The worker's end: reads files and passes requests to the session.

use bytemuck::try_zeroed_vec;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use mlirscope_core::dialects::{Registry, RuleFile};
use mlirscope_core::draw::Scene;
use mlirscope_core::input::{MAX_TEXT_BYTES, OpenError};
use mlirscope_core::session::page::{AnyRequest, Bulk, Session};
use mlirscope_core::session::{self, link};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageEvent};

use super::{Call, Failure, Report};

/// A file is read in pieces, so that it is never in memory twice.
const PIECE_BYTES: usize = 16 << 20;
const NO_FILE: &str = "No file is open.";

pub fn serve() {
    std::panic::set_hook(Box::new(|panic| tell(&Report::Panicking(panic.to_string()))));
    let (mut session, mut spare) = (None, None);
    scope().set_onmessage(Some(&crate::browser::callback(move |event: MessageEvent| {
        let message: Array = match event.data().dyn_into::<ArrayBuffer>() {
            Ok(buffer) => return spare = Some(buffer),
            Err(message) => message.unchecked_into(),
        };
        let files: Vec<File> = Array::from(&message.get(1)).iter().map(JsCast::unchecked_into).collect();
        let mut bulk = Bulk::default();
        let call = serde_wasm_bindgen::from_value(message.get(0)).map_err(|_| "The page sent a bad request.".into());
        match call.and_then(|call| handle(call, &files, &mut session, &mut bulk)) {
            Ok(reply) => {
                let scene = session.as_ref().and_then(Session::scene).filter(|_| bulk.has_scene);
                let parts = [vec![&bulk.bytes[..]], scene.map(Scene::as_buffers).unwrap_or_default()].concat();
                let report = Report::Done(parts.iter().map(|part| part.len() as u32).collect());
                send(&report, &reply, &join(&parts, spare.take_if(|_| bulk.has_scene)));
            }
            Err(failure) => tell(&Report::Failed(failure)),
        }
    })));
}

fn join(parts: &[&[u8]], spare: Option<ArrayBuffer>) -> ArrayBuffer {
    let length = parts.iter().map(|part| part.len() as u32).sum();
    // With some room, the next scene is likely to fit too.
    let buffer =
        spare.filter(|spare| spare.byte_length() >= length).unwrap_or_else(|| ArrayBuffer::new(length + length / 8));
    let mut at = 0;
    for part in parts {
        Uint8Array::new_with_byte_offset_and_length(&buffer, at, part.len() as u32).copy_from(part);
        at += part.len() as u32;
    }
    buffer
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(report: &Report, reply: &JsValue, buffer: &ArrayBuffer) {
    let report = serde_wasm_bindgen::to_value(report).unwrap_throw();
    scope().post_message_with_transfer(&Array::of3(&report, reply, buffer), &Array::of1(buffer)).unwrap_throw();
}

fn tell(report: &Report) {
    send(report, &JsValue::UNDEFINED, &ArrayBuffer::new(0));
}

fn progress(text: String) {
    tell(&Report::Progress(text));
}

fn handle(call: Call, files: &[File], session: &mut Option<Session>, bulk: &mut Bulk) -> Result<JsValue, Failure> {
    let serializer = serde_wasm_bindgen::Serializer::new();
    match call {
        Call::Ask(request) => return Ok(request.answer(session.as_mut().ok_or(NO_FILE)?, bulk, &serializer)?),
        Call::Hash => {
            let hashes = files.iter().map(|file| Ok(JsValue::from(link::sha256(&read(file)?))));
            return Ok(hashes.collect::<Result<Array, String>>()?.into());
        }
        Call::Open { show, edit, rules } => {
            let content = |file: &File| Ok(session::File { name: file.name(), bytes: read(file)? });
            let files = files.iter().map(content).collect::<Result<Vec<_>, String>>()?;
            progress("Parsing".into());
            let rules = Vec::from_iter(link::unpack_rules(&rules.of_link)?.into_iter().chain(rules.kept));
            let mut opened = Session::open(files, &rules)?;
            if let Some((old, edit)) = session.as_ref().zip(edit) {
                opened.succeed(old, &show.bookmark, edit.anchor);
            }
            progress("Laying out".into());
            let shown = AnyRequest::from(show).answer(&mut opened, bulk, &serializer)?;
            *session = Some(opened);
            return Ok(shown);
        }
        Call::AddRules { mut kept } => {
            for file in files.iter().rev() {
                kept.retain(|other| other.name != file.name());
                kept.insert(0, RuleFile::new(file.name(), &read(file)?));
            }
            Registry::with_rules(&kept).map_err(|error| format!("{error}. The rules stay as they were."))?;
            return Ok(kept.serialize(&serializer).map_err(|error| error.to_string())?);
        }
        Call::WarmUp => super::warm_up::warm_up(),
        Call::Unpack { ir, parts } => {
            bulk.bytes = link::unpack(&ir)?;
            let parts = if parts.is_empty() { Vec::new() } else { link::unpack_parts(&parts, bulk.bytes.len())? };
            return Ok(parts.serialize(&serializer).map_err(|error| error.to_string())?);
        }
    }
    Ok(JsValue::UNDEFINED)
}

fn read(file: &File) -> Result<Vec<u8>, String> {
    if file.size() > MAX_TEXT_BYTES as f64 {
        return Err(format!("{}: {}.", file.name(), OpenError::TooLarge));
    }
    let size = file.size() as usize;
    let mut bytes =
        try_zeroed_vec(size).map_err(|()| format!("There is not enough memory to read {}.", file.name()))?;
    for (index, place) in bytes.chunks_mut(PIECE_BYTES).enumerate() {
        let start = index * PIECE_BYTES;
        if size > PIECE_BYTES {
            progress(format!("Reading, {}%", start / (size / 100)));
        }
        let piece = file.slice_with_f64_and_f64(start as f64, start as f64 + PIECE_BYTES as f64);
        let piece = piece
            .and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece))
            .ok()
            .map(|piece| Uint8Array::new(&piece));
        let piece = piece
            .filter(|piece| piece.length() as usize == place.len())
            .ok_or(format!("{} cannot be read. Has it been moved or changed?", file.name()))?;
        piece.copy_to(place);
    }
    Ok(bytes)
}
