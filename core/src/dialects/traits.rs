//! What a rule can say of an op or a type in one word.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// The op's definition is known, so a trait that is not listed does not hold.
    Described,
    Constant,
    /// It makes a list of its operands.
    List,
    /// It makes an empty value, or spreads its first operand over a shape.
    Plumbing,
    Isolated,
    Terminator,
    GraphRegion,
    SymbolTable,
    Function,
    Call,
    /// It writes no memory.
    ReadOnly,
    /// It only makes sense inside its parent.
    NeedsParent,
    /// Its verifier looks at the ops of its own dialect that define its operands.
    NeedsProducers,
    /// Its last operands are the first values of its entry block's last arguments.
    Forwards,
    /// Its entry block's first argument counts the passes of a loop.
    Counted,
    /// What its regions yield comes back as their arguments.
    Loop,
    /// All its regions take the same arguments.
    SharedArguments,
    /// A terminator whose first operand is a condition.
    Conditional,
    /// Its syntax lists the region's arguments in pairs; the block has all first ones, then all second ones.
    PairedArguments,
    /// Its regions run at most once each time that it does.
    Once,
    /// No op may be taken out of its regions.
    Whole,
    /// It must stay the first op of a block that is branched to.
    Leading,
    /// It has no effects but on the buffers that it takes, and those of the ops in it.
    Confined,
    /// It has effects, although its dialect is `ReadOnly` or `Confined`.
    Effects,
    /// It makes an integer of a pointer.
    Address,
    /// It stands in for a conversion that a lowering has yet to make.
    Placeholder,

    // These also follow from the words of an op's name.
    /// It takes no notice of what a buffer holds.
    View,
    Load,
    Store,
    /// It may write a value whose type is not known to be a buffer.
    Writes,
    Allocates,
    Frees,
    /// The symbol that it names is memory.
    Global,
    CallLike,
    /// As the last op of a block it is a terminator, and no more.
    Exit,

    // Of types.
    Buffer,
    PlainValue,
    /// An operand of this type must be a constant where it can be.
    Fixed,
    /// `<4 x T>`
    Array,
    /// Its last parameter lists its members in parentheses.
    Struct,
    /// It is another name for its last parameter.
    Synonym,
    /// It has no shape.
    Scalar,
}

const TRAITS: [(&str, Trait); 42] = [
    ("described", Trait::Described),
    ("constant", Trait::Constant),
    ("list", Trait::List),
    ("plumbing", Trait::Plumbing),
    ("isolated", Trait::Isolated),
    ("terminator", Trait::Terminator),
    ("graph", Trait::GraphRegion),
    ("table", Trait::SymbolTable),
    ("function", Trait::Function),
    ("call", Trait::Call),
    ("readonly", Trait::ReadOnly),
    ("nested", Trait::NeedsParent),
    ("clauses", Trait::NeedsProducers),
    ("forwards", Trait::Forwards),
    ("counted", Trait::Counted),
    ("loop", Trait::Loop),
    ("shared", Trait::SharedArguments),
    ("conditional", Trait::Conditional),
    ("paired", Trait::PairedArguments),
    ("once", Trait::Once),
    ("whole", Trait::Whole),
    ("leading", Trait::Leading),
    ("confined", Trait::Confined),
    ("effects", Trait::Effects),
    ("address", Trait::Address),
    ("placeholder", Trait::Placeholder),
    ("view", Trait::View),
    ("load", Trait::Load),
    ("store", Trait::Store),
    ("writes", Trait::Writes),
    ("allocates", Trait::Allocates),
    ("frees", Trait::Frees),
    ("global", Trait::Global),
    ("calls", Trait::CallLike),
    ("exit", Trait::Exit),
    ("buffer", Trait::Buffer),
    ("plain", Trait::PlainValue),
    ("fixed", Trait::Fixed),
    ("array", Trait::Array),
    ("struct", Trait::Struct),
    ("synonym", Trait::Synonym),
    ("scalar", Trait::Scalar),
];

impl Trait {
    pub(super) fn named(name: &str) -> Result<Self, String> {
        let found = TRAITS.iter().find(|(word, _)| *word == name);
        found.map(|&(_, property)| property).ok_or_else(|| {
            format!("there is no trait `{name}`; a fact has no blank in it, as in in=a,b, and a pattern comes after a second ;")
        })
    }
}
