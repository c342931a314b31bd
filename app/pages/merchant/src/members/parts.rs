//! The pieces that the pages of a member list share.

use dibs_domain::shop::Shop;
use dibs_engine::shops::members::{
    MemberList,
    uploads::{MemberUpload, State},
};
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use crate::{
    kit::{
        heading::Heading,
        parts,
        rows::{Row, rows},
    },
    paths,
};

/// Starts the heading of a page that leads back to its list.
pub fn heading(list: &MemberList, title: String) -> Heading {
    Heading::new(title).back(paths::member_list(list), list.name.clone())
}

pub fn badge(language: Language, upload: &MemberUpload) -> AnyView {
    let tone = match upload.state {
        State::Done => "good",
        State::Failed => "bad",
        State::Draft | State::Cancelled => "plain",
        State::Queued | State::Loading | State::Finishing => "info",
    };
    parts::badge(tone, language.say(&format!("members-upload-{}", upload.status())))
}

/// Renders a list's uploads under their heading, if there are any.
pub fn uploads(cx: &RequestContext, shop: &Shop, uploads: &[MemberUpload]) -> AnyView {
    let (language, title) = (cx.language, cx.language.say("members-uploads"));
    let row = |it: &MemberUpload| Row {
        href: paths::member_upload(it),
        title: it.file_name.clone(),
        details: vec![language.brief_time(it.created_at, shop, cx.engine().now())],
        badge: Some(badge(language, it)),
        ..Row::default()
    };
    let section = || {
        let listed = rows(title.clone(), uploads.iter().map(row).collect());
        view! { <section><h2>{title.clone()}</h2>{listed}</section> }
    };
    (!uploads.is_empty()).then(section).into_any()
}
