//! A browser compiles a function when it is first called, and again, to much faster code, once it has run for a
//! while. This makes both happen while the user is still choosing a file.

use mlirscope_core::session::File;
use mlirscope_core::session::link::Bookmark;
use mlirscope_core::session::page::requests::Show;
use mlirscope_core::session::page::{Action, Bulk, Request, Session};

/// Enough for the loops of reading, outlining and layout to be worth optimising.
const OPS: usize = 5000;

pub fn warm_up() {
    let op = |id: usize| {
        let (previous, earlier, size) = (id - 1, id.saturating_sub(1 + id * id % 7), id / 12);
        format!("  %{id} = arith.addf %{previous}, %{earlier} : tensor<{size}xf32>\n")
    };
    let chain = format!("func.func @chain(%0: f32) {{\n{}}}", (1..OPS).map(op).collect::<String>());
    for text in [include_str!("../../../assets/examples/network.mlir"), &chain] {
        let bookmark = Bookmark { query: "getAllDefinitions(isConstantOp(), 1)".into(), ..Default::default() };
        let Ok(mut session) = Session::open(vec![File { name: String::new(), bytes: text.into() }], &[]) else {
            return;
        };
        // Both the overview and all ops.
        for action in [Action::Run, Action::Switch] {
            _ = Show { bookmark: bookmark.clone(), action }.answer(&mut session, &mut Bulk::default());
        }
    }
}
