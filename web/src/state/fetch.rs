//! Loads the file that a `#src=` link names. These are the only requests that the page makes after it has loaded.

use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use mlirscope_core::base::thousands;
use mlirscope_core::input::{MAX_TEXT_BYTES, OpenError};
use mlirscope_core::session::link::{GistFile, Link};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, File, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCredentials,
    RequestInit, Response, Url,
};

use super::Files;
use super::files::Reason;
use crate::browser;

/// After so many seconds without a byte the page says so, and then gives up.
const SLOW_SECONDS: i32 = 3;
const HOPELESS_SECONDS: i32 = 30;
/// For the look at a watched file.
const HEAD_TIMEOUT_MS: u32 = 5000;
const UNREACHABLE: &str = "either the server does not let other sites read it (CORS), or it cannot be reached. Download the file and drop it here";

fn start_request(url: &str, method: &str) -> Promise {
    let options = RequestInit::new();
    options.set_method(method);
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    options.set_signal((method == "HEAD").then(|| AbortSignal::timeout_with_u32(HEAD_TIMEOUT_MS)).as_ref());
    window().fetch_with_str_and_init(url, &options)
}

pub(super) async fn head(url: &str) -> Result<Response, JsValue> {
    Ok(JsFuture::from(start_request(url, "HEAD")).await?.unchecked_into())
}

pub(super) fn version(response: &Response) -> Option<String> {
    response.headers().get("ETag").ok()?
}

fn absolute(url: &str) -> Option<Url> {
    Url::new_with_base(url, &window().location().href().ok()?).ok()
}

impl Files {
    pub(super) async fn fetch(self, url: String, watch: bool, link: Link, reason: Reason) {
        let mut opened = None;
        let errand = self.handles.read_value().errand;
        if let Some((file, version)) = self.download(&url).await {
            opened = version;
            self.open(vec![file], link.clone(), reason);
        }
        // Only the server that the page came from is watched: that is `mlirscope view --watch`.
        if watch
            && errand == self.handles.read_value().errand
            && absolute(&url).is_some_and(|url| Ok(url.origin()) == window().location().origin())
        {
            self.watch(&url, link, opened).await;
        }
    }

    /// Reports its own failure. `None` too if something else has been opened meanwhile.
    pub(super) async fn download(self, url: &str) -> Option<(File, Option<String>)> {
        let (attempt, errand) = (self.backend.attempt(), self.handles.read_value().errand);
        let is_wanted = &|| attempt == self.backend.attempt() && errand == self.handles.read_value().errand;
        let result = match absolute(url) {
            Some(address) => Download { address, activity: self.backend.activity, is_wanted }.run().await,
            None => Err("this is not a valid address".into()),
        };
        if attempt == self.backend.attempt() {
            self.backend.activity.set(String::new());
        }
        if !is_wanted() {
            return None;
        }
        result.map_err(|cause| self.screen.message.set(Some(format!("Cannot load {url}: {cause}.")))).ok()
    }
}

struct Download<'a> {
    address: Url,
    activity: RwSignal<String>,
    is_wanted: &'a dyn Fn() -> bool,
}

#[derive(Deserialize)]
struct ListedFile {
    filename: String,
    raw_url: String,
}

impl Download<'_> {
    /// Waits for the server. `failure` is the cause if the promise fails.
    async fn patiently<T: JsCast>(&self, promise: Promise, failure: &str) -> Result<T, String> {
        let host = self.address.host();
        for seconds in 1..=HOPELESS_SECONDS {
            let first = JsFuture::from(Promise::race(&Array::of2(&promise, &browser::timer(1000)))).await;
            match first.map_err(|_| failure)? {
                _ if !(self.is_wanted)() => break,
                value if !value.is_undefined() => return Ok(value.unchecked_into()),
                _ if seconds >= SLOW_SECONDS => {
                    self.activity.set(format!("No answer from {host} for {seconds} seconds; still waiting"))
                }
                _ => {}
            }
        }
        Err(format!("{host} has not answered for {HOPELESS_SECONDS} seconds"))
    }

    async fn get(&self, url: &str) -> Result<Response, String> {
        self.patiently(start_request(url, "GET"), UNREACHABLE).await
    }

    /// The anchor of a file in a gist does not tell its exact name.
    async fn find_in_gist(&self, url: &str) -> Option<String> {
        let wanted = GistFile::at(url)?;
        let listing: JsValue = self.patiently(self.get(&wanted.listing).await.ok()?.json().ok()?, "").await.ok()?;
        let files: js_sys::Object = js_sys::Reflect::get(&listing, &"files".into()).ok()?.dyn_into().ok()?;
        let files: Vec<ListedFile> = serde_wasm_bindgen::from_value(js_sys::Object::values(&files).into()).ok()?;
        files.into_iter().find(|file| wanted.may_be(&file.filename)).map(|file| file.raw_url)
    }

    async fn run(&self) -> Result<(File, Option<String>), String> {
        let (url, host) = (self.address.href(), self.address.host());
        self.activity.set(format!("Loading from {host}"));
        let mut response = self.get(&url).await?;
        if response.status() == 404
            && let Some(found) = self.find_in_gist(&url).await
        {
            response = self.get(&found).await?;
        }
        match response.status() {
            200..300 => {}
            404 => {
                return Err(
                    "there is no such file (404), or it is private. Links are fetched without your login".into()
                );
            }
            410 => return Err("the file is gone (410)".into()),
            status @ (401 | 403) => {
                return Err(format!("it needs a login ({status}), and links are fetched without one"));
            }
            status => return Err(format!("the server answered {status}")),
        }
        let pieces = self.body(&response).await?;
        if pieces.length() == 0 {
            return Err(format!("the server's reply ({}) is empty", response.status()));
        }
        let name = self.address.pathname().rsplit('/').find(|part| !part.is_empty()).map_or(host, String::from);
        let file = File::new_with_u8_array_sequence(&pieces, &name).map_err(|_| "there is not enough memory")?;
        Ok((file, version(&response)))
    }

    async fn body(&self, response: &Response) -> Result<Array, String> {
        let (pieces, mut size) = (Array::new(), 0);
        let Some(body) = response.body() else { return Ok(pieces) };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let failure = loop {
            let piece = match self.patiently::<ReadableStreamReadResult>(reader.read(), "the connection broke").await {
                Ok(read) => read.get_value().dyn_into::<Uint8Array>(),
                Err(cause) => break cause,
            };
            let Ok(piece) = piece else { return Ok(pieces) };
            size += piece.length() as usize;
            if size > MAX_TEXT_BYTES {
                break OpenError::TooLarge.to_string();
            }
            pieces.push(&piece);
            self.activity.set(format!("Loading from {}, {} kB", self.address.host(), thousands(size / 1000)));
        };
        _ = JsFuture::from(reader.cancel()).await;
        Err(failure)
    }
}
