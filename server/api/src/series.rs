//! API routes for a shop's recurring drops.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    series::{Obstacle, SeriesInput, State},
    template::Phase,
};
use dibs_engine::series::{self, OccurrenceView, SeriesView};
use dibs_web::{Item, RequestContext};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{self, Body, IdempotencyKey, Manager, Nothing, Paging, Patch},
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
    /// Up to five of the openings that shoppers will see, while it is running.
    next_times: Vec<Timestamp>,
    /// Why it has paused itself, or cannot be resumed.
    obstacle: Option<Obstacle>,
    /// Leads to its current or next drop.
    link: String,
    /// Send it back with an edit, which is then refused if the plan has changed since.
    version: String,
}

#[derive(Serialize, ToSchema)]
struct Occurrence {
    opens_at: Timestamp,
    /// Its drop; null if it was skipped.
    template_id: Option<TemplateId>,
    /// Its drop's phase; null if it was skipped.
    phase: Option<Phase>,
}

impl Series {
    fn of(cx: &RequestContext, view: SeriesView) -> Self {
        let (version, SeriesView { series: it, name, next_times, obstacle }) =
            (view.version(), view);
        Self {
            id: it.id,
            name,
            state: it.state,
            fields: it.plan.input(),
            next_times,
            obstacle,
            version,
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
        series::list(&cx.engine().series, &auth, page).await?.map(|it| Series::of(&cx, it)),
    )
}

/// A series
#[utoipa::path(get, path = "/shops/{shop}/series/{id}", responses((status = 200, body = Series)))]
async fn get_series(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
) -> Answer<Series> {
    answer::ok(Series::of(&cx, series::get(&cx.engine().series, &auth, id).await?))
}

/// Edit a series
///
/// Each field that is sent replaces the one stored. The drop that has not opened yet follows the change.
#[utoipa::path(patch, path = "/shops/{shop}/series/{id}", request_body = Object, responses((status = 200, body = Series)))]
async fn edit_series(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<SeriesId>,
    Body(patch): Body<Patch>,
) -> Answer<Series> {
    let rewrite = |mut old: SeriesInput| {
        old.cron
            .take_if(|_| ["weekdays", "time"].iter().any(|name| patch.fields.contains_key(*name)));
        Ok(request::patched(&old, &patch.fields)?)
    };
    let edited = series::edit(&cx.engine().series, &auth, id, patch.version.as_deref(), &rewrite);
    answer::ok(Series::of(&cx, edited.await?))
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
    answer::list(listed.map(|OccurrenceView { opens_at, drop }| Occurrence {
        opens_at,
        template_id: drop.as_ref().map(|drop| drop.id),
        phase: drop.map(|drop| drop.phase(cx.engine().now())),
    }))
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
            answer::ok(Series::of(&cx, named.await?))
        }
    )*};
}

steps! {
    pause_series Paused "/shops/{shop}/series/{id}/pause" "Withdraw the next drop, and publish no more for now";
    resume_series Running "/shops/{shop}/series/{id}/resume" "Go on from the next time";
    end_series Ended "/shops/{shop}/series/{id}/end" "Withdraw the next drop, and publish no more";
}
