//! All that the page can ask. Each request has its own type of reply.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use super::*;
use crate::analysis::diff::Row;
use crate::analysis::extract::{self, Extraction};
use crate::analysis::query::{self, Command, Completion};
use crate::session::link::Bookmark;

/// What goes with a reply as plain bytes, being too large to serialise.
#[derive(Default)]
pub struct Bulk {
    pub bytes: Vec<u8>,
    /// Whether [`Session::scene`] is new, and goes along too.
    pub has_scene: bool,
}

pub trait Request: Into<AnyRequest> {
    type Reply: Serialize + DeserializeOwned;

    /// An error is a message for the user.
    fn answer(self, session: &mut Session, bulk: &mut Bulk) -> Result<Self::Reply, String>;
}

/// Each entry is a struct, its reply, and the code that answers it.
macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* } -> $reply:ty
        = |$session:ident, $bulk:pat_param| $answer:expr;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name { $(pub $field: $ty),* }

            impl Request for $name {
                type Reply = $reply;

                fn answer(self, $session: &mut Session, $bulk: &mut Bulk) -> Result<$reply, String> {
                    let Self { $($field),* } = self;
                    $answer
                }
            }

            impl From<$name> for AnyRequest {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }
        )*

        /// A request on its way to another thread.
        #[derive(Serialize, Deserialize)]
        pub enum AnyRequest { $($name($name)),* }

        impl AnyRequest {
            /// The asker knows the type of what `serializer` is given.
            pub fn answer<S: Serializer>(self, session: &mut Session, bulk: &mut Bulk, serializer: S) -> Result<S::Ok, String> {
                let reply = match self { $(Self::$name(request) => request.answer(session, bulk)?.serialize(serializer)),* };
                reply.map_err(|error| error.to_string())
            }
        }
    };
}

requests! {
    /// New highlights are in the bulk.
    Show { bookmark: Bookmark, action: Action } -> Shown = |session, bulk| session.show(bookmark, action, bulk);

    /// The cursor is a byte of the text.
    Complete { text: String, cursor: usize } -> Completion = |session, _| {
        let typed = text.get(..cursor).ok_or("The cursor is outside the text.")?;
        let start = Command::matcher_start(typed).filter(|_| typed.contains(' ')).unwrap_or(0);
        Ok(query::complete(&text, cursor, start, session.stage.ir()))
    };

    ListLines { first: u32, count: u32 } -> Vec<Line>
        = |session, _| Ok(listing::lines(session.stage.ir(), first, count, session.answer()));

    ListRows { list: List, first: usize, count: usize } -> Rows = |session, _| Ok(session.list(list, first, count));

    /// All of them.
    ListFunctions {} -> Functions = |session, _| Ok(overview::functions(&session.stage, usize::MAX));

    Extract { options: extract::Options } -> Extraction = |session, _| session.extract(options);

    /// The `.npy` file is in the bulk.
    SaveConstant { op: OpId } -> () = |session, bulk| {
        bulk.bytes = constant::npy(session.stage.ir().try_op(op).ok_or("There is no such op.")?)?;
        Ok(())
    };

    /// The text that is packed is in the bulk. `None` if it is too large for a link.
    Pack { choice: Sharing } -> Option<Packed> = |session, bulk| session.pack(choice, &mut bulk.bytes);

    /// All rows of a log, whether analysed or not.
    ListPasses {} -> Vec<Row> = |session, _| Ok(session.program.timeline.rows().to_vec());

    /// Analyses a few more dumps, and gives the rows from this one on.
    AnalysePasses { from: usize } -> Vec<Row> = |session, _| passes::analyse(&mut session.program.timeline, from);

    /// Counts a query's matches in a few more dumps, from this one on.
    CountMatches { query: String, from: usize } -> Counts
        = |session, _| session.tally.advance(&mut session.program, &query, from);

    /// With the legal dialects, and the ops that are excepted from them or from the others.
    ChartLowering { target: Vec<String> } -> Lowering
        = |session, _| Ok(passes::lowering(&session.program.timeline, &target, &session.stage));

    /// `None` if there is no earlier state of the function.
    Compare { rows: usize } -> Option<Comparison> = |session, _| {
        let compared = session.stage.diff.as_ref().zip(session.function());
        Ok(compared.and_then(|(diff, function)| listing::side_by_side(diff, function, rows)))
    };
}
