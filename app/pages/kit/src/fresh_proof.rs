//! Fresh proof for a form that changes a credential: a recent sign-in, or else the password.

use dibs_domain::refusal::Reason;
use dibs_engine::{
    Result,
    identity::{confirmation::Confirmation, proof::Proof},
};
use dibs_web::RequestContext;
use leptos::prelude::*;

use super::links;

/// What a form must ask for, to be sure that it is the account's owner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asks {
    Nothing,
    Password,
    SignIn,
}

impl Asks {
    pub async fn of(cx: &RequestContext) -> Result<Self> {
        Ok(match cx.recent_sign_in().await? {
            Some(_) => Self::Nothing,
            None if cx.account().await?.has_password => Self::Password,
            None => Self::SignIn,
        })
    }
}

/// Checks the password that was posted, or if there is none, that the caller has just signed in.
pub async fn confirm(cx: &RequestContext, password: &str) -> Result<Confirmation> {
    match password.is_empty() {
        true => Ok(cx.recent_sign_in().await?.ok_or(Reason::NeedsFreshProof.at("password"))?),
        false => cx.confirm(&Proof::Password(password.to_owned())).await,
    }
}

/// Renders the way to fresh proof for an account that has no password. `lead` is a message key.
pub fn sign_in_again(cx: &RequestContext, lead: &str) -> AnyView {
    let action = links::with_query("/sign-out", &[("next", cx.uri.path())]);
    view! {
        <form class="card stack" method="post" action=action>
            <p>{cx.language.say(lead)}</p>
            <button class="button primary">{cx.language.say("sign-in-again")}</button>
        </form>
    }
    .into_any()
}
