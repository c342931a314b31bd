//! Decides what the one code form of a drop's or an offer's page is for, and renders it.

use dibs_domain::{
    account::{AccountKind, Shopper},
    who::Who,
};
use dibs_engine::{
    Result,
    identity::accounts::{self, Account},
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::{
    requirement::{Requirement, replacing},
    steps::Step,
};
use crate::{
    browser::{has_flag, with_flag},
    claimable::Claimable,
    kit::code_form::{Accepts, deliverable, remindable},
};

/// The flag of a page whose visitor has pressed "Remind me", and has no address to be reminded at.
pub const FOR_REMINDER: &str = "for=reminder";

/// What a page asks of its visitor.
pub enum Prompt {
    Nothing,
    /// To prove something, in place of the button.
    TakePart(Box<Requirement>),
    /// To give an address for a reminder, by one of these ways.
    Remind(Accepts, Option<Box<Account>>),
    /// To keep what they win as a guest.
    Keep,
}

impl Prompt {
    /// Chooses the prompt for a visitor who `needs` this to take part. `has_begun` is true once they
    /// have used the form, which then stays even if the claimable has opened meanwhile.
    pub async fn of(
        cx: &RequestContext,
        claimable: &Claimable,
        shopper: Option<Shopper>,
        needs: Option<Who>,
        has_begun: bool,
    ) -> Result<Self> {
        let kind = shopper.map_or(AccountKind::Guest, |shopper| shopper.kind);
        let wants_reminder = has_flag(&cx.uri, FOR_REMINDER)
            && kind != AccountKind::Full
            && (claimable.is_upcoming || has_begun);
        let mut account = None;
        if let Some(shopper) = shopper
            && kind != AccountKind::Guest
            && (wants_reminder || needs.is_some())
        {
            account = Some(accounts::get(&cx.engine().identity, shopper.account).await?);
        }
        let requirement = needs.map(|needs| Requirement { needs, account: account.clone() });
        // Where it can, the reminder's code also proves what taking part needs.
        let ways = requirement.as_ref().and_then(|it| it.accepts(cx, claimable));
        let ways = ways.into_iter().chain([Accepts::Either]).find_map(|it| remindable(cx, it));
        Ok(match (ways.filter(|_| wants_reminder), requirement) {
            (Some(accepts), _) => Self::Remind(accepts, account.map(Box::new)),
            (None, Some(requirement)) => Self::TakePart(Box::new(requirement)),
            (None, None) if kind == AccountKind::Guest => Self::Keep,
            (None, None) => Self::Nothing,
        })
    }

    /// Returns what its form takes, or `None` if it has no form.
    pub fn accepts(&self, cx: &RequestContext, claimable: &Claimable) -> Option<Accepts> {
        match self {
            Self::Nothing => None,
            Self::TakePart(requirement) => requirement.accepts(cx, claimable),
            Self::Remind(accepts, _) => Some(*accepts),
            Self::Keep => deliverable(cx, Accepts::Either),
        }
    }

    /// Returns the address that its form posts to.
    pub fn address(&self, claimable: &Claimable) -> String {
        match self {
            Self::Remind(..) => with_flag(&claimable.path(), FOR_REMINDER),
            _ => claimable.path(),
        }
    }

    /// Renders the form that takes the place of "Remind me", if that is what it asks for.
    pub fn reminder(
        &self,
        cx: &RequestContext,
        claimable: &Claimable,
        step: &Step,
    ) -> Option<AnyView> {
        let Self::Remind(accepts, account) = self else { return None };
        let language = cx.language;
        let form = step.view(cx, *accepts, &self.address(claimable));
        let section = view! {
            <section class="card stack" id="reminder">
                <div><h2>{language.say("remind")}</h2><p class="hint">{language.say("prove-reminder")}</p></div>
                {account.as_deref().map(|account| replacing(language, account))}
                {form}
                <p class="aside"><a href=cx.uri.path().to_owned()>{language.say("prove-not-now")}</a></p>
            </section>
        };
        Some(section.into_any())
    }
}
