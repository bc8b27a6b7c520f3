//! The components of the page, one file for each part of the screen.

mod charts;
mod commands;
mod controls;
mod dialogs;
mod each;
mod entries;
mod extraction;
mod graph;
mod help;
mod inspector;
mod intake;
mod long_list;
mod lowering;
mod overlays;
mod panes;
mod query_bar;
mod rules;
mod share;
mod sidebar;
mod splitter;
mod start;
mod timeline;
mod toolbar;

use dialogs::Dialogs;
use graph::GraphCanvas;
use inspector::{Inspector, NodeMenu};
use intake::FileInput;
use leptos::prelude::*;
use overlays::{Notices, Overlays};
use panes::TextPane;
use sidebar::Sidebar;
use start::StartPage;
use timeline::TimelineStrip;
use toolbar::Toolbar;

use crate::state::App;

#[component]
pub fn Page() -> impl IntoView {
    let app @ App { current, backend, files, .. } = expect_context();
    let is_dragging = intake::accept_drops_and_pastes(app);
    commands::listen(app);
    view! {
        <div class="app" class:dragging=is_dragging>
            <FileInput />
            <Toolbar />
            <main aria-busy=move || backend.is_busy().to_string()>
                <Sidebar />
                <div class="centre">
                    <Show when=move || current.is_log()><TimelineStrip /></Show>
                    <div class="stage">
                        <GraphCanvas />
                        <Show when=move || current.is_open()><Overlays /></Show>
                        <Show when=move || !current.is_open() || files.wanted.read().is_some()><StartPage /></Show>
                        <Notices />
                    </div>
                    <TextPane />
                </div>
                <Inspector />
                <NodeMenu />
                <Dialogs />
            </main>
        </div>
    }
}
