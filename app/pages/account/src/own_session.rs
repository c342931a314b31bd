//! The page that a guest or a shop's customer has in place of an account's settings.

use dibs_domain::account::AccountKind;
use dibs_engine::{privacy, shops::storefront};
use dibs_web::{Language, QueryParams, RequestContext};
use leptos::prelude::*;

use super::next::Next;
use crate::{
    PageResult,
    kit::{links, parts},
};

pub(super) async fn show(cx: RequestContext, QueryParams(next): QueryParams<Next>) -> PageResult {
    let (language, sign_in) = (cx.language, next.carried_to("/sign-in"));
    let shop = match cx.shopper()?.kind {
        AccountKind::Full => return links::go("/account"),
        AccountKind::Guest => None,
        // A customer must be able to sign out even if the shop is suspended.
        AccountKind::Customer(id) => Some(storefront::get(&cx.engine().shops, id).await.ok()),
    };
    let title = match &shop {
        None => language.say("own-guest"),
        Some(None) => language.say("own-customer-of-unknown"),
        Some(Some(shop)) => language.fill("own-customer", &[("shop", shop.name.as_str().into())]),
    };
    let receipt = privacy::deletion_receipt(&cx.engine().privacy, cx.shopper_id()?);
    Ok(next.frame(&cx, title.clone()).await?.render(|| {
        let body = if shop.is_some() {
            customer(language, sign_in)
        } else {
            guest(language, sign_in, &receipt)
        };
        view! { <h1>{title}</h1> {body} }.into_any()
    }))
}

fn guest(language: Language, sign_in: String, receipt: &str) -> AnyView {
    let fields = [("receipt", receipt)];
    let delete =
        parts::confirmed(language, "own-guest-delete", "/account/delete".to_owned(), &fields);
    view! {
        <section class="card stack">
            <p>{language.say("own-guest-lead")}</p>
            <a class="button primary" href=sign_in>{language.say("own-guest-keep")}</a>
            <a class="button" href="/account/export">{language.say("export-account")}</a>
            {parts::confirmed(language, "own-guest-leave", "/sign-out".to_owned(), &[])}
            {delete}
        </section>
    }
    .into_any()
}

fn customer(language: Language, sign_in: String) -> AnyView {
    view! {
        <form class="card stack" method="post" action="/sign-out">
            <p>{language.say("own-customer-lead")}</p>
            <a class="button" href=sign_in>{language.say("own-customer-switch")}</a>
            <button class="button">{language.say("sign-out")}</button>
        </form>
    }
    .into_any()
}
