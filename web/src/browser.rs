//! Small services of the browser.

use js_sys::{Array, Function, Promise, Uint8Array};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, File, HtmlAnchorElement, Url};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = mark)]
    fn performance_mark(name: &str, options: &JsValue);
}

/// A mark with one number as its detail, for tests and benchmarks.
pub fn mark(name: &str, detail: &[(&str, usize)]) {
    let entry = |key: &str, value: &JsValue| Array::of2(&key.into(), value);
    let object = |entries: Array| js_sys::Object::from_entries(&entries).unwrap_or_default();
    let detail = object(detail.iter().map(|&(key, number)| entry(key, &number.into())).collect());
    performance_mark(name, &object(Array::of1(&entry("detail", &detail))));
}

/// A handler that lives as long as the page.
pub fn callback<Event: wasm_bindgen::convert::FromWasmAbi + 'static>(handler: impl FnMut(Event) + 'static) -> Function {
    Closure::<dyn FnMut(Event)>::new(handler).into_js_value().unchecked_into()
}

/// Waits for a call that takes a function for success and one for failure.
pub async fn completion(mut start: impl FnMut(&Function, &Function)) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::new(&mut |resolve, reject| start(&resolve, &reject))).await
}

/// It gives `undefined`.
pub fn timer(milliseconds: i32) -> Promise {
    Promise::new(&mut |wake, _| _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds))
}

pub async fn sleep(milliseconds: i32) {
    _ = JsFuture::from(timer(milliseconds)).await;
}

pub fn file(name: &str, content: &JsValue) -> File {
    File::new_with_blob_sequence(&Array::of1(content), name).expect_throw("any text or bytes make a file")
}

pub fn save(name: &str, media_type: &str, bytes: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    if let Ok(blob) = Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options) {
        save_blob(name, &blob);
    }
}

pub fn save_blob(name: &str, blob: &Blob) {
    let (Ok(url), Ok(anchor)) = (Url::create_object_url_with_blob(blob), document().create_element("a")) else {
        return;
    };
    let anchor: HtmlAnchorElement = anchor.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    leptos::task::spawn_local(async move {
        sleep(60_000).await;
        _ = Url::revoke_object_url(&url);
    });
}

/// Returns whether it worked. A page that is not served securely has no clipboard.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

/// Puts a message over a page whose components no longer run.
pub fn show_last_words(message: &str) {
    let (Ok(notice), Some(body)) = (document().create_element("div"), document().body()) else { return };
    notice.set_class_name("notice error last-words");
    notice.set_text_content(Some(message));
    _ = notice.set_attribute("role", "alert");
    _ = body.append_child(&notice);
}
