//! The tables of a preview: the first rows as they were understood, and every row with a problem.

use dibs_engine::{
    Paged,
    distributions::{self, Distribution},
    shops::members::uploads::{self, MemberUpload},
};
use dibs_lists::{FIRST_ROWS, Recipient, Row};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::kit::{links::PageQuery, parts};

const PROBLEMS_A_PAGE: i64 = 100;
const MAX_SHOWN_CHARS: usize = 120;

pub struct PreviewRows {
    first: Vec<Row>,
    problems: Paged<Row>,
    /// The message keys of the column of what was understood, and of the title over the problems.
    /// That title with `-hint` added is the key of the note under it.
    words: (&'static str, &'static str),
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
        Ok(Self { first, problems, words: ("column-understood", "problem-rows") })
    }

    pub async fn of_members(
        cx: &RequestContext,
        it: &MemberUpload,
        place: &PageQuery,
    ) -> dibs_engine::Result<Self> {
        let shops = &cx.engine().shops;
        let mut first = uploads::first_rows(shops, it).await?;
        first.iter_mut().for_each(|row| {
            row.is_opted_out = row.member.as_ref().is_some_and(|it| it.refuses(it.recipient()));
        });
        let problems = uploads::failures(shops, it, place.page(PROBLEMS_A_PAGE)?).await?;
        Ok(Self { first, problems, words: ("members-column-member", "members-problem-rows") })
    }

    pub fn first(&self, language: Language) -> AnyView {
        view! {
            <section>
                <h2>{language.say("first-rows")}</h2>
                {table(language, "first-rows", self.words.0, &self.first)}
            </section>
        }
        .into_any()
    }

    pub fn problems(&self, cx: &RequestContext) -> AnyView {
        let (language, Paged { items, next }) = (cx.language, &self.problems);
        let title = self.words.1;
        let section = || {
            view! {
                <section>
                    <h2>{language.say(title)}</h2>
                    <p class="hint">{language.say(&format!("{title}-hint"))}</p>
                    {table(language, title, "column-reason", items)}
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
    let recipient = match (language.row_problem(row), &row.recipient, &row.member) {
        (None, _, Some(member)) => {
            language.list(&Vec::from_iter(member.holders().map(|it| language.holder(it, None))))
        }
        (None, Ok(Recipient::Account(id)), _) => id.to_string(),
        (
            None,
            Ok(
                Recipient::Email(text)
                | Recipient::Phone(text)
                | Recipient::Username(text)
                | Recipient::Customer(text),
            ),
            _,
        ) => text.clone(),
        (problem, ..) => return view! { <span class="error">{problem}</span> }.into_any(),
    };
    let badge = row.is_opted_out.then(|| parts::badge("plain", language.say("no-message")));
    view! { {recipient} " " {badge} }.into_any()
}
