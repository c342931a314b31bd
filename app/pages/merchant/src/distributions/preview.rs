//! The preview of an uploaded list, which shows how it was read before anything is sent.

use dibs_domain::shop::Shop;
use dibs_engine::{
    coupons::templates::TemplateWithStock, distributions::Distribution, notify::mail,
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::{form::Posted, texting::TextCount};
use crate::{
    kit::{form::Form, parts},
    list_preview::{PreviewRows, Reading},
};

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

    fn hidden_rows(&self) -> AnyView {
        let Distribution { survey, choice, .. } = self.it;
        let note = self.form.language.hidden_rows(survey.hidden_rows, choice.skip_hidden);
        Reading { choice, survey }.hidden_rows(self.form, note)
    }

    fn chooser(&self) -> AnyView {
        let Distribution { survey, choice, member_list, .. } = self.it;
        match member_list {
            Some(_) => view! { <p class="hint">{self.form.language.say("members-as-of-now")}</p> }
                .into_any(),
            None => Reading { choice, survey }.chooser(self.form),
        }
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
            match self.shop.is_test {
                true => Some(language.say("test-messages-not-sent")),
                false => {
                    (!mail::is_set_up(&cx.engine().notify)).then(|| language.say("mail-not-set-up"))
                }
            },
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
                <p class="hint">{language.say("notify-or-not")}</p>
                {self.texts.view(language, posted.text.is_some())}
                <button class="button primary" name="command" value="send">{language.say("send")}</button>
            </form>
        }
        .into_any()
    }
}
