//! The button that uploads a list.

use dibs_islands::{UploadButton, UploadWords};
use dibs_lists::MAX_FILE_BYTES;
use dibs_web::Language;
use leptos::prelude::*;

/// Renders the submit button of a form with a file. With the wasm, it posts to `path` under the API.
pub fn upload_button(language: Language, path: String) -> AnyView {
    labelled_upload_button(language, "upload", path)
}

/// Does as [`upload_button`], with the message `label` on the button.
pub fn labelled_upload_button(language: Language, label: &str, path: String) -> AnyView {
    let words = UploadWords {
        submit: language.say(label),
        uploading: language.say("uploading"),
        lost: language.say("upload-lost"),
        too_large: language
            .fill("reason-file_too_large", &[("megabytes", (MAX_FILE_BYTES >> 20).into())]),
    };
    view! { <div><UploadButton path max_bytes={MAX_FILE_BYTES as f64} words /></div> }.into_any()
}
