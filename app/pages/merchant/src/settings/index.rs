//! The index of a shop's settings, which lists only what the caller may open.

use dibs_domain::staff::Permission;
use dibs_web::{BranchManagerSession, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult, Section,
    kit::{
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links,
        rows::{Row, rows},
    },
};

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let row = |href: String, icon, title: &str| Row {
        href,
        icon: Some(icon),
        title: language.say(title),
        details: vec![language.say(&format!("{title}-about"))],
        badge: Some(Icon::Forward.view()),
        ..Row::default()
    };
    let pages = [
        (auth.manages_shop(), "look", Icon::Shop, "settings-shop"),
        (auth.manages_shop(), "branches", Icon::Pin, "branches"),
        (true, "staff", Icon::People, "staff"),
        (auth.manages_shop(), "payments", Icon::Wallet, "card-payments"),
        (auth.may(Permission::Integrate), "developers", Icon::Key, "developers"),
        (auth.manages_shop() && shop.is_test, "test-messages", Icon::Mail, "test-messages"),
        (auth.manages_shop(), "activity", Icon::History, "activity"),
    ];
    let title = Section::Settings.label(language);
    Ok(Frame::staff(&cx, &auth, Section::Settings, title.clone()).render(|| {
        let of_shop = pages.into_iter().filter(|(may_open, ..)| *may_open);
        let of_shop = of_shop.map(|(_, path, icon, title)| {
            row(format!("{}/{path}", links::shop(shop.id)), icon, title)
        });
        let own = vec![
            row("/account".into(), Icon::Person, "settings-account"),
            row("/shops?all=1".into(), Icon::Repeat, "settings-shops"),
        ];
        let reach = auth.branches().and_then(|own| language.branches(own, own.len(), shop));
        let heading = match reach {
            Some(names) => Heading::new(title)
                .lead(language.fill("settings-reach", &[("names", names.into())])),
            None => Heading::new(title),
        };
        view! {
            {heading.view()}
            <div class="stack settings-column">
                {rows(shop.name.clone(), of_shop.collect())}
                {rows(language.say("settings-account"), own)}
            </div>
        }
        .into_any()
    }))
}
