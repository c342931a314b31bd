//! Shows how a file was read, with the forms that have it read otherwise.

use dibs_domain::{refusal::At, text};
use dibs_lists::{Choice, DetectedLayout, column_name};
use dibs_web::position;
use leptos::prelude::*;

use crate::kit::form::Form;

/// Holds what the merchant picked in a file, and what the reader then found.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub choice: &'a Choice,
    pub survey: &'a DetectedLayout,
}

impl Reading<'_> {
    /// Returns the choice that one of the forms below asks for.
    pub fn chosen(self, command: &str, sheet: &str, column: &str) -> dibs_engine::Result<Choice> {
        if command != "choose" {
            return Ok(Choice { skip_hidden: command == "skip-hidden", ..self.choice.clone() });
        }
        let sheet = position(text::filled(sheet)).at("sheet")?;
        let column = position(text::filled(column)).at("column")?;
        // What was picked for the sheet on display does not apply to another sheet.
        Ok(match sheet.is_none_or(|sheet| sheet == self.survey.sheet) {
            true => Choice { sheet, column, ..self.choice.clone() },
            false => Choice { sheet, ..Choice::default() },
        })
    }

    /// Renders `note`, which says how many rows are hidden, with the button that leaves them out or
    /// brings them back.
    pub fn hidden_rows(self, form: Form, note: Option<String>) -> AnyView {
        let (language, are_skipped) = (form.language, self.choice.skip_hidden);
        let command = if are_skipped { "include-hidden" } else { "skip-hidden" };
        let notice = |text| {
            view! {
                <form class="card stack" method="post">
                    <p class=if are_skipped { "notice info" } else { "notice warning" }>{text}</p>
                    <div><button class="button" name="command" value=command>{language.say(command)}</button></div>
                </form>
            }
        };
        note.map(notice).into_any()
    }

    pub fn chooser(self, form: Form) -> AnyView {
        let language = form.language;
        let DetectedLayout { sheets, sheet, headings, columns, ignored_columns, .. } = self.survey;
        let column = |at: usize| {
            let letter = column_name(at);
            match text::filled(&headings[at]) {
                Some(heading) => language.fill(
                    "columns-named",
                    &[("letter", letter.into()), ("heading", heading.into())],
                ),
                None => letter,
            }
        };
        let numbered = |(at, text): (usize, String)| ((at + 1).to_string(), text);
        let naming = |key: &str, columns: &[usize]| {
            let names: Vec<String> = columns.iter().copied().map(column).collect();
            let text = language.fill(key, &[("columns", language.list(&names).into())]);
            (!names.is_empty()).then(|| view! { <p>{text}</p> })
        };
        let sheet_field = || {
            let sheets = sheets.iter().cloned().enumerate().map(numbered).collect();
            form.field("sheet", "field-sheet", &(sheet + 1).to_string()).select(sheets)
        };
        let chosen = self.choice.column.map(|at| (at + 1).to_string()).unwrap_or_default();
        let choices = (0..headings.len()).map(column).enumerate().map(numbered).collect();
        let chooser = || {
            view! {
                <form class="card stack" method="post">
                    {naming("columns-found", columns)}
                    {naming("columns-ignored", ignored_columns)}
                    <div class="pair">
                        {(!sheets.is_empty()).then(sheet_field)}
                        {form.field("column", "field-column", &chosen).select_or("automatic", choices)}
                    </div>
                    <div><button class="button" name="command" value="choose">{language.say("read-again")}</button></div>
                </form>
            }
        };
        (!headings.is_empty() || !sheets.is_empty()).then(chooser).into_any()
    }
}
