//! The settings page's sections for the address, the number and the password.

use dibs_engine::{identity::accounts::Account, notify::texts};
use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::{
    changes,
    kit::{form::Form, parts},
    next::Next,
};

pub struct Sections<'a> {
    pub cx: &'a RequestContext,
    pub account: &'a Account,
    pub next: &'a Next,
}

impl Sections<'_> {
    /// Renders every address that is tied to the account, and the way to give another.
    pub fn email(&self, form: Form, former: &[String]) -> AnyView {
        let (language, account) = (self.cx.language, self.account);
        let verified = account.clone().verified_email();
        let verified = verified.map(|email| self.contact(&email, "good", "email-verified"));
        let waiting = account.unverified_email().map(|email| self.waiting(email));
        let former = Vec::from_iter(former.iter().map(|email| self.former(email)));
        let title = if account.email.is_some() { "change-email" } else { "add-email" };
        let (link, fold) = match account.has_password {
            true => (None, Some(self.email_form(title))),
            false => (Some(self.link("/account/email", title)), None),
        };
        view! {
            <section class="card stack">
                <h2>{language.say("field-address")}</h2>
                {form.alert()}
                {verified}
                {waiting}
                {former}
                {account.email.is_none().then(|| self.hint("email-none"))}
                {link.map(|link| view! { <div class="actions">{link}</div> })}
            </section>
            {fold}
        }
        .into_any()
    }

    fn waiting(&self, email: &str) -> AnyView {
        let language = self.cx.language;
        let hint = if self.account.is_email_verified { "email-pending" } else { "email-waiting" };
        let cancel = self.next.carried_to("/account/email/cancel");
        view! {
            {self.contact(email, "warning", "email-unverified")}
            {self.hint(hint)}
            <form class="actions" method="post" action=self.next.carried_to("/account/email/link")>
                <button class="button">{language.say("email-resend")}</button>
                <button class="button" formaction=cancel>{language.say("email-cancel")}</button>
            </form>
        }
        .into_any()
    }

    fn former(&self, email: &str) -> AnyView {
        let action = self.next.carried_to("/account/email/former");
        view! {
            {self.contact(email, "plain", "email-former")}
            {parts::confirmed(self.cx.language, "email-remove", action, &[("email", email)])}
        }
        .into_any()
    }

    /// Renders the form for a new address. It is refused, if at all, on its own page.
    fn email_form(&self, title: &str) -> AnyView {
        let form = Form { language: self.cx.language, problem: None };
        view! {
            <details class="fold">
                <summary>{form.language.say(title)}</summary>
                <form class="stack" method="post" action=self.next.carried_to("/account/email") novalidate>
                    {changes::email::lead(self.cx, self.account)}
                    {changes::email::field(form, "")}
                    {form.password("password", "field-password", "current-password")}
                    {form.submit("set-email-submit")}
                </form>
            </details>
        }
        .into_any()
    }

    /// Renders the number, if the account has one or could add one.
    pub fn phone(&self) -> AnyView {
        let can_text = texts::is_set_up(&self.cx.engine().notify);
        let (state, title) = match &self.account.phone {
            Some(number) => (self.contact(number, "good", "email-verified"), "change-phone"),
            None if can_text => (self.hint("phone-lead"), "add-phone"),
            None => return ().into_any(),
        };
        let can_remove = self.account.phone.as_ref().map(|_| self.account.can_do_without_phone());
        view! {
            <section class="card stack">
                <h2>{self.cx.language.say("phone-title")}</h2>
                {state}
                {(can_remove == Some(false)).then(|| self.hint("reason-last_way_in"))}
                <div class="actions">
                    {can_text.then(|| self.link("/account/phone", title))}
                    {(can_remove == Some(true)).then(|| self.link("/account/phone/remove", "remove-phone"))}
                </div>
            </section>
        }
        .into_any()
    }

    pub fn password(&self, form: Form) -> AnyView {
        let (language, account) = (self.cx.language, self.account);
        if !account.has_password {
            return view! {
                <section class="card stack">
                    <h2>{language.say("field-password")}</h2>
                    {self.hint("password-none")}
                    <div class="actions">{self.link("/account/password", "set-password")}</div>
                </section>
            }
            .into_any();
        }
        let by_code = (account.is_email_verified || account.phone.is_some()).then(|| {
            let href = self.next.carried_to("/account/password");
            view! { <p class="aside"><a href=href>{language.say("password-forgotten")}</a></p> }
        });
        view! {
            <details class="fold" open=form.problem.is_some()>
                <summary>{language.say("change-password")}</summary>
                <form class="stack" method="post" action=self.next.carried_to("/account") novalidate>
                    {form.alert()}
                    {form.password("current_password", "field-current-password", "current-password")}
                    {form.password("new_password", "field-new-password", "new-password")}
                    {form.submit("change-password")}
                    {by_code}
                </form>
            </details>
        }
        .into_any()
    }

    fn contact(&self, contact: &str, tone: &str, state: &str) -> AnyView {
        let badge = parts::badge(tone, self.cx.language.say(state));
        view! { <p><strong>{contact.to_owned()}</strong>" "{badge}</p> }.into_any()
    }

    fn hint(&self, key: &str) -> AnyView {
        view! { <p class="hint">{self.cx.language.say(key)}</p> }.into_any()
    }

    fn link(&self, path: &str, key: &str) -> AnyView {
        let href = self.next.carried_to(path);
        view! { <a class="button" href=href>{self.cx.language.say(key)}</a> }.into_any()
    }
}
