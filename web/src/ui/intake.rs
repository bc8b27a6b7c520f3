//! The ways in which a file comes to the page: picked, dropped or pasted.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::analysis::query::pasted_search;
use mlirscope_core::base::Sort;
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, DragEvent, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::commands::{FILE_INPUT, is_typing};
use crate::browser::{self, completion};
use crate::state::{App, Files};

/// The name of text that was pasted.
pub const PASTED: &str = "pasted.mlir";

#[component]
pub fn FileInput() -> impl IntoView {
    let files = expect_context::<Files>();
    let on_pick = move |event: web_sys::Event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        let picked = input.files().map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect());
        // So that picking the same file again is a change too.
        input.set_value("");
        files.offer(picked.unwrap_or_default());
    };
    view! { <input id=FILE_INPUT type="file" multiple hidden aria-label="MLIR files" on:change=on_pick /> }
}

/// Returns whether a file is being dragged over the page.
pub fn accept_drops_and_pastes(App { files, steps, current, .. }: App) -> ReadSignal<bool> {
    let (is_dragging, set_dragging) = signal(false);
    let with_files = |event: &DragEvent| event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragover, move |event| {
        if with_files(&event).is_some() {
            event.prevent_default();
            set_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |_| set_dragging.set(false));
    window_event_listener(ev::drop, move |event| {
        set_dragging.set(false);
        if let Some(dropped) = with_files(&event).map(|transfer| dropped_files(&transfer)) {
            event.prevent_default();
            spawn_local(async move { files.offer(dropped.await) });
        }
    });
    window_event_listener(ev::paste, move |event| {
        let Some(transfer) = event.clipboard_data().filter(|_| !is_typing(&event)) else { return };
        match (transfer.files().and_then(|list| list.get(0)), transfer.get_data("text/plain").unwrap_or_default()) {
            (Some(file), _) => files.offer(vec![file]),
            (None, text) if text.trim().is_empty() => {}
            (None, text) => match pasted_search(&text).filter(|_| untrack(|| current.is_open())) {
                Some(search) => steps.run_query(search.into()),
                None => files.offer(vec![browser::file(PASTED, &text.into())]),
            },
        }
    });
    is_dragging
}

/// The files of a drop, with those in any folder under their paths.
fn dropped_files(transfer: &DataTransfer) -> impl Future<Output = Vec<File>> + use<> {
    // A transfer can be read only during its event.
    let items = (0..transfer.items().length()).filter_map(|index| transfer.items().get(index));
    let folders: Vec<_> =
        items.filter_map(|item| item.webkit_get_as_entry().ok()?).filter(|it| it.is_directory()).collect();
    let plain = transfer.files().map(|list| Array::from(&list)).unwrap_or_default();
    async move {
        if folders.is_empty() { plain.iter().map(JsCast::unchecked_into).collect() } else { files_in(folders).await }
    }
}

async fn files_in(mut entries: Vec<FileSystemEntry>) -> Vec<File> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_directory() {
            let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
            let next = || completion(|done, fail| _ = reader.read_entries_with_callback_and_callback(done, fail));
            while let Some(batch) = next().await.ok().map(|batch| Array::from(&batch)).filter(|it| it.length() > 0) {
                let found = batch.iter().map(JsCast::unchecked_into::<FileSystemEntry>);
                entries.extend(found.filter(|entry| !entry.name().starts_with('.')));
            }
            continue;
        }
        let entry: FileSystemFileEntry = entry.unchecked_into();
        if let Ok(file) = completion(|done, fail| entry.file_with_callback_and_callback(done, fail)).await {
            files.push(browser::file(entry.full_path().trim_start_matches('/'), &file));
        }
    }
    // A folder's files come in no order.
    files.order_by(File::name);
    files
}
