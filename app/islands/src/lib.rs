//! The few interactive parts of the pages, and the server functions that they call. Built with
//! `hydrate`, this crate is the wasm. It holds no translations: words come from the server.

mod bot_check;
mod copy;
mod counts;
mod face;
pub mod grab;
mod polling;
mod preview;
#[cfg(feature = "ssr")]
mod preview_text;
mod progress;
mod puzzle;
mod upload;

pub use bot_check::BotCheck;
pub use copy::CopyButton;
pub use counts::{Counts, LiveCounts};
pub use face::{CouponFace, Face};
pub use preview::{LivePreview, Preview};
pub use progress::{LiveProgress, Progress};
pub use upload::{UploadButton, UploadWords};

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}

/// Runs a server function's body with the caller's context. Every server function is a public
/// endpoint, so the body must authorise. Errors leave it only as a [`dibs_web::Problem`], which is
/// safe to show.
#[cfg(feature = "ssr")]
async fn serve<T, F>(body: impl FnOnce(dibs_web::RequestContext) -> F) -> Answer<T>
where
    F: Future<Output = dibs_engine::Result<T>>,
{
    body(dibs_web::CALLER.get()).await.map_err(|error| {
        let problem = dibs_web::CALLER.with(|cx| cx.problem(&error));
        Refused { code: problem.code.into(), message: problem.detail }
    })
}

#[cfg(feature = "ssr")]
fn id<T: std::str::FromStr>(text: &str) -> dibs_engine::Result<T> {
    text.parse().map_err(|_| dibs_domain::refusal::Code::NotFound.into())
}

/// The server's answer to a call. A `ServerFnError` around it means that the answer was lost.
pub type Answer<T> = Result<T, Refused>;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Refused {
    pub code: String,
    pub message: String,
}
