//! The pieces that the pages of own codes share.

use dibs_engine::coupons::own_codes::{OwnCodeUpload, State};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::parts;

pub fn badge(language: Language, upload: &OwnCodeUpload) -> AnyView {
    let tone = match upload.state {
        State::Running => "info",
        State::Done => "good",
        State::Cancelled => "plain",
        State::Failed => "bad",
    };
    parts::badge(tone, language.say(&format!("members-upload-{}", <&str>::from(upload.state))))
}

/// Returns the message key that names adding codes, or marking used ones.
pub fn purpose(marks_used: bool) -> &'static str {
    if marks_used { "own-codes-mark" } else { "own-codes-add" }
}
