//! The addresses that a link may load its IR from.

/// The address to fetch: for the page of a file on GitHub or of a gist, that of its text.
pub fn raw_address(url: &str) -> Result<String, String> {
    if url.starts_with("./") {
        return Ok(url.into());
    }
    let is_http = |(scheme, _): &(&str, &str)| ["http", "https"].contains(&&*scheme.to_ascii_lowercase());
    let (_, rest) = url.split_once("://").filter(is_http).ok_or("The link's src must be an http or https address.")?;
    let rest = rest.replace("%23file-", "#file-");
    let parts: Vec<_> = rest.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/').split('/').collect();
    let of_gist = |owner: &str, gist: &str, path: &[&str]| {
        let file = rest.split_once("#file-").map(|(_, anchor)| likely_file(anchor));
        let path: String = path.iter().copied().chain(file.as_deref()).map(|part| format!("/{part}")).collect();
        format!("https://gist.githubusercontent.com/{owner}/{gist}/raw{path}")
    };
    Ok(match parts[..] {
        [host, ..] if host.contains('@') => return Err("The link's src must not hold a user name or password.".into()),
        ["github.com" | "www.github.com", owner, repository, "blob" | "raw", ref path @ ..] => {
            format!("https://raw.githubusercontent.com/{owner}/{repository}/{}", path.join("/"))
        }
        ["gist.github.com", owner, gist] | ["gist.github.com", owner, gist, "revisions"] => of_gist(owner, gist, &[]),
        ["gist.github.com", owner, gist, "raw", ref path @ ..] => of_gist(owner, gist, path),
        ["gist.github.com", owner, gist, revision] => of_gist(owner, gist, &[revision]),
        _ => url.into(),
    })
}

/// An anchor has a file's name in lower case with dashes for dots, and then any lines: `bug-mlir-L3-L9`.
fn likely_file(anchor: &str) -> String {
    let name = anchor.split("-L").next().unwrap_or(anchor);
    name.rsplit_once('-').map_or(name.into(), |(stem, ending)| format!("{stem}.{ending}"))
}

/// One file of a gist, whose name may have been guessed from an anchor.
pub struct GistFile<'a> {
    name: &'a str,
    /// Where GitHub lists the files of the gist, with their addresses.
    pub listing: String,
}

impl<'a> GistFile<'a> {
    pub fn at(url: &'a str) -> Option<Self> {
        let parts: Vec<_> = url.strip_prefix("https://gist.githubusercontent.com/")?.split('/').collect();
        let [_, gist, "raw", ref revision @ .., name] = parts[..] else { return None };
        Some(Self { name, listing: format!("https://api.github.com/gists/{}", [&[gist], revision].concat().join("/")) })
    }

    /// Whether a file of this name has the same anchor.
    pub fn may_be(&self, name: &str) -> bool {
        let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_ascii_lowercase();
        letters(name) == letters(self.name)
    }
}
