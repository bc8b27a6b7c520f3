//! The names that join the module and its script.

use walrus::Module;

/// A dependency of Leptos exports adapters for web streams, which the page does not use.
const UNUSED_EXPORTS: &str = "intounderlying";

/// Replaces each import's name, which ends in a hash, by a number. Returns the script that fits.
pub fn shorten(module: &mut Module, mut script: String) -> String {
    let unused = module.exports.iter().filter(|export| export.name.contains(UNUSED_EXPORTS));
    for export in Vec::from_iter(unused.map(walrus::Export::id)) {
        module.exports.delete(export);
    }
    for (number, import) in module.imports.iter_mut().enumerate() {
        let old = std::mem::replace(&mut import.name, number.to_string());
        script = script.replace(&format!(" {old}: "), &format!(" {number}: "));
    }
    script
}
