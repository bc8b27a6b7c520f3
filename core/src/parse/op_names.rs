//! Which op a name means, also where the text leaves its dialect out.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::EntityRef;
use crate::dialects::{Facts, MODULE, Registry, Words};
use crate::ir::{Builder, Form, KindId};
use crate::text::dialect_of;

/// What reading needs to know of an op whose text or region it is in.
#[derive(Clone)]
pub struct Enclosing {
    pub kind: KindId,
    pub facts: Rc<Facts>,
    /// Whether it is the module around a whole document.
    pub is_root: bool,
    pub bare_names: BareNames,
}

/// Whose ops the names with no dot in a region are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BareNames {
    /// Those of the dialects that need no prefix anywhere.
    Implied,
    /// Those from before dialects had prefixes.
    Old,
    /// Those of the dialect that the ops of this kind lend.
    LentBy(KindId),
}

impl BareNames {
    pub fn is_lent(self) -> bool {
        matches!(self, Self::LentBy(_))
    }

    /// A different one for each.
    pub fn number(self) -> u32 {
        match self {
            Self::Implied => 0,
            Self::Old => 1,
            Self::LentBy(kind) => 2 + kind.index() as u32,
        }
    }
}

/// What a name with no dot stands for.
#[derive(Clone)]
pub struct Meaning {
    pub name: Rc<str>,
    /// Whether the rules know an op that is written so, which makes it more than any word.
    pub is_known: bool,
    /// Whether a printer of today would write that op so.
    pub is_usual: bool,
}

struct Kind {
    name: Box<str>,
    /// `None` leaves them as they are around the op.
    bare_names: Option<BareNames>,
}

pub struct OpNames<'a> {
    pub registry: &'a Registry,
    ids: FxHashMap<Box<str>, KindId>,
    kinds: PrimaryMap<KindId, Kind>,
    dialects: FxHashSet<Box<str>>,
    meanings: RefCell<FxHashMap<(KindId, BareNames, &'a str), Meaning>>,
}

impl<'a> OpNames<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        let (ids, dialects, meanings) = Default::default();
        Self { registry, ids, kinds: PrimaryMap::new(), dialects, meanings }
    }

    pub fn kind(&mut self, name: &str, builder: &mut Builder) -> KindId {
        if let Some(&kind) = self.ids.get(name) {
            return kind;
        }
        let kind = builder.add_kind(name);
        let facts = builder.ir().facts_of(kind);
        let bare_names = match facts.default_dialect() {
            Some("") => Some(BareNames::Old),
            Some(dialect) if self.registry.words().has(Words::ImpliedDialects, dialect) => Some(BareNames::Implied),
            Some(_) => Some(BareNames::LentBy(kind)),
            // MLIR allows a bare name only where the op around it names a dialect, and that is nearly always its own.
            None => (!facts.is_described() && name.contains('.')).then_some(BareNames::LentBy(kind)),
        };
        self.kinds.push(Kind { name: name.into(), bare_names });
        self.ids.insert(name.into(), kind);
        self.dialects.extend(dialect_of(name).map(Box::from));
        kind
    }

    pub fn name(&self, kind: KindId) -> &str {
        &self.kinds[kind].name
    }

    /// Whether an op of this name has been read.
    pub fn has_seen(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    pub fn has_seen_dialect(&self, dialect: &str) -> bool {
        self.dialects.contains(dialect)
    }

    /// What holds in the regions of an op. The generic form changes nothing, as MLIR's parser does not ask such an op.
    pub fn bare_names_in(&self, kind: KindId, form: Form, parent: &Enclosing) -> BareNames {
        match self.kinds[kind].bare_names {
            Some(BareNames::LentBy(_)) if form == Form::Generic || parent.bare_names == BareNames::Old => None,
            own => own,
        }
        .unwrap_or(parent.bare_names)
    }

    /// Of a name with no dot, in a region of `parent`.
    pub fn meaning(&self, bare: &'a str, parent: &Enclosing) -> Meaning {
        let mut known = self.meanings.borrow_mut();
        known.entry((parent.kind, parent.bare_names, bare)).or_insert_with(|| self.resolve(bare, parent)).clone()
    }

    fn resolve(&self, bare: &str, parent: &Enclosing) -> Meaning {
        let registry = self.registry;
        let qualified = |dialect: &str| if dialect.is_empty() { bare.into() } else { format!("{dialect}.{bare}") };
        let in_dialect = |dialect: &str| Some(qualified(dialect)).filter(|name| registry.is_known(name));
        let lent = match parent.bare_names {
            BareNames::LentBy(kind) => {
                let facts = registry.facts(self.name(kind));
                facts.default_dialect().or(dialect_of(self.name(kind))).map(qualified)
            }
            _ => None,
        };
        // Every document is in a module, so the default that a module sets says nothing against an old name.
        let default = parent.facts.default_dialect().filter(|&dialect| dialect_of(MODULE) != Some(dialect));
        let modern = in_dialect("").map(|old| registry.facts(&old).modern_name().map(String::from));
        let only_old = || matches!(modern, Some(None)).then(|| bare.into());
        let of_parent = || {
            let name = dialect_of(self.name(parent.kind)).map(qualified);
            name.filter(|name| registry.is_listed(name) && parent.bare_names != BareNames::Old)
        };
        let implied = || registry.words().list(Words::ImpliedDialects).find_map(in_dialect);
        let by_default = default.and_then(in_dialect);
        let is_usual = by_default.is_some()
            || lent.as_deref().is_some_and(|name| registry.is_known(name))
            || modern.as_ref().map_or_else(|| implied().is_some(), Option::is_some);
        let goes_by_rules = parent.facts.is_described() || lent.is_none();
        let by_parent = by_default.or_else(|| only_old().or_else(of_parent).filter(|_| goes_by_rules));
        let anywhere = modern.clone().flatten().or_else(only_old).or_else(implied);
        let is_known = is_usual || by_parent.is_some() || anywhere.is_some();
        Meaning { name: by_parent.or(lent).or(anywhere).as_deref().unwrap_or(bare).into(), is_known, is_usual }
    }
}
