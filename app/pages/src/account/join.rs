//! The page on which someone accepts an invitation to work in a shop.

use dibs_domain::refusal::Code;
use dibs_engine::flows::staff;
use dibs_web::{Problem, Route, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{form::Form, layout::Frame, links},
};

pub(super) async fn show(visit: Visit, Route(token): Route<String>) -> Outcome {
    page(&visit, &token, None).await
}

pub(super) async fn accept(visit: Visit, Route(token): Route<String>) -> Outcome {
    match staff::accept(visit.engine(), visit.account_id()?, &token).await {
        Ok(shop) => links::go(&links::shop(shop)),
        // After a double click, the first request has already used up the link.
        Err(error) if error.code() == Some(Code::NotFound) && visit.account().await?.has_shops => {
            links::go("/shops")
        }
        Err(error) => page(&visit, &token, Some(&visit.problem(&error))).await,
    }
}

async fn page(visit: &Visit, token: &str, problem: Option<&Problem>) -> Outcome {
    let (language, (shop, post)) = (visit.language, staff::offer(visit.engine(), token).await?);
    let title = language.fill("join-shop", &[("shop", shop.name.as_str().into())]);
    let role = language.say(&format!("role-{}-hint", <&str>::from(post.role)));
    let (form, is_signed_in) = (Form { language, problem }, visit.maybe_account_id()?.is_some());
    Ok(Frame::new(visit, title.clone()).await?.refused(problem).render(|| {
        let next = [("next", visit.uri.path())];
        let action = match is_signed_in {
            true => form.submit("join"),
            false => view! {
                <a class="button primary" href=links::with_query("/register", &next)>{language.say("join-register")}</a>
                <a class="button" href=links::sign_in(visit.uri.path())>{language.say("sign-in")}</a>
            }
            .into_any(),
        };
        view! {
            <h1>{title}</h1>
            <form class="card stack" method="post">
                {form.alert()}
                <h2>{language.post(post, &shop)}</h2>
                <p>{role}</p>
                {action}
            </form>
        }
        .into_any()
    }))
}
