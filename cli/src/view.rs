//! `mlirscope view`: serves the embedded site and one file, to this machine and to whoever has the address.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, ensure};
use mlirscope_core::analysis::query;
use mlirscope_core::dialects::Registry;
use mlirscope_core::ir::Ir;
use mlirscope_core::session::link::{Bookmark, Link, Origin, pack_rules};
use tiny_http::{Header, Method, Request, Response, ResponseBox, Server};

use crate::files;
use crate::report::complain;
use crate::rule_files::RuleFiles;

/// The path and the content of each file of the site.
static SITE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

/// The status for a watched file that cannot be read. Any other server on its port would answer 404.
const GONE: u16 = 410;

enum Content {
    Fixed(Vec<u8>),
    /// Read again for each request.
    Watched(PathBuf),
}

pub struct Viewer {
    site: String,
    origin: Origin,
    server: JoinHandle<()>,
}

pub fn run(path: &Path, query: &str, opens_browser: bool, watch: bool, port: u16, rules: &RuleFiles) -> Result<()> {
    ensure!(!(watch && files::is_stdin(path)), "--watch needs a file");
    query::parse_search(query)?;
    let bytes = files::bytes(path)?;
    let content = if watch { Content::Watched(path.into()) } else { Content::Fixed(bytes) };
    let viewer = Viewer::start(path, content, &*rules.registry_for(&[path])?, port)?;
    viewer.show(query, None, opens_browser)?;
    complain(format_args!("Serving {} until Ctrl-C.", files::name(path)));
    viewer.server.join().map_err(|_| anyhow!("the server stopped"))
}

impl Viewer {
    /// Serves the text that was read, whatever has become of the file since.
    pub fn of_ir(path: &Path, ir: &Ir) -> Result<Self> {
        let source = ir.source();
        Self::start(path, Content::Fixed(source.with_weights(source.text()).into_owned().into()), ir.registry(), 0)
    }

    /// Port 0 is any that is free.
    fn start(path: &Path, content: Content, registry: &Registry, port: u16) -> Result<Self> {
        ensure!(
            !SITE.is_empty(),
            "this build has no viewer in it; run `make dist` and build again, or build with --release"
        );
        let server = Server::http(("127.0.0.1", port))
            .map_err(|error| anyhow!(error))
            .context(format!("cannot listen on 127.0.0.1:{port}"))?;
        let port = server.server_addr().to_ip().map_or(0, |address| address.port());
        let root = format!("/{:016x}{:016x}/", getrandom::u64()?, getrandom::u64()?);
        let site = format!("http://127.0.0.1:{port}{root}");
        let name: String = files::base_name(path)
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() || ".-".contains(c) { c } else { '_' })
            .collect();
        let rules = pack_rules(registry.own_rules()).context("the rules are too large for an address")?;
        // The address is relative, as the browser may know this server by another name and port.
        let origin =
            Origin::Address { url: format!("./file/{name}"), watch: matches!(content, Content::Watched(_)), rules };
        let server = thread::spawn(move || {
            for request in server.incoming_requests() {
                let response = respond(&request, &root, &content).with_header(header("Cache-Control", "no-store"));
                // A browser that goes away mid-answer is no reason to stop.
                _ = request.respond(response.with_header(header("X-Content-Type-Options", "nosniff")));
            }
        });
        Ok(Self { site, origin, server })
    }

    /// `dump` counts from 1.
    pub fn show(&self, query: &str, dump: Option<usize>, opens_browser: bool) -> Result<()> {
        let bookmark = Bookmark { query: query.into(), dump: dump.map(|number| number - 1), ..Bookmark::default() };
        let url =
            format!("{}#{}", self.site, Link { origin: self.origin.clone(), bookmark, ..Link::default() }.fragment());
        writeln!(io::stdout(), "{url}")?;
        if opens_browser && let Err(error) = webbrowser::open(&url) {
            eprintln!("Cannot open a browser ({error}); open the address above in one.");
        }
        Ok(())
    }
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("it is ASCII")
}

fn respond(request: &Request, root: &str, content: &Content) -> ResponseBox {
    // Another name for this address would be a web page that has pointed its own domain here.
    // Any port is fine: it differs behind `ssh -L`.
    let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
    let name =
        host.map(|host| host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name));
    let is_local = matches!(name, Some("127.0.0.1" | "localhost" | "[::1]"));
    if !is_local || !matches!(request.method(), Method::Get | Method::Head) {
        return Response::empty(403).boxed();
    }
    let path = request.url().strip_prefix(root).map(|path| if path.is_empty() { "index.html" } else { path });
    let found = match (path, content) {
        (Some(path), Content::Fixed(bytes)) if path.starts_with("file/") => {
            Some(Response::from_data(&bytes[..]).boxed())
        }
        (Some(path), Content::Watched(file)) if path.starts_with("file/") => {
            Some(watched(file).unwrap_or(Response::empty(GONE).boxed()))
        }
        _ => SITE.iter().find(|(name, _)| Some(*name) == path).map(|(name, bytes)| {
            Response::from_data(*bytes).with_header(header("Content-Type", media_type(name))).boxed()
        }),
    };
    found.unwrap_or(Response::empty(404).boxed()).with_chunked_threshold(usize::MAX)
}

/// The page asks for the tag again and again, and for the file when the tag changes.
fn watched(path: &Path) -> io::Result<ResponseBox> {
    let file = fs::File::open(path)?;
    let metadata = file.metadata()?;
    let age = metadata.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    Ok(Response::from_file(file)
        .with_header(header("ETag", &format!("\"{}-{}\"", age.as_nanos(), metadata.len())))
        .boxed())
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("bin") => "application/octet-stream",
        _ => "text/plain; charset=utf-8",
    }
}
