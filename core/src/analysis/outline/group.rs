//! A node of the outline. What is in it is worked out when it is first asked for.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::arrange::{Piece, pieces};
use super::operations::MAX_LOOSE_SYMBOLS;
use super::steps::{Steps, Unit};
use super::{GroupId, Intake, blocks, operations};
use crate::ir::{Block, Ir, Op, OpId, Region};

/// A region with one block of no more ops than this has no groups.
const FEW_OPS: usize = 8;
/// How many parts a group has at most, if it is most of its function and so on the first screen, and if it is not.
const MAX_FIRST_PARTS: usize = 24;
const MAX_PARTS: usize = 56;
/// Blocks lie side by side more than ops do.
const MAX_BLOCKS: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A region, a named scope, a copy in a stack, or steps that merely follow each other.
    Stretch,
    /// Its parts are its copies.
    Stack,
    Loop,
    Block,
}

pub enum Part {
    Op(OpId),
    Group(Rc<Group>),
}

pub struct Group {
    pub kind: Kind,
    /// How many groups of its region are around it.
    pub level: u16,
    /// For a copy: whether it computes something else than most copies in its stack.
    pub is_odd: bool,
    pub(super) steps: Rc<Steps>,
    pub(super) range: Range<u32>,
    pub(super) contents: OnceCell<super::titles::Contents>,
    parts: OnceCell<Vec<Part>>,
    intake: OnceCell<Intake>,
}

impl Group {
    fn new(steps: &Rc<Steps>, range: Range<u32>, kind: Kind, level: u16) -> Self {
        let (contents, parts, intake) = Default::default();
        Self { kind, level, is_odd: false, steps: Rc::clone(steps), range, contents, parts, intake }
    }

    pub(super) fn of_region(region: Region<'_>) -> Option<Rc<Self>> {
        let entry = region.blocks().next()?;
        let steps = match region.blocks().nth(1) {
            None => entry.ops().nth(FEW_OPS).map(|_| operations::steps(entry))?,
            Some(_) => region.blocks().all(|block| block.last_op().is_some()).then(|| blocks::steps(region))?,
        };
        let all = 0..steps.count();
        Some(Rc::new(Self::new(&Rc::new(steps), all, Kind::Stretch, 0)))
    }

    pub fn id(&self, ir: &Ir) -> GroupId {
        GroupId { op: self.first_op(ir).id, level: self.level }
    }

    /// A constant that was hoisted does not count.
    pub fn first_op<'a>(&self, ir: &'a Ir) -> Op<'a> {
        let first = self.range.start;
        ir.op(if self.holds_blocks() { self.steps.members.of(first)[0] } else { self.steps.main_op(first) })
    }

    /// Whether it is made of whole blocks, which are joined by branches and not by values.
    pub fn holds_blocks(&self) -> bool {
        self.steps.unit == Unit::Block
    }

    pub fn blocks<'a>(&self, ir: &'a Ir) -> impl Iterator<Item = Block<'a>> {
        self.steps_if(self.holds_blocks()).filter_map(|step| ir.op(self.steps.main_op(step)).block())
    }

    pub fn op_count(&self) -> usize {
        self.steps.size(&self.range)
    }

    /// Whether it has most of the ops of its function.
    pub fn is_dominant(&self, ir: &Ir) -> bool {
        3 * self.op_count() >= 2 * self.first_op(ir).scope().written_op_count()
    }

    /// At any depth.
    pub fn contains(&self, op: Op<'_>) -> bool {
        self.steps.step_of.get(op).is_some_and(|step| self.range.contains(&step))
    }

    /// With those nested in them, in no order.
    pub fn ops<'a>(&self, ir: &'a Ir) -> impl Iterator<Item = Op<'a>> {
        let members = self.range.clone().flat_map(|step| self.steps.members.of(step));
        members.flat_map(|&id| ir.op(id).subtree()).filter(|op| !op.is_implicit())
    }

    /// Constants that fold are not among it.
    pub fn intake(&self, ir: &Ir) -> &Intake {
        self.intake.get_or_init(|| {
            let inputs = self.steps_if(!self.holds_blocks()).flat_map(|step| self.steps.inputs.of(step));
            let mut taken = inputs.filter(|input| !self.range.contains(&input.source)).map(|input| input.value);
            Intake::new(self.first_op(ir), Some(&self.steps), &mut taken)
        })
    }

    fn steps_if(&self, is_wanted: bool) -> Range<u32> {
        if is_wanted { self.range.clone() } else { 0..0 }
    }

    pub fn parts(&self, ir: &Ir) -> &[Part] {
        self.parts.get_or_init(|| match self.first_op(ir).block().filter(|_| self.kind == Kind::Block) {
            Some(block) => {
                let steps = Rc::new(operations::steps(block));
                self.divide(ir, &steps, 0..steps.count())
            }
            None => self.divide(ir, &self.steps, self.range.clone()),
        })
    }

    pub fn groups(&self, ir: &Ir) -> impl DoubleEndedIterator<Item = &Rc<Self>> + Clone {
        self.parts(ir).iter().filter_map(|part| if let Part::Group(group) = part { Some(group) } else { None })
    }

    /// For a stack, the first copy that is not odd.
    pub fn usual_copy(&self, ir: &Ir) -> Option<&Rc<Self>> {
        (self.kind == Kind::Stack).then(|| self.groups(ir).find(|copy| !copy.is_odd))?
    }

    /// How many copies it has; 1 if it is no stack.
    pub fn repeats(&self, ir: &Ir) -> usize {
        if self.kind == Kind::Stack { self.parts(ir).len() } else { 1 }
    }

    /// Some copies of a stack, to be drawn as one box. It is not in the outline.
    pub fn span(first: &Self, last: &Self) -> Rc<Self> {
        Rc::new(Self::new(&first.steps, first.range.start..last.range.end, Kind::Stretch, first.level))
    }

    fn divide(&self, ir: &Ir, steps: &Rc<Steps>, range: Range<u32>) -> Vec<Part> {
        let limit = match steps.unit {
            Unit::Symbol => MAX_LOOSE_SYMBOLS,
            Unit::Block => MAX_BLOCKS,
            Unit::Op if self.is_dominant(ir) => MAX_FIRST_PARTS,
            Unit::Op => MAX_PARTS,
        };
        let body = range.start.max(steps.body.start)..range.end.min(steps.body.end);
        let (before, after) = ((range.start..body.start).map(Piece::Step), (body.end..range.end).map(Piece::Step));
        let stretch = |range: Range<u32>, level| {
            let kind = match steps.unit {
                Unit::Block if range.len() == 1 => Kind::Block,
                Unit::Block if steps.scope_at(&range).is_some() => Kind::Loop,
                _ => Kind::Stretch,
            };
            Self::new(steps, range, kind, level)
        };
        let (level, mut parts) = (self.level + 1, Vec::new());
        for piece in before.chain(pieces(steps, &body, limit)).chain(after) {
            let group = match piece {
                Piece::Step(step) if steps.unit != Unit::Block => {
                    parts.extend(steps.members.of(step).iter().copied().map(Part::Op));
                    continue;
                }
                Piece::Step(step) => stretch(step..step + 1, level),
                Piece::Stretch(range) => stretch(range, level),
                Piece::Stack(stack) => {
                    let copies = stack.cuts.array_windows().zip(&stack.is_odd).map(|(&[start, end], &is_odd)| {
                        Part::Group(Rc::new(Self { is_odd, ..stretch(start..end, level + 1) }))
                    });
                    Self { parts: Vec::from_iter(copies).into(), ..Self::new(steps, stack.steps(), Kind::Stack, level) }
                }
            };
            parts.push(Part::Group(Rc::new(group)));
        }
        parts
    }
}
