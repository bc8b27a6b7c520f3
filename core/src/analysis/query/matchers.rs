//! The registrations: each matcher's name, signature, help and code.

use super::arguments::Args;
use super::matches::Matches;
use super::predicates as is;
use super::registry::{Kind, Matcher, Section, Vocabulary};
use super::relation::{Inputs, RelationKind};
use super::slice::Slice;
use crate::analysis::diff::Change;
use crate::dialects::Trait;
use crate::input::Position;
use crate::ir::OpSet;

macro_rules! matchers {
    ($($section:ident { $($name:ident($($parameter:ident: $kind:expr),*) $help:literal $code:expr;)* })*) => {
        &[$($(Matcher {
            name: stringify!($name),
            section: Section::$section,
            parameters: &[$((stringify!($parameter), $kind)),*],
            help: $help,
            code: $code,
        },)*)*]
    };
}

use Kind::{Count, Flag, Matcher as M, Matchers, Regex, Text};

pub static MATCHERS: &[Matcher] = matchers! {
    Predicates {
        hasOpName(name: Text(Vocabulary::Ops)) "Ops with this full name."
            |a| is::named(a, |name| name == a.text(0));
        hasOpNameLike(pattern: Regex) "Ops whose full name matches the pattern anywhere."
            |a| is::named(a, |name| a.regex(0).is_match(name));
        hasDialect(dialect: Text(Vocabulary::Dialects)) "Ops of this dialect."
            |a| a.select(|op| op.dialect() == a.text(0));
        hasOpAttrName(name: Text(Vocabulary::Attributes)) "Ops whose generic form has this attribute or property."
            |a| a.select(|op| is::attribute(op, a.text(0)).is_some());
        hasAttr(name: Text(Vocabulary::Attributes), pattern: Regex) "Ops with this attribute, whose text matches the pattern."
            |a| is::with_text(a, a.regex(1), |op| is::attribute(op, a.text(0)));
        hasResultType(pattern: Regex) "Ops with a result whose type matches the pattern."
            |a| is::with_text(a, a.regex(0), |op| op.results().filter_map(|result| result.likely_type()));
        hasLocation(pattern: Regex) "Ops with a name or a `file:line:column` in their location that matches the pattern."
            |a| is::located(a, |text| a.regex(0).is_match(text)).into();
        hasText(word: Text(Vocabulary::Free)) "Ops with this word in their name, values, symbols, attributes, types or location, in any case."
            |a| is::mentioning(a, a.text(0));
        hasShape(shape: Text(Vocabulary::Free)) "Ops with a type of just this shape, such as `4x32`, `1×?×128` or `4x32xf32`."
            |a| is::shaped(a, a.text(0), true);
        hasNumOperands(count: Count) "Ops with this many operands."
            |a| a.select(|op| op.operands().len() == a.count(0) as usize);
        hasNumResults(count: Count) "Ops with this many results."
            |a| a.select(|op| op.results().len() == a.count(0) as usize);
        isUnused() "Ops that have results, none of which is used."
            |a| a.select(|op| op.results().len() > 0 && op.users().next().is_none());
        isOpAt(line: Count, column: Count) "The op at this place in the file."
            |a| OpSet::of(a.ir, a.ir.op_at(Position { line: a.count(0), column: a.count(1) }).map(|op| op.id)).into();
    }
    Constants {
        isConstantOp() "Ops that their dialect declares constant-like."
            |a| a.select(|op| op.has(Trait::Constant));
        isZero() "Integer constants, scalar or splat, that are 0."
            |a| is::integer(a, |value| value == 0);
        isOne() "Integer constants, scalar or splat, that are 1."
            |a| is::integer(a, |value| value == 1);
        isNonZero() "Integer constants, scalar or splat, that are not 0."
            |a| is::integer(a, |value| value != 0);
        isZeroFloat() "Float constants, scalar or splat, that are 0 of either sign."
            |a| is::float(a, |value| value == 0.0);
        isPosZeroFloat() "Float constants, scalar or splat, that are +0."
            |a| is::float(a, |value| value == 0.0 && value.is_sign_positive());
        isNegZeroFloat() "Float constants, scalar or splat, that are -0."
            |a| is::float(a, |value| value == 0.0 && value.is_sign_negative());
        isOneFloat() "Float constants, scalar or splat, that are 1."
            |a| is::float(a, |value| value == 1.0);
        isPosInfFloat() "Float constants, scalar or splat, that are +infinity."
            |a| is::float(a, |value| value == f64::INFINITY);
        isNegInfFloat() "Float constants, scalar or splat, that are -infinity."
            |a| is::float(a, |value| value == f64::NEG_INFINITY);
    }
    Relations {
        hasOperand(definition: M) "Ops that use a result of a matching op."
            |a| is::related(a, |op| op.definitions());
        hasUser(user: M) "Ops with a result that a matching op uses."
            |a| is::related(a, |op| op.users());
        hasParent(parent: M) "Ops directly inside a matching op."
            |a| is::related(a, |op| op.parent());
        hasAncestor(ancestor: M) "Ops inside a matching op, at any depth."
            |a| is::inside(a.ir, &a.ops(0)).into();
        contains(nested: M) "Ops with a matching op inside them, at any depth."
            |a| is::around(a.ir, &a.ops(0)).into();
        inFunction(name: Text(Vocabulary::Functions)) "Ops inside the function of this name, at any depth."
            |a| is::inside(a.ir, &is::defining(a.ir, a.text(0))).into();
        inGroup(title: Text(Vocabulary::Free)) "Ops in a group of the overview that has this title or name, such as `layer3`."
            |a| a.context.outlines.titled(a.ir, a.text(0)).into();
        groupOf(member: M, level: Count) "All ops of the group around each matching op. In its region, the outermost group has level 1."
            |a| a.context.outlines.members(a.ir, &a.ops(0), a.count(1).try_into().unwrap_or(0)).into();
    }
    Slices {
        getAllDefinitions(root: M, depth: Count) "Each root with the ops that define its inputs, up to `depth` steps back."
            |a| slice(a, RelationKind::Definitions(Inputs::ALL)).up_to(a.count(1)).from(a.ops(0));
        getDefinitions(root: M, depth: Count, inclusive: Flag, omitBlockArguments: Flag, omitUsesFromAbove: Flag)
            "`getAllDefinitions`, with a choice of whether to list the root and which inputs to follow."
            |a| definitions(a).up_to(a.count(1)).from(a.ops(0));
        getDefinitionsByPredicate(root: M, stop: M, inclusive: Flag, omitBlockArguments: Flag, omitUsesFromAbove: Flag)
            "Each root with all that it depends on, short of the ops that match `stop`."
            |a| definitions(a).stopping_at(a.ops(1)).from(a.ops(0));
        getAllUsers(root: M, depth: Count) "Each root with the ops that use its results, up to `depth` steps on: the mirror of `getAllDefinitions`."
            |a| slice(a, RelationKind::Definitions(Inputs::ALL)).mirrored().up_to(a.count(1)).from(a.ops(0));
        getUsersByPredicate(root: M, stop: M, inclusive: Flag) "Each root with all that depends on it and the bodies of those ops, short of the ops that match `stop`."
            |a| slice(a, RelationKind::UsersAndBodies).stopping_at(a.ops(1)).with_root(a.flag(2)).from(a.ops(0));
        getPathsBetween(from: M, to: M) "Each op that matches `from`, with every op on a path from it to one that matches `to`."
            |a| slice(a, RelationKind::Definitions(Inputs::ALL)).mirrored().leading_to(&a.ops(1)).from(a.ops(0));
        traceBack(root: M, depth: Count) "What feeds each root, also through regions, loops, branches, calls and memory."
            |a| slice(a, RelationKind::Trace).up_to(a.count(1)).from(a.ops(0));
        traceForward(root: M, depth: Count) "What each root feeds, also through regions, loops, branches, calls and memory."
            |a| slice(a, RelationKind::Trace).mirrored().up_to(a.count(1)).from(a.ops(0));
    }
    Combinators {
        allOf(matchers: Matchers) "Ops that match all. Of several slices, the last gives the group."
            |a| Matches::all_of(a.ir, a.all_matches());
        anyOf(matchers: Matchers) "Ops that match any. A predicate wins; else the first slice that matches gives the group."
            |a| Matches::any_of(a.ir, a.all_matches());
        not(matcher: M) "Ops that do not match."
            |a| { let ops = a.ops(0); a.select(|op| !ops.contains(op.id)) };
        filter(slice: M, keep: M) "The groups of a slice, with only the ops that match `keep`."
            |a| a.matches(0).keeping(&a.ops(1));
    }
    Passes {
        isInserted() "Ops that the pass of this dump inserted."
            |a| is::changed(a, Change::Inserted);
        isModified() "Ops whose attributes, types, producers or place the pass of this dump changed."
            |a| is::changed(a, Change::Modified);
    }
};

fn slice(a: Args<'_>, kind: RelationKind) -> Slice {
    Slice::new(a.context.relation.get(kind))
}

fn definitions(a: Args<'_>) -> Slice {
    let inputs = Inputs { block_arguments: !a.flag(3), captures: !a.flag(4) };
    slice(a, RelationKind::Definitions(inputs)).with_root(a.flag(2))
}
