//! A list of things that each open a page of their own. Unlike a table, it is the same on a phone.

use dibs_web::Language;
use leptos::prelude::*;

use crate::icons::Icon;

#[derive(Default)]
pub struct Row {
    pub href: String,
    pub icon: Option<Icon>,
    pub title: String,
    /// Short facts for the second line. An empty one only keeps its place in [`columns`].
    pub details: Vec<String>,
    /// A figure for the row's end, such as money or a count.
    pub figure: Option<String>,
    pub badge: Option<AnyView>,
    /// How much is done, and of how much.
    pub progress: Option<(u32, u32)>,
}

/// Renders the rows as one card. `label` names the list for screen readers.
pub fn rows(label: String, rows: Vec<Row>) -> AnyView {
    let items = rows.into_iter().map(|it| row(it, in_a_line)).collect_view();
    view! { <ul class="rows" aria-label=label>{items}</ul> }.into_any()
}

/// Renders rows that all have the same details, which a wide screen sets in columns. `headings` are
/// the messages that name the title, each detail, and then the badge and the figure if rows have them.
pub fn columns(language: Language, label: String, headings: &[&str], rows: Vec<Row>) -> AnyView {
    let headings = rows.first().map(|first| heading_row(language, headings, first));
    let items = rows.into_iter().map(|it| row(it, in_cells)).collect_view();
    view! { <div>{headings}<ul class="rows columns" aria-label=label>{items}</ul></div> }.into_any()
}

/// Lays the headings out as `first` is. They are for the eye alone: a row is read out as one link.
fn heading_row(language: Language, headings: &[&str], first: &Row) -> AnyView {
    let mut cells = headings.iter().map(|key| {
        let text = language.say(key);
        view! { <span data-label=text></span> }.into_any()
    });
    let title = cells.next();
    let details: Vec<AnyView> = cells.by_ref().take(first.details.len()).collect();
    let end: Vec<AnyView> = cells.collect();
    let icon = first.icon.is_some().then(|| view! { <span class="row-icon"></span> });
    view! {
        <div class="columns column-headings" aria-hidden="true">
            {icon}
            <span class="row-text">{title}<span>{details}</span></span>
            <span class="row-end">{end}</span>
        </div>
    }
    .into_any()
}

fn in_a_line(mut details: Vec<String>) -> AnyView {
    details.retain(|fact| !fact.is_empty());
    details.join(" · ").into_any()
}

fn in_cells(details: Vec<String>) -> AnyView {
    let cell = |fact: String| {
        let fact = (!fact.is_empty()).then_some(fact);
        view! { <span>{fact}</span> }
    };
    details.into_iter().map(cell).collect_view().into_any()
}

fn row(row: Row, lay_out: fn(Vec<String>) -> AnyView) -> AnyView {
    // The figure beside the bar says the same in words.
    let bar = |(done, total): (u32, u32)| view! { <progress value=done max=total.max(1) aria-hidden="true"></progress> };
    let details = (!row.details.is_empty()).then(|| lay_out(row.details));
    view! {
        <li>
            <a href=row.href>
                {row.icon.map(|icon| view! { <span class="row-icon">{icon.view()}</span> })}
                <span class="row-text">
                    <strong>{row.title}</strong>
                    {details.map(|details| view! { <span>{details}</span> })}
                </span>
                <span class="row-end">
                    {row.badge}
                    {row.figure.map(|figure| view! { <span class="row-figure">{figure}</span> })}
                    {row.progress.map(bar)}
                </span>
            </a>
        </li>
    }
    .into_any()
}
