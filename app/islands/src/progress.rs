//! Shows the progress of a distribution or an upload, and refreshes it by polling.

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};

use crate::{Answer, polling};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Sums up the distribution's state. When it changes, the whole page is out of date and is
    /// reloaded.
    stage: String,
    /// The rows done and the total, once the file has been read.
    share: Option<(u32, u32)>,
    text: String,
}

#[cfg(feature = "ssr")]
impl Progress {
    pub fn of(
        cx: &dibs_web::RequestContext,
        it: &dibs_engine::distributions::Distribution,
    ) -> Self {
        let now = cx.engine().now();
        Self {
            stage: format!("{} {} {}", it.status(now), it.is_read, it.is_being_recalled()),
            share: it.is_read.then_some((it.issued + it.failed, it.rows)),
            text: cx.language.progress(it, now),
        }
    }

    pub fn of_upload(
        cx: &dibs_web::RequestContext,
        it: &dibs_engine::shops::members::uploads::MemberUpload,
    ) -> Self {
        Self {
            stage: format!("{} {}", it.status(), it.is_read),
            share: it.is_read.then_some((it.loaded, it.rows)),
            text: cx.language.upload_progress(it),
        }
    }

    pub fn of_own_codes(
        cx: &dibs_web::RequestContext,
        it: &dibs_engine::coupons::own_codes::OwnCodeUpload,
    ) -> Self {
        let rows = [("rows", cx.language.count(it.rows).into())];
        Self {
            stage: <&str>::from(it.state).to_owned(),
            share: None,
            text: cx.language.fill("progress-reading", &rows),
        }
    }
}

#[server(prefix = "/fn", endpoint = "progress", input = GetUrl)]
async fn fetch_progress(
    shop: String,
    distribution: String,
) -> Result<Answer<Progress>, ServerFnError> {
    Ok(crate::serve(async |cx| {
        use dibs_engine::{coupons::own_codes, distributions, shops::members::uploads};

        let (auth, engine) = (cx.authorize_manager(crate::id(&shop)?).await?, cx.engine());
        let found = distributions::get(&engine.distributions, &auth, crate::id(&distribution)?);
        match found.await {
            // The id is no distribution's, so try uploads of members and then of own codes. Ids are
            // unique across all three.
            Err(error) if !error.is_transient() => {
                match uploads::get(&engine.shops, &auth, crate::id(&distribution)?).await {
                    Err(error) if !error.is_transient() => {
                        let it = own_codes::get(&engine.coupons, &auth, crate::id(&distribution)?);
                        Ok(Progress::of_own_codes(&cx, &it.await?))
                    }
                    found => Ok(Progress::of_upload(&cx, &found?)),
                }
            }
            found => Ok(Progress::of(&cx, &found?)),
        }
    })
    .await)
}

#[island]
pub fn LiveProgress(shop: String, distribution: String, initial: Progress) -> impl IntoView {
    let latest = RwSignal::new(initial);
    polling::every(700, move || {
        let call = fetch_progress(shop.clone(), distribution.clone());
        async move {
            let Some(Ok(progress)) = polling::ask(call).await else { return };
            if latest.with_untracked(|shown| shown.stage != progress.stage) {
                let location = window().location();
                _ = location.pathname().and_then(|path| location.replace(&path));
            }
            latest.set(progress);
        }
    });
    let share = move || latest.get().share;
    view! {
        <label class="stock">
            <progress value=move || share().map(|(done, _)| done) max=move || share().map(|(_, all)| all) />
            <span>{move || latest.get().text}</span>
        </label>
    }
}
