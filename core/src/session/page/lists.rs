//! The lists of the side panel, of which the page asks for the rows that are on screen.

use super::details::brief_text;
use super::{Entry, List, Rows, Session, Target, outline, overview};
use crate::base::clip;
use crate::ir::{OpId, Problem};
use crate::views::symbol_path;

impl Session {
    pub(super) fn list(&mut self, list: List, first: usize, count: usize) -> Rows {
        fn rows<Item>(all: &[Item], first: usize, count: usize, entry: impl Fn(&Item) -> Entry) -> Rows {
            Rows {
                first,
                total: all.len(),
                largest: 0,
                entries: all.iter().skip(first).take(count).map(entry).collect(),
            }
        }
        let ir = self.stage.ir();
        let problem = |problem: &Problem| {
            let at = ir.source().position(problem.span.start);
            Entry::new(format!("{}:{}", at.line, at.column), clip(&problem.message, 200)).to(Target::Line(at.line))
        };
        let found = |&id: &OpId| {
            let place = format!("line {} in {}", ir.op(id).position().line, symbol_path(ir.op(id).scope()));
            Entry::new(brief_text(ir.op(id), 90), place).to(Target::Op(id))
        };
        let all = match (self.listed.take().filter(|(last, _)| *last == list), &list) {
            (_, List::Problems) => return rows(ir.problems(), first, count, problem),
            (_, List::Matches) => return rows(self.search.as_ref().map_or(&[], |it| &it.order), first, count, found),
            (Some((_, all)), _) => all,
            (_, List::Outline { filter, function }) => outline::entries(&self.stage, filter, *function),
            (_, &List::Census { function, only_gaps }) => {
                overview::census(ir, function.and_then(|id| ir.try_op(id)), only_gaps)
            }
        };
        let largest = all.iter().map(|entry| entry.count).max().unwrap_or(0);
        let rows = Rows { largest, ..rows(&all, first, count, Entry::clone) };
        self.listed = Some((list, all));
        rows
    }
}
