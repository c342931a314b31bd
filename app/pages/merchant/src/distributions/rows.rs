//! The tables of a preview: the first rows as they were understood, and every row with a problem.

use dibs_engine::{
    Paged,
    distributions::{self, Distribution},
};
use dibs_lists::{Recipient, Row};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::kit::{links::PageQuery, parts};

const FIRST_ROWS: usize = 10;
const PROBLEMS_A_PAGE: i64 = 100;
const MAX_SHOWN_CHARS: usize = 120;

pub struct PreviewRows {
    first: Vec<Row>,
    problems: Paged<Row>,
}

impl PreviewRows {
    pub async fn load(
        cx: &RequestContext,
        it: &Distribution,
        place: &PageQuery,
    ) -> dibs_engine::Result<Self> {
        let lists = &cx.engine().distributions;
        let mut first = distributions::first_rows(lists, it).await?;
        first.truncate(FIRST_ROWS);
        first.iter_mut().for_each(|row| row.is_opted_out = it.survey.has_opted_out(row));
        let problems = distributions::problems(lists, it, place.page(PROBLEMS_A_PAGE)?).await?;
        Ok(Self { first, problems })
    }

    pub fn first(&self, language: Language) -> AnyView {
        view! {
            <section>
                <h2>{language.say("first-rows")}</h2>
                {table(language, "first-rows", "column-understood", &self.first)}
            </section>
        }
        .into_any()
    }

    pub fn problems(&self, cx: &RequestContext) -> AnyView {
        let (language, Paged { items, next }) = (cx.language, &self.problems);
        let section = || {
            view! {
                <section>
                    <h2>{language.say("problem-rows")}</h2>
                    <p class="hint">{language.say("problem-rows-hint")}</p>
                    {table(language, "problem-rows", "column-reason", items)}
                    {parts::more(cx, *next, &[])}
                </section>
            }
        };
        (!items.is_empty()).then(section).into_any()
    }
}

/// Renders rows with what becomes of each.
fn table(language: Language, caption: &str, outcome_heading: &str, rows: &[Row]) -> AnyView {
    let line = |row: &Row| {
        let filled = row.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        let cells: String =
            Vec::from_iter(filled).join(" · ").chars().take(MAX_SHOWN_CHARS).collect();
        vec![row.number.into_any(), outcome(language, row), cells.into_any()]
    };
    let headings = ["column-row", outcome_heading, "column-cells"];
    parts::table(language, caption, &headings, rows.iter().map(line).collect())
}

fn outcome(language: Language, row: &Row) -> AnyView {
    let recipient = match (language.row_problem(row), &row.recipient) {
        (None, Ok(Recipient::Email(text) | Recipient::Phone(text) | Recipient::Username(text))) => {
            text.clone()
        }
        (None, Ok(Recipient::Account(id))) => id.to_string(),
        (problem, _) => return view! { <span class="error">{problem}</span> }.into_any(),
    };
    let badge = row.is_opted_out.then(|| parts::badge("plain", language.say("no-message")));
    view! { {recipient} " " {badge} }.into_any()
}
