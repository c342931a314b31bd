//! Shows a template's counts on the merchant's page, and refreshes them by polling.

use leptos::{prelude::*, server_fn::codec::GetUrl};
use serde::{Deserialize, Serialize};

use crate::{Answer, polling};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Each pair is a label and its formatted number.
    figures: Vec<(String, String)>,
}

#[cfg(feature = "ssr")]
impl Counts {
    pub fn of(language: dibs_web::Language, live: dibs_engine::reports::dashboard::Live) -> Self {
        let (taken, total) = match live.counts_uses {
            true => ("count-uses", "count-most-uses"),
            false => ("count-issued", "count-stock"),
        };
        let has_limit = live.stock.total < dibs_domain::spec::MAX_STOCK;
        let figures = [
            (taken, Some(live.stock.issued.into())),
            ("count-remaining", has_limit.then(|| live.stock.remaining().into())),
            (total, has_limit.then(|| live.stock.total.into())),
            ("count-pace", live.last_minute),
            ("count-redeemed", Some(live.redeemed)),
        ];
        let worded = |(key, n): (&str, Option<u64>)| Some((language.say(key), language.count(n?)));
        Self { figures: figures.into_iter().filter_map(worded).collect() }
    }
}

#[server(prefix = "/fn", endpoint = "counts", input = GetUrl)]
async fn fetch_counts(shop: String, template: String) -> Result<Answer<Counts>, ServerFnError> {
    Ok(crate::serve(async |cx| {
        let (auth, id) = (cx.authorize_manager(crate::id(&shop)?).await?, crate::id(&template)?);
        let live = dibs_engine::reports::dashboard::live(&cx.engine().reports, &auth, id).await?;
        Ok(Counts::of(cx.language, live))
    })
    .await)
}

#[island]
pub fn LiveCounts(shop: String, template: String, initial: Counts) -> impl IntoView {
    let latest = RwSignal::new(initial);
    polling::every(2_000, move || {
        let call = fetch_counts(shop.clone(), template.clone());
        async move {
            if let Some(Ok(counts)) = polling::ask(call).await {
                latest.set(counts);
            }
        }
    });
    let figure = |(label, figure)| view! { <div><dt>{label}</dt><dd>{figure}</dd></div> };
    view! { <dl class="figures">{move || latest.get().figures.into_iter().map(figure).collect_view()}</dl> }
}
