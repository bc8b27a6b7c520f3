//! The URL fragment: where the IR comes from and what is shown of it. `docs/links.md` describes the format,
//! which links of every release must keep.

mod address;
mod packing;

pub use address::GistFile;
pub use packing::{
    MAX_PACKED_CHARACTERS, MAX_UNPACKED_BYTES, Part, pack, pack_parts, pack_rules, sha256, unpack, unpack_parts,
    unpack_rules,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::views::{Detail, Focus, Options, View, split_function_key};

const VERSION: &str = "1";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b':').remove(b',');
/// These end a typed `src` that has a `?`. Any other key is taken to be one of its own.
const MAIN_KEYS: [&str; 9] = ["q", "fn", "sel", "open", "focus", "around", "show", "pass", "watch"];
const OTHER_KEYS: [&str; 13] =
    ["v", "src", "file", "sha256", "name", "parts", "ir", "from", "panel", "pane", "legal", "odd", "rules"];
const PANELS: [(&str, Panel); 7] = [
    ("none", Panel::Closed),
    ("passes", Panel::Passes),
    ("lowering", Panel::Lowering),
    ("outline", Panel::Outline),
    ("census", Panel::Census),
    ("matches", Panel::Matches),
    ("problems", Panel::Problems),
];
const PANES: [(&str, Pane); 2] = [("source", Pane::Source), ("diff", Pane::SideBySide)];
const DETAILS: [(&str, Detail); 3] =
    [("overview", Detail::Overview), ("ops", Detail::AllOps), ("regroup", Detail::Regrouped)];
const FOCUSES: [(&str, Focus); 3] =
    [("matches", Focus::Matches), ("changes", Focus::Changes), ("around", Focus::Neighbourhood)];

/// What is shown of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bookmark {
    pub query: String,
    pub view: View,
    /// An op's key, with `/n` for one of its values or `.n` for one of its operands; empty if nothing is selected.
    pub selection: String,
    /// The keys of the calls through which the function was entered, outermost first.
    pub callers: Vec<String>,
    /// In a log, counted from 0.
    pub dump: Option<usize>,
    /// The dump to compare with, if not the state just before.
    pub baseline: Option<usize>,
    /// The version of the file that its places are in, if that is known. A link does not hold it.
    pub edition: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// A local file, of which the fragment says nothing.
    #[default]
    Unshared,
    Address {
        url: String,
        watch: bool,
        /// The rules to read it with, packed; empty for none.
        rules: String,
    },
    Packed {
        name: String,
        ir: String,
        /// For several files, their packed [`Part`]s.
        parts: String,
        rules: String,
    },
    /// The reader must have the files. Each has its name and its SHA-256.
    Named(Vec<(String, String)>),
}

impl Origin {
    /// Packed; empty if it has none.
    pub fn rules(&self) -> &str {
        match self {
            Self::Address { rules, .. } | Self::Packed { rules, .. } => rules,
            Self::Unshared | Self::Named(_) => "",
        }
    }
}

/// What is at the side of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    Closed,
    Passes,
    Lowering,
    Outline,
    Census,
    Matches,
    Problems,
}

/// What is under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Source,
    SideBySide,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Panels {
    /// `None` leaves it to the file.
    pub side: Option<Panel>,
    pub below: Option<Pane>,
    /// The target of a lowering: its legal dialects, and the ops that are exceptions.
    pub legal: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    pub origin: Origin,
    pub bookmark: Bookmark,
    pub panels: Panels,
}

fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: Option<T>) -> &'static str {
    table.iter().find(|(_, own)| Some(own) == value.as_ref()).map_or("", |(name, _)| name)
}

fn value_in<T: Copy>(table: &[(&str, T)], name: Option<&str>) -> Option<T> {
    table.iter().find(|(own, _)| Some(*own) == name).map(|&(_, value)| value)
}

/// The keys and their values, still encoded.
fn split(fragment: &str) -> Vec<(&str, String)> {
    let mut fields: Vec<(&str, String)> = Vec::new();
    for part in fragment.trim_start_matches('#').split('&') {
        let in_address =
            fields.last().is_some_and(|(key, url)| *key == "src" && url.contains("://") && url.contains('?'));
        let is_key = |key: &&str| MAIN_KEYS.contains(key) || (OTHER_KEYS.contains(key) && !in_address);
        match (part.split_once('=').filter(|(key, _)| is_key(key)), fields.last_mut()) {
            (Some((key, value)), _) => fields.push((key, value.into())),
            // A typed address or query may have an `&` of its own.
            (None, Some(("src" | "q", value))) => value.extend(["&", part]),
            (None, _) => {}
        }
    }
    fields
}

fn flags(options: &mut Options) -> [(&'static str, &mut bool); 5] {
    [
        ("horizontal", &mut options.horizontal),
        ("attributes", &mut options.attributes),
        ("names", &mut options.value_names),
        ("full", &mut options.full_names),
        ("constants", &mut options.unfolded_constants),
    ]
}

impl Link {
    /// Without the `#`; empty if there is nothing to say.
    pub fn fragment(&self) -> String {
        let Bookmark { query, view, selection, callers, dump, baseline, .. } = &self.bookmark;
        let mut options = view.options;
        let on = flags(&mut options).into_iter().filter(|(_, is_on)| **is_on).map(|(name, _)| name);
        let shown = Vec::from_iter(on.chain([name_in(&DETAILS, Some(view.detail))]).filter(|name| !name.is_empty()));
        let passes: Vec<_> = dump.iter().chain(baseline).map(|index| (index + 1).to_string()).collect();
        // A function goes by its place where it has one, so that its name stays out of the address bar.
        let (path, place) = split_function_key(&view.function);
        let [toggled, around, callers, legal, passes] =
            [&view.toggled, &view.around, callers, &self.panels.legal, &passes].map(|list| list.join(","));
        let shown = shown.join(",");
        let function = if place.is_empty() { path } else { place };
        let snapshot = [
            ("q", &**query),
            ("fn", function),
            ("sel", selection),
            ("open", &toggled),
            ("odd", &view.compared),
            ("focus", name_in(&FOCUSES, Some(view.focus))),
            ("around", &around),
            ("show", &shown),
            ("pass", &passes),
            ("from", &callers),
            ("panel", name_in(&PANELS, self.panels.side)),
            ("pane", name_in(&PANES, self.panels.below)),
            ("legal", &legal),
            ("rules", self.origin.rules()),
        ];
        // The IR or the hash comes last, so that a link that is cut off anywhere shows it.
        let hashes;
        let (first, last) = match &self.origin {
            Origin::Unshared => (vec![], ("", "")),
            Origin::Address { url, watch, .. } => (vec![("src", &**url)], ("watch", if *watch { "1" } else { "" })),
            Origin::Packed { name, ir, parts, .. } => (vec![("name", &**name), ("parts", parts)], ("ir", &**ir)),
            Origin::Named(files) => {
                hashes = Vec::from_iter(files.iter().map(|(_, sha256)| &**sha256)).join(",");
                (files.iter().map(|(name, _)| ("file", &**name)).collect(), ("sha256", &*hashes))
            }
        };
        let fields = first.into_iter().chain(snapshot).chain([last]).filter(|(_, value)| !value.is_empty());
        let fields: String =
            fields.map(|(key, value)| format!("&{key}={}", utf8_percent_encode(value, ESCAPED))).collect();
        if fields.is_empty() { fields } else { format!("v={VERSION}{fields}") }
    }

    pub fn parse(fragment: &str) -> Result<Self, String> {
        let fields = split(fragment);
        let raw = |key: &str| fields.iter().find(|(other, _)| *other == key).map(|(_, value)| value.as_str());
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let field = |key: &str| raw(key).map(decode).unwrap_or_default();
        let list =
            |key: &str| field(key).split(',').filter(|item| !item.is_empty()).map(String::from).collect::<Vec<_>>();
        if raw("v").is_some_and(|version| version != VERSION) {
            return Err(format!(
                "This link has format version {}, which this release cannot read. It reads version {VERSION}.",
                crate::base::clip(&field("v"), 20)
            ));
        }
        let origin = match (raw("src"), raw("ir").or(raw("name")), raw("file")) {
            (Some(url), ..) => Origin::Address {
                url: address::raw_address(&if url.contains("://") { url.into() } else { decode(url) })?,
                watch: raw("watch").is_some(),
                rules: field("rules"),
            },
            (_, Some(_), _) => {
                Origin::Packed { name: field("name"), ir: field("ir"), parts: field("parts"), rules: field("rules") }
            }
            (.., Some(_)) => {
                let names: Vec<_> =
                    fields.iter().filter(|(key, _)| *key == "file").map(|(_, name)| decode(name)).collect();
                let hashes = list("sha256");
                if hashes.len() != names.len() || hashes.iter().any(|hash| hash.len() != 64) {
                    return Err(DAMAGED.into());
                }
                Origin::Named(names.into_iter().zip(hashes).collect())
            }
            _ => Origin::Unshared,
        };
        let mut view = View {
            function: field("fn"),
            toggled: list("open"),
            focus: value_in(&FOCUSES, raw("focus")).unwrap_or_default(),
            around: list("around"),
            detail: list("show").iter().find_map(|name| value_in(&DETAILS, Some(name))).unwrap_or_default(),
            compared: field("odd"),
            options: Options::default(),
        };
        for (name, is_on) in flags(&mut view.options) {
            *is_on = list("show").iter().any(|shown| shown == name);
        }
        let passes = list("pass");
        let pass = |index: usize| passes.get(index)?.parse::<usize>().ok()?.checked_sub(1);
        let query = decode(&raw("q").unwrap_or_default().replace('+', " "));
        Ok(Self {
            origin,
            bookmark: Bookmark {
                query,
                view,
                selection: field("sel"),
                callers: list("from"),
                dump: pass(0),
                baseline: pass(1),
                edition: None,
            },
            panels: Panels {
                side: value_in(&PANELS, raw("panel")),
                below: value_in(&PANES, raw("pane")),
                legal: list("legal"),
            },
        })
    }
}

const DAMAGED: &str = "This link is damaged or was cut off. Ask for it again, and check that all of it was copied.";
