//! How the program moves from dialect to dialect, and what keeps it from a conversion target.

use leptos::prelude::*;
use mlirscope_core::base::thousands;
use mlirscope_core::session::page::requests::ChartLowering;

use super::charts::{DumpChart, area_path, series_path};
use super::controls::FilterField;
use super::each::Each;
use super::entries::Sections;
use crate::state::{Backend, Current, Passes, Screen};

/// While a log is being analysed, the chart is redrawn after this many dumps.
const DUMPS_PER_REDRAW: usize = 200;

/// Each dialect with its number of ops after each dump.
type Dialects = Vec<(String, Vec<u32>)>;

fn colour(index: usize) -> String {
    format!("hsl({} 55% {}%)", (215 + index * 137) % 360, 48 + index % 3 * 7)
}

/// The outline of each dialect, on top of those before it.
fn stacked(dialects: &Dialects) -> Vec<String> {
    let mut stack: Vec<Vec<u32>> = vec![Vec::new()];
    for (_, counts) in dialects {
        let below = &stack[stack.len() - 1];
        stack.push(counts.iter().enumerate().map(|(dump, count)| count + below.get(dump).unwrap_or(&0)).collect());
    }
    let highest = stack.iter().flatten().copied().max().unwrap_or(0);
    stack.windows(2).map(|pair| area_path(&pair[1], &pair[0], highest)).collect()
}

#[component]
pub fn LoweringPanel() -> impl IntoView {
    let passes = expect_context::<Passes>();
    let legal = expect_context::<Screen>().legal;
    let is_op = |name: &String| name.contains('.');
    let exceptions = RwSignal::new(Vec::from_iter(legal.get_untracked().into_iter().filter(is_op)).join(", "));
    Effect::new(move || {
        let typed: Vec<_> = exceptions.read().split([' ', ',']).map(String::from).filter(is_op).collect();
        legal.update(|legal| *legal = legal.drain(..).filter(|name| !is_op(name)).chain(typed).collect());
    });
    let progress =
        Memo::new(move |_| (passes.analysed.get() / DUMPS_PER_REDRAW, passes.analysed.get() == passes.count()));
    let reply = expect_context::<Backend>().resource(move || {
        progress.get();
        Some(ChartLowering { target: legal.get() })
    });
    let lowering = move || reply.get().unwrap_or_default();
    let dialects = Memo::new(move |_| lowering().dialects);
    let names = move || dialects.get().into_iter().map(|(name, _)| name).enumerate();
    view! {
        <div class="scroll lowering">
            <h3>"Ops by dialect"</h3>
            <DumpChart label="Ops of each dialect after each pass">
                <Each of=move || dialects.with(stacked).into_iter().enumerate() let((index, outline))>
                    <path fill=colour(index) d=outline />
                </Each>
            </DumpChart>
            <h3>"Target: tick the legal dialects"</h3>
            <div class="dialects">
                <Each of=names let((index, name))><DialectChoice index name dialects legal /></Each>
            </div>
            <FilterField label="Excepted ops, such as toy.print" text=exceptions />
            <h3>"Illegal ops after each pass"</h3>
            <DumpChart label="Illegal ops after each pass">
                <path class="series illegal" d=move || series_path(&lowering().illegal) />
            </DumpChart>
            <Sections sections=Signal::derive(move || lowering().sections) />
        </div>
    }
}

#[component]
fn DialectChoice(index: usize, name: String, dialects: Memo<Dialects>, legal: RwSignal<Vec<String>>) -> impl IntoView {
    let dump = expect_context::<Current>().dump;
    let (label, own) = (name.clone(), name.clone());
    let is_legal = move || legal.read().contains(&own);
    let on_change = move |event| {
        let mut legal = legal.write();
        legal.retain(|other| *other != name);
        legal.extend(event_target_checked(&event).then(|| name.clone()));
    };
    let count = move || dialects.read().get(index).and_then(|(_, counts)| counts.get(dump.get()).copied()).unwrap_or(0);
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_legal on:change=on_change />
            <span class="swatch" style:background=colour(index)></span>
            {label}
            <span class="count">{move || thousands(count() as usize)}</span>
        </label>
    }
}
