//! The page that shows new recovery codes, this once.

use dibs_web::RequestContext;
use leptos::prelude::*;

use crate::{PageResult, next::Next};

/// Renders the codes under the notice `done`.
pub async fn page(cx: &RequestContext, done: &str, codes: &[String]) -> PageResult {
    let (language, next) = (cx.language, Next::of(cx));
    // The codes have only letters, digits and dashes, which need no escaping.
    let file = format!("data:text/plain,{}%0D%0A", codes.join("%0D%0A"));
    let frame = next.frame(cx, language.say("factor-codes")).await?;
    Ok(frame.with_notice(Some(done)).render(|| {
        let items = codes.iter().map(|code| view! { <li>{code.clone()}</li> }).collect_view();
        view! {
            <h1>{language.say("factor-codes")}</h1>
            <section class="card stack">
                <p>{language.say("factor-codes-lead")}</p>
                <ul class="factor-codes" translate="no">{items}</ul>
                <a class="button" href=file download="recovery-codes.txt">{language.say("factor-codes-download")}</a>
                <a class="button primary" href=next.carried_to("/account")>{language.say("factor-codes-saved")}</a>
            </section>
        }
        .into_any()
    }))
}
