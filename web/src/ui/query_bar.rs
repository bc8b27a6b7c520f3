//! The field for queries and searches, with completion, history, examples and mistakes.

use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use mlirscope_core::analysis::query::{Completion, Suggestion};
use mlirscope_core::base::thousands;
use mlirscope_core::session::page::requests::Complete;
use web_sys::KeyboardEvent;

use super::commands::QUERY_INPUT;
use super::each::Each;
use crate::state::{Backend, Current, QueryText, Steps};

const MAX_SHOWN: usize = 12;

#[derive(Clone, Copy)]
struct Bar {
    text: QueryText,
    steps: Steps,
    backend: Backend,
    input: NodeRef<Input>,
    /// The text and the cursor, while suggestions are wanted.
    typed: RwSignal<Option<Complete>>,
    /// What was in the field before the history was stepped into.
    unrun: StoredValue<Option<String>>,
    completion: Memo<Completion>,
    chosen: RwSignal<Option<usize>>,
    scroll: RwSignal<f64>,
}

/// With nothing typed: earlier queries, then examples for this file.
fn starters(text: QueryText, current: Current) -> Completion {
    let suggest =
        |query: String, help: String| Suggestion { insert: query.clone(), label: query, help, ..Suggestion::default() };
    let history = text.history.get();
    let earlier = history.iter().take(MAX_SHOWN / 2).map(|query| suggest(query.clone(), "earlier".into()));
    let examples = current.of_file(|file| file.examples.clone()).into_iter();
    let examples = examples.filter(|it| !history.contains(&it.query)).map(|it| suggest(it.query, it.detail));
    Completion { suggestions: earlier.chain(examples).collect(), ..Completion::default() }
}

impl Bar {
    /// The text in the field, and the byte that the cursor is at.
    fn read(self) -> Option<Complete> {
        let input = self.input.get_untracked()?;
        let (text, units) = (input.value(), input.selection_start().ok()??);
        let before = String::from_utf16_lossy(&Vec::from_iter(text.encode_utf16().take(units as usize)));
        Some(Complete { cursor: text.floor_char_boundary(before.len()), text })
    }

    fn look(self) {
        let typed = self.read();
        if self.typed.get_untracked() != typed {
            self.typed.set(typed);
            self.chosen.set(None);
        }
        self.scroll.set(self.input.get_untracked().map_or(0.0, |input| input.scroll_left() as f64));
    }

    fn write(self, text: String, cursor: usize) {
        let Some(input) = self.input.get_untracked() else { return };
        let units = text[..cursor].encode_utf16().count() as u32;
        input.set_value(&text);
        _ = input.set_selection_range(units, units);
        self.text.replace(text);
        self.look();
    }

    /// Takes a suggestion, or else the best. The list may be for what was typed a key or two earlier, so this asks again.
    fn accept(self, index: Option<usize>) {
        let chosen = index.and_then(|index| self.completion.read_untracked().suggestions.get(index).cloned());
        let Some(typed) = self.typed.get_untracked() else { return };
        if let Some(starter) = chosen.as_ref().filter(|_| typed.text.is_empty()) {
            self.typed.set(None);
            return self.steps.run_query(starter.insert.clone());
        }
        spawn_local(async move {
            let Ok(response) = self.backend.ask(typed.clone()).await else { return };
            let is_chosen = |it: &Suggestion| chosen.as_ref().is_none_or(|chosen| chosen.label == it.label);
            if let Some(index) = response.reply.suggestions.iter().position(is_chosen)
                && let Some((text, cursor)) = response.reply.apply(&typed.text, index)
                && self.typed.try_get_untracked() == Some(Some(typed))
            {
                self.write(text, cursor);
            }
        });
    }

    /// Typing a closing sign that a suggestion has put there already only moves past it. Returns whether it did.
    fn step_over(self, sign: &str) -> bool {
        let Some(Complete { text, cursor }) = self.read() else { return false };
        let count = |sign: char| text.matches(sign).count();
        let is_there = text[cursor..].starts_with(sign) && count('(') == count(')') && count('"') % 2 == 0;
        let is_closing = sign == ")" || text[..cursor].matches('"').count() % 2 == 1;
        if is_there && is_closing {
            self.write(text, cursor + 1);
        }
        is_there && is_closing
    }

    fn press(self, event: &KeyboardEvent) {
        let count = self.completion.with_untracked(|completion| completion.suggestions.len());
        let has_text = self.text.draft.with_untracked(|draft| !draft.is_empty());
        match (&*event.key(), self.chosen.get_untracked()) {
            ("Enter" | "Tab", index @ Some(_)) => self.accept(index),
            ("Tab", None) if count > 0 && has_text && !event.shift_key() => self.accept(None),
            (sign @ (")" | "\""), _) if self.step_over(sign) => {}
            ("Enter", None) => {
                self.typed.set(None);
                self.steps.run_query(self.text.draft.get_untracked());
            }
            ("ArrowDown", chosen) if count > 0 => self.chosen.set(Some(chosen.map_or(0, |index| (index + 1) % count))),
            ("ArrowUp", chosen) if count > 0 => self.chosen.set(Some((chosen.unwrap_or(0) + count - 1) % count)),
            ("ArrowUp" | "ArrowDown", _) => self.recall(event.key() == "ArrowUp"),
            ("Escape", _) if count > 0 => self.typed.set(None),
            ("Escape", _) => _ = self.input.get_untracked().map(|input| input.blur()),
            _ => return,
        }
        if self.typed.with_untracked(Option::is_none) {
            self.chosen.set(None);
        }
        event.prevent_default();
    }

    /// Steps through the history, as a shell does. Below its latest query comes the text that has not been run.
    fn recall(self, is_older: bool) {
        let (mut all, draft) = (self.text.history.get_untracked(), self.text.draft.get_untracked());
        if !all.contains(&draft) {
            self.unrun.set_value(Some(draft.clone()));
        }
        all.splice(..0, self.unrun.get_value());
        let index = all
            .iter()
            .position(|query| *query == draft)
            .and_then(|at| at.checked_add_signed(if is_older { 1 } else { -1 }));
        if let Some(query) = index.and_then(|index| all.get(index)) {
            self.typed.set(None);
            self.text.replace(query.clone());
        }
    }
}

#[component]
pub fn QueryBar() -> impl IntoView {
    let (text, steps, backend) =
        (expect_context::<QueryText>(), expect_context::<Steps>(), expect_context::<Backend>());
    let (current, typed) = (expect_context::<Current>(), RwSignal::new(None::<Complete>));
    let reply = backend.resource(move || typed.get().filter(|typed| typed.cursor > 0));
    let completion = Memo::new(move |_| {
        let mut completion = match (typed.get(), reply.get()) {
            (Some(_), _) if text.draft.read().is_empty() => starters(text, current),
            (Some(typed), Some(completion)) if typed.cursor > 0 => completion,
            _ => Completion::default(),
        };
        completion.suggestions.truncate(MAX_SHOWN);
        completion
    });
    let (input, chosen, scroll) = (NodeRef::new(), RwSignal::new(None), RwSignal::new(0.0));
    let bar = Bar { text, steps, backend, input, typed, unrun: StoredValue::new(None), completion, chosen, scroll };
    let on_input = move |event| {
        let draft = event_target_value(&event);
        if draft.trim().is_empty() {
            steps.edit(|bookmark| bookmark.query.clear());
        }
        text.replace(draft);
        bar.unrun.set_value(None);
        bar.look();
    };
    view! {
        <div class="query">
            <input
                id=QUERY_INPUT
                node_ref=bar.input
                type="text"
                aria-label="Query"
                placeholder="Search, or query: hasOpName(\"…\")"
                autocomplete="off"
                spellcheck="false"
                aria-autocomplete="list"
                aria-invalid=move || text.error.with(Option::is_some).to_string()
                aria-activedescendant=move || bar.chosen.get().map(|index| format!("suggestion-{index}"))
                prop:value=text.draft
                on:input=on_input
                on:focus=move |_| bar.look()
                on:click=move |_| bar.look()
                on:blur=move |_| typed.set(None)
                on:scroll=move |event| bar.scroll.set(event_target::<web_sys::Element>(&event).scroll_left() as f64)
                on:keydown=move |event| bar.press(&event)
                on:keyup=move |event| if matches!(&*event.key(), "ArrowLeft" | "ArrowRight" | "Home" | "End") { bar.look() }
            />
            <Show when=move || text.error.read().is_some() fallback=move || view! { <Suggestions bar /> }>
                <Mistake bar />
            </Show>
        </div>
    }
}

/// Offers to run the query that may have been meant.
#[component]
pub fn DidYouMean(instead: Option<String>) -> impl IntoView {
    let steps = expect_context::<Steps>();
    instead.map(|query| {
        let label = query.clone();
        view! { " Did you mean " <button class="instead" on:click=move |_| steps.run_query(query.clone())>{label}</button> "?" }
    })
}

#[component]
fn Mistake(bar: Bar) -> impl IntoView {
    let QueryText { draft, error, .. } = bar.text;
    // An input cannot style part of its text, so an unseen copy behind it carries the underline.
    let underline = move || {
        let (range, draft) = (error.get()?.range, draft.get());
        let before = draft.get(..range.start)?.to_owned();
        let wrong = draft.get(range).filter(|wrong| !wrong.is_empty()).unwrap_or(" ").to_owned();
        Some(view! {
            <div class="underline" aria-hidden="true">
                <span style:margin-left=move || format!("-{}px", bar.scroll.get())>{before}</span><u>{wrong}</u>
            </div>
        })
    };
    view! {
        {underline}
        <div class="popup mistake" role="alert">
            <p>{move || error.get().map(|error| error.message)}</p>
            {move || error.get().map(|error| view! { <div><DidYouMean instead=error.instead /></div> })}
            {move || error.get()?.signature.map(|signature| view! { <code>{signature}</code> })}
        </div>
    }
}

#[component]
fn Suggestions(bar: Bar) -> impl IntoView {
    let has_list = move || !bar.completion.read().suggestions.is_empty();
    let more = move || bar.completion.with(|completion| completion.count.saturating_sub(completion.suggestions.len()));
    let signature = move || bar.completion.read().signature.clone();
    let options = move || bar.completion.get().suggestions.into_iter().map(|it| (it.label, it.help)).enumerate();
    let option = move |(index, (label, help)): (usize, (String, String))| {
        // Pressing, unlike clicking, comes before the field loses the focus.
        let on_press = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            bar.accept(Some(index));
        };
        let is_chosen = move || (bar.chosen.get() == Some(index)).to_string();
        view! {
            <li id=format!("suggestion-{index}") role="option" aria-selected=is_chosen on:mousedown=on_press>
                <code>{label}</code> <span>{help.replace('`', "")}</span>
            </li>
        }
    };
    view! {
        <Show when=move || has_list() || signature().is_some()>
            <div class="popup">
                {move || signature().map(|signature| view! { <code class="signature">{signature}</code> })}
                <Show when=has_list>
                    <ul role="listbox" aria-label="Suggestions"><Each of=options children=option /></ul>
                    <p class="more" hidden=move || more() == 0>{move || format!("{} more; type on to narrow them down", thousands(more()))}</p>
                </Show>
            </div>
        </Show>
    }
}
