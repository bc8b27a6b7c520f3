//! What leaves the page: an extraction, and the IR of a link.

use super::{Packed, Session, Sharing, Target};
use crate::analysis::extract::{self, Extraction};
use crate::ir::OpSet;
use crate::session::Answer;

impl Session {
    /// Of the query's result or, without one, of the selected op or group.
    pub(super) fn extract(&self, mut options: extract::Options) -> Result<Extraction, String> {
        let ir = self.stage.ir();
        let selected = self.selection.filter(|_| self.search.is_none()).and_then(|target| match target {
            Target::Group(id) => Some(OpSet::of(ir, self.stage.outlines.find(ir, id)?.ops(ir).map(|op| op.id))),
            _ => Some(OpSet::of(ir, [target.op()?])),
        });
        let selected = selected.map(|ops| Answer { roots: ops.clone(), members: ops, advice: None });
        let answer = self.answer().or(selected.as_ref()).ok_or("Run a query or select an op first.")?;
        let is_free = |name: &String| ir.ops().all(|op| op.symbol().is_none_or(|own| own != *name));
        let free_name =
            || (1..).map(|number| if number == 1 { "slice".into() } else { format!("slice{number}") }).find(is_free);
        options.name =
            self.search.as_ref().and_then(|search| search.extract_name.clone()).or_else(free_name).unwrap_or_default();
        options.with_folded_constants = self.picture.as_ref().is_some_and(|(view, _)| !view.options.unfolded_constants);
        self.stage.extract(answer, &options).map_err(|error| error.to_string())
    }

    /// `None` if it is too large for a link. Else `bytes` gets the text that is packed.
    pub(super) fn pack(&self, choice: Sharing, bytes: &mut Vec<u8>) -> Result<Option<Packed>, String> {
        let Sharing { only_slice, without_weights, with_locations } = choice;
        if !only_slice {
            let Some((origin, text)) = self.program.pack(self.name(), without_weights) else { return Ok(None) };
            *bytes = text.into_owned().into();
            return Ok(Some(Packed { origin, function: None }));
        }
        let options =
            extract::Options { without_weights, with_locations, only_unused_results: true, ..Default::default() };
        let Extraction { text, function, .. } = self.extract(options)?;
        let origin = self.program.packed("slice.mlir".into(), &text, &[]);
        *bytes = text.into();
        Ok(origin.map(|origin| Packed { origin, function }))
    }
}
