//! API routes for a shop's recurring drops.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    series::{SeriesInput, State},
};
use dibs_engine::{
    series::{self, NamedSeries},
    shops::ManagerAuth,
};
use dibs_web::{Item, RequestContext};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{self, Body, IdempotencyKey, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_series, list_series))
        .routes(routes!(get_series, edit_series))
        .routes(routes!(list_occurrences))
        .routes(routes!(pause_series))
        .routes(routes!(resume_series))
        .routes(routes!(end_series))
}

#[derive(Serialize, ToSchema)]
struct Series {
    id: SeriesId,
    name: String,
    state: State,
    #[serde(flatten)]
    fields: SeriesInput,
    /// Up to five, while it is running.
    next_times: Vec<Timestamp>,
    /// Leads to its current or next drop.
    link: String,
}

#[derive(Serialize, ToSchema)]
struct Occurrence {
    opens_at: Timestamp,
    /// Its drop; null if it was skipped.
    template_id: Option<TemplateId>,
}

impl Series {
    fn of(
        cx: &RequestContext,
        auth: &ManagerAuth,
        NamedSeries { series: it, name }: NamedSeries,
    ) -> Self {
        let times = || it.plan.next_times(auth.shop(), cx.engine().now());
        Self {
            id: it.id,
            name,
            state: it.state,
            fields: it.plan.input(),
            next_times: if it.state == State::Running { times() } else { Vec::new() },
            link: format!("{}/drops/series/{}", cx.site.settings.public_url, it.id),
        }
    }
}

/// Start a series, and publish its first drop
#[utoipa::path(post, path = "/shops/{shop}/series", request_body = SeriesInput, responses((status = 201, body = Series)))]
async fn create_series(
    cx: RequestContext,
    Manager(auth): Manager,
    IdempotencyKey(key): IdempotencyKey,
    Body(input): Body<SeriesInput>,
) -> Answer<Series> {
    answer::created(Series::of(
        &cx,
        &auth,
        series::create(&cx.engine().series, &auth, &input, key.as_deref()).await?,
    ))
}

/// A shop's series
#[utoipa::path(get, path = "/shops/{shop}/series", responses((status = 200, body = List<Series>)))]
async fn list_series(
    cx: RequestContext,
    Manager(auth): Manager,
    Paging(page): Paging,
) -> Answer<List<Series>> {
    answer::list(
        series::list(&cx.engine().series, &auth, page).await?.map(|it| Series::of(&cx, &auth, it)),
    )
}

/// A series
#[utoipa::path(get, path = "/shops/{shop}/series/{id}", responses((status = 200, body = Series)))]
async fn get_series(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
) -> Answer<Series> {
    answer::ok(Series::of(&cx, &auth, series::get(&cx.engine().series, &auth, id).await?))
}

/// Edit a series
///
/// Each field that is sent replaces the one stored. The drop that has not opened yet follows the change.
#[utoipa::path(patch, path = "/shops/{shop}/series/{id}", request_body = Object, responses((status = 200, body = Series)))]
async fn edit_series(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
    Body(patch): Body<Map<String, Value>>,
) -> Answer<Series> {
    let mut old = series::get(&cx.engine().series, &auth, id).await?.series.plan.input();
    old.cron.take_if(|_| patch.contains_key("weekdays") || patch.contains_key("time"));
    let input = request::patched(&old, &patch)?;
    answer::ok(Series::of(&cx, &auth, series::edit(&cx.engine().series, &auth, id, &input).await?))
}

/// Its drops and its skipped times, the latest first
#[utoipa::path(get, path = "/shops/{shop}/series/{id}/occurrences", responses((status = 200, body = List<Occurrence>)))]
async fn list_occurrences(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
    Paging(page): Paging,
) -> Answer<List<Occurrence>> {
    let listed = series::occurrences(&cx.engine().series, &auth, id, page).await?;
    answer::list(listed.map(|it| Occurrence { opens_at: it.opens_at, template_id: it.drop }))
}

macro_rules! steps {
    ($($handler:ident $state:ident $path:literal $summary:literal;)*) => {$(
        #[utoipa::path(post, path = $path, summary = $summary, responses((status = 200, body = Series)))]
        async fn $handler(
            cx: RequestContext,
            Manager(auth): Manager,
            Item(id): Item<SeriesId>,
            IdempotencyKey(key): IdempotencyKey,
            _: Body<Nothing>,
        ) -> Answer<Series> {
            let named = series::set_state(&cx.engine().series, &auth, id, State::$state, key.as_deref());
            answer::ok(Series::of(&cx, &auth, named.await?))
        }
    )*};
}

steps! {
    pause_series Paused "/shops/{shop}/series/{id}/pause" "Withdraw the next drop, and publish no more for now";
    resume_series Running "/shops/{shop}/series/{id}/resume" "Go on from the next time";
    end_series Ended "/shops/{shop}/series/{id}/end" "Withdraw the next drop, and publish no more";
}
