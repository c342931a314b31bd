//! Tells a visitor what they lack to take part, and offers the ways to get it.

use dibs_domain::{account::AccountKind, id::ClaimableId, who::Who};
use dibs_engine::identity::accounts::Account;
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::{
    claimable::Claimable,
    kit::{
        code_form::{Accepts, deliverable},
        links,
    },
};

/// What a visitor must still prove.
pub struct Requirement {
    pub needs: Who,
    /// The account that a code would sign them out of. A stranger has none, and a guest is joined.
    pub account: Option<Account>,
}

impl Requirement {
    /// Returns the ways by which a code could let them in.
    pub fn accepts(&self, cx: &RequestContext, claimable: &Claimable) -> Option<Accepts> {
        // A code opens the account of one address or number, so it would only swap what they lack.
        let needs_both = claimable.guards.who == Who::Phone && claimable.guards.verified_only;
        if needs_both && self.full_account().is_some() {
            return None;
        }
        let wanted = match self.needs {
            Who::Email => Accepts::Email,
            Who::Phone => Accepts::Phone,
            Who::Anyone | Who::Account | Who::Members => Accepts::Either,
        };
        deliverable(cx, wanted)
    }

    fn full_account(&self) -> Option<&Account> {
        self.account.as_ref().filter(|account| account.kind == AccountKind::Full)
    }

    /// Renders it around a code form.
    pub fn with_form(&self, cx: &RequestContext, claimable: &Claimable, form: AnyView) -> AnyView {
        let language = cx.language;
        let lead = self.shortfall(language, claimable).unwrap_or_else(|| {
            let key = format!("prove-{}", <&str>::from(self.needs));
            view! { <p>{language.say(&key)}</p> }.into_any()
        });
        let (href, other_way) = match self.full_account() {
            Some(_) => (account_link(cx), "prove-add"),
            None => (links::sign_in(cx.uri.path()), "prove-password"),
        };
        view! {
            <div class="stack requirement">
                {lead}
                {self.account.as_ref().map(|account| replacing(language, account))}
                {form}
                <p class="aside"><a href=href>{language.say(other_way)}</a></p>
            </div>
        }
        .into_any()
    }

    /// Renders it where no code is offered, with a link to a page that can help, if there is one.
    pub fn with_link(&self, cx: &RequestContext, claimable: &Claimable) -> AnyView {
        let can_text = deliverable(cx, Accepts::Phone).is_some();
        let sign_in = match claimable.id {
            _ if claimable.is_draw => "draw-sign-in",
            ClaimableId::Drop(_) => "grab-sign-in",
            ClaimableId::Offer(_) => "buy-sign-in",
        };
        let link = match (self.full_account(), self.needs) {
            (None, _) => Some((links::sign_in(cx.uri.path()), sign_in)),
            (Some(_), Who::Email) => Some((account_link(cx), "grab-verify")),
            (Some(_), Who::Phone) if can_text => Some((account_link(cx), "prove-add-phone")),
            (Some(_), _) => None,
        };
        let link = link.map(|(href, key)| {
            view! { <a class="button primary big" href=href>{cx.language.say(key)}</a> }
        });
        let shortfall = self.shortfall(cx.language, claimable);
        view! { <div class="stack requirement">{shortfall}{link}</div> }.into_any()
    }

    /// Says why the account that is signed in will not do.
    fn shortfall(&self, language: Language, claimable: &Claimable) -> Option<AnyView> {
        let account = self.account.as_ref()?;
        let email = account.email.clone().filter(|_| account.is_email_verified);
        let known_by = Vec::from_iter(email.into_iter().chain(account.phone.clone()));
        let shop = ("shop", claimable.shop.name.as_str().into());
        let text = match self.needs {
            Who::Email => language.say("prove-lacks-email"),
            Who::Phone => language.say("prove-lacks-phone"),
            _ if account.kind != AccountKind::Full => language.fill("prove-unlisted-you", &[shop]),
            _ if known_by.is_empty() => language.say("prove-lacks-contact"),
            _ => language.fill("prove-unlisted", &[shop, ("who", known_by.join(" / ").into())]),
        };
        Some(view! { <p class="notice small warning" role="status">{text}</p> }.into_any())
    }
}

/// Warns that a code ends the present session, and adds nothing to its account.
pub fn replacing(language: Language, account: &Account) -> AnyView {
    let text = match account.name().filter(|_| account.kind == AccountKind::Full) {
        Some(name) => language.fill("prove-replaces", &[("name", name.into())]),
        None => language.say("prove-replaces-customer"),
    };
    view! { <p class="hint">{text}</p> }.into_any()
}

/// Returns the address of the account's page, which leads back to this one.
pub fn account_link(cx: &RequestContext) -> String {
    links::with_query("/account", &[("next", cx.uri.path())])
}
