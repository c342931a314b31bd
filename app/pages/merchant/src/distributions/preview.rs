//! The preview of an uploaded list, which shows how it was read before anything is sent.

use dibs_domain::shop::Shop;
use dibs_engine::{
    coupons::templates::TemplateWithStock, distributions::Distribution, notify::mail,
};
use dibs_lists::{DetectedLayout, Recipient, Row, column_name};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::form::Posted;
use crate::kit::{form::Form, parts};

const ROWS_SHOWN: usize = 10;

pub struct Preview<'a> {
    pub cx: &'a RequestContext,
    pub form: Form<'a>,
    pub shop: &'a Shop,
    pub it: &'a Distribution,
    pub stocked: &'a TemplateWithStock,
    pub posted: &'a Posted,
}

impl Preview<'_> {
    pub fn view(&self, rows: &[Row]) -> AnyView {
        let Self { it, .. } = *self;
        let language = self.form.language;
        if it.unreadable.is_some() {
            return self.chooser();
        }
        let row = |row: &Row| {
            let understood = match &row.recipient {
                Ok(Recipient::Email(text) | Recipient::Phone(text) | Recipient::Username(text)) => {
                    text.clone().into_any()
                }
                Ok(Recipient::Account(id)) => id.to_string().into_any(),
                Err(fault) => {
                    view! { <span class="error">{language.fault(*fault)}</span> }.into_any()
                }
            };
            let cells: String = row.cells.join(" · ").chars().take(120).collect();
            vec![row.number.into_any(), cells.into_any(), understood]
        };
        let rows = rows.iter().take(ROWS_SHOWN).map(row).collect();
        let figures = [
            ("count-rows", it.rows),
            ("count-people", it.rows - it.faulty),
            ("count-problems", it.faulty),
        ];
        view! {
            <div class="split">
                <div class="stack">
                    {parts::figures(language, &figures)}
                    <section>
                        <h2>{language.say("first-rows")}</h2>
                        {parts::table(language, "first-rows", &["column-row", "column-cells", "column-understood"], rows)}
                    </section>
                    {self.chooser()}
                </div>
                {self.sender()}
            </div>
        }
        .into_any()
    }

    fn chooser(&self) -> AnyView {
        let (form, language) = (self.form, self.form.language);
        let DetectedLayout { sheets, sheet, headings, columns, .. } = &self.it.survey;
        let column = |at: usize| format!("{} {}", column_name(at), headings[at]).trim().to_owned();
        let numbered = |(at, text): (usize, String)| ((at + 1).to_string(), text);
        let names: Vec<String> = columns.iter().copied().map(column).collect();
        let found = language.fill("columns-found", &[("columns", language.list(&names).into())]);
        let sheet_field = || {
            let sheets = sheets.iter().cloned().enumerate().map(numbered).collect();
            form.field("sheet", "field-sheet", &(sheet + 1).to_string()).select(sheets)
        };
        let chosen = self.it.choice.column.map(|at| (at + 1).to_string()).unwrap_or_default();
        let choices = (0..headings.len()).map(column).enumerate().map(numbered).collect();
        let chooser = || {
            view! {
                <form class="card stack" method="post">
                    {(!columns.is_empty()).then(|| view! { <p>{found}</p> })}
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
        let others: Vec<String> =
            it.survey.other_lists.iter().map(|at| it.survey.sheets[*at].clone()).collect();
        let warnings = [
            (!others.is_empty()).then(|| {
                language.fill("other-lists", &[("sheets", language.list(&others).into())])
            }),
            (people > left).then(|| language.fill("stock-short", &counts)),
            (!mail::is_set_up(&cx.engine().notify)).then(|| language.say("mail-not-set-up")),
            cx.site.is_loopback().then(|| language.say("loopback-links")),
        ];
        let warning = |text| view! { <p class="notice warning small">{text}</p> };
        view! {
            <form class="card stack" method="post" novalidate>
                <h2>{language.say("send-list")}</h2>
                {warnings.into_iter().flatten().map(warning).collect_view()}
                {form.field("send_at", "field-send-at", &posted.send_at).kind("datetime-local").input()}
                <p class="hint">{language.zone_note(self.shop)}</p>
                <label class="check">
                    <input type="checkbox" name="notify" checked=posted.notify.is_some() />
                    {language.say("field-notify")}
                </label>
                <button class="button primary" name="command" value="send">{language.say("send")}</button>
            </form>
        }
        .into_any()
    }
}
