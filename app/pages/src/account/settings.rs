use dibs_engine::flows::{accounts::PasswordChange, shops};
use dibs_web::{Fields, Params, Problem, Visit};
use leptos::prelude::*;

use crate::{
    Outcome,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, Place},
    },
};

pub(super) async fn show(visit: Visit, Params(place): Params<Place>) -> Outcome {
    page(&visit, &place, None).await
}

pub(super) async fn change_password(
    visit: Visit,
    Fields(change): Fields<PasswordChange>,
) -> Outcome {
    match visit.change_password(&change).await {
        Ok(()) => links::go("/account?done=password"),
        Err(error) => page(&visit, &Place::default(), Some(&visit.problem(&error))).await,
    }
}

async fn page(visit: &Visit, place: &Place, problem: Option<&Problem>) -> Outcome {
    let (language, form) = (visit.language, Form { language: visit.language, problem });
    let account = visit.account().await?;
    let may_open = shops::may_open(visit.engine(), &account);
    let frame = Frame::new(visit, language.say("menu-account")).await?;
    Ok(frame.saying(place.done.as_deref()).refused(problem).render(|| {
        view! {
            <h1>{account.username}</h1>
            {account.email.map(|email| view! { <p class="lead">{email}</p> })}
            <form class="actions" method="post" action="/sign-out">
                <button class="button">{language.say("sign-out")}</button>
                {may_open.then(|| view! { <a class="button" href="/shops/new">{language.say("open-shop")}</a> })}
            </form>
            <form class="card stack" method="post" action="/account" novalidate>
                <h2>{language.say("change-password")}</h2>
                {form.alert()}
                {form.password("current_password", "field-current-password", "current-password")}
                {form.password("new_password", "field-new-password", "new-password")}
                {form.submit("change-password")}
            </form>
        }
        .into_any()
    }))
}
