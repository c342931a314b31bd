//! The preview of an uploaded list, which shows how it was read before anything is sent.

use dibs_domain::shop::Shop;
use dibs_engine::{
    coupons::templates::TemplateWithStock, distributions::Distribution, notify::mail,
};
use dibs_lists::{DetectedLayout, column_name};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::{form::Posted, rows::PreviewRows, texting::TextCount};
use crate::kit::{form::Form, parts};

pub struct Preview<'a> {
    pub cx: &'a RequestContext,
    pub form: Form<'a>,
    pub shop: &'a Shop,
    pub it: &'a Distribution,
    pub stocked: &'a TemplateWithStock,
    pub posted: &'a Posted,
    pub texts: TextCount,
}

impl Preview<'_> {
    pub fn view(&self, rows: &PreviewRows) -> AnyView {
        let Self { it, .. } = *self;
        let language = self.form.language;
        if it.unreadable.is_some() {
            return view! { {self.hidden_rows()} {self.chooser()} }.into_any();
        }
        let figures = [
            ("count-rows", it.rows),
            ("count-people", it.rows - it.faulty),
            ("count-problems", it.faulty),
        ];
        view! {
            <div class="split">
                <div class="stack">
                    {parts::figures(language, &figures)}
                    {self.hidden_rows()}
                    {rows.first(language)}
                    {self.chooser()}
                </div>
                {self.sender()}
            </div>
            // This can be long, and a phone would show the button to send only after all of it.
            {rows.problems(self.cx)}
        }
        .into_any()
    }

    /// Says how many rows are hidden, with the button that leaves them out or brings them back.
    fn hidden_rows(&self) -> AnyView {
        let (language, are_skipped) = (self.form.language, self.it.choice.skip_hidden);
        let command = if are_skipped { "include-hidden" } else { "skip-hidden" };
        let notice = |text| {
            view! {
                <form class="card stack" method="post">
                    <p class=if are_skipped { "notice info" } else { "notice warning" }>{text}</p>
                    <div><button class="button" name="command" value=command>{language.say(command)}</button></div>
                </form>
            }
        };
        language.hidden_rows(self.it.survey.hidden_rows, are_skipped).map(notice).into_any()
    }

    fn chooser(&self) -> AnyView {
        let (form, language) = (self.form, self.form.language);
        let DetectedLayout { sheets, sheet, headings, columns, ignored_columns, .. } =
            &self.it.survey;
        let column = |at: usize| format!("{} {}", column_name(at), headings[at]).trim().to_owned();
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
        let chosen = self.it.choice.column.map(|at| (at + 1).to_string()).unwrap_or_default();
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

    fn sender(&self) -> AnyView {
        let Self { cx, form, it, posted, .. } = *self;
        let language = form.language;
        let (people, left) = (it.rows - it.faulty, self.stocked.stock.remaining());
        let counts =
            [("people", language.count(people).into()), ("left", language.count(left).into())];
        let warnings = [
            language.other_lists(&it.survey),
            language.opted_out(it.survey.opted_out),
            (people > left).then(|| language.fill("stock-short", &counts)),
            (!mail::is_set_up(&cx.engine().notify)).then(|| language.say("mail-not-set-up")),
            cx.site.is_loopback().then(|| language.say("loopback-links")),
        ];
        let warning = |text| view! { <p class="notice warning small">{text}</p> };
        view! {
            <form class="card stack" method="post" novalidate>
                <h2>{language.say("send-list")}</h2>
                {form.version(None, &it.version())}
                {warnings.into_iter().flatten().map(warning).collect_view()}
                {form.field("send_at", "field-send-at", &posted.send_at).kind("datetime-local").input()}
                <p class="hint">{language.zone_note(self.shop)}</p>
                <label class="check">
                    <input type="checkbox" name="notify" checked=posted.notify.is_some() />
                    {language.say("field-notify")}
                </label>
                {self.texts.view(language, posted.text.is_some())}
                <button class="button primary" name="command" value="send">{language.say("send")}</button>
            </form>
        }
        .into_any()
    }
}
