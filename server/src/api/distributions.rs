//! A shop's distributions.

use axum::{
    Json, Router,
    extract::Request,
    http::StatusCode,
    response::IntoResponse,
    routing::{get, post},
};
use dibs_domain::id::{DistributionId, ShopId};
use dibs_engine::{
    Access,
    flows::distributions::{self, Distribution, Sending},
};
use dibs_web::{Route, Site, Staff, Visit};
use serde_json::{Value, json};

use super::{
    Outcome,
    request::{Body, IdempotencyKey, Nothing, Paging},
    shapes,
};

type Address = Route<(ShopId, DistributionId)>;

pub fn routes() -> Router<Site> {
    let one = Router::new()
        .route("/", get(show))
        .route("/send", post(send))
        .route("/cancel", post(cancel))
        .route("/failures", get(failures))
        .route("/{workbook}", get(workbook));
    Router::new()
        .route("/shops/{shop}/distributions", get(list).post(create))
        .nest("/shops/{shop}/distributions/{id}", one)
}

fn shape(visit: &Visit, it: &Distribution) -> Value {
    let error =
        |why| json!({ "cause": <&str>::from(why), "detail": visit.language.unreadable(why) });
    json!({
        "id": it.id,
        "template_id": it.template,
        "file_name": it.file_name,
        "status": it.status(visit.engine().now()),
        "read": it.is_read,
        "rows": it.rows,
        "issued": it.issued,
        "failed": it.failed,
        "notify": it.notify,
        "send_at": it.send_at,
        "error": it.unreadable.as_ref().map(error),
    })
}

async fn current(visit: &Visit, access: &Access, id: DistributionId) -> Outcome {
    shapes::ok(shape(visit, &distributions::get(visit.engine(), access, id).await?))
}

async fn create(
    visit: Visit,
    Staff(access): Staff,
    IdempotencyKey(key): IdempotencyKey,
    request: Request,
) -> Outcome {
    let id = visit.upload(&access, request, key.as_deref()).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "id": id }))).into_response())
}

async fn list(visit: Visit, Staff(access): Staff, Paging(page): Paging) -> Outcome {
    shapes::list(distributions::list(visit.engine(), &access, page).await?, |it| shape(&visit, it))
}

async fn show(visit: Visit, Staff(access): Staff, Route((_, id)): Address) -> Outcome {
    current(&visit, &access, id).await
}

async fn send(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    Body(sending): Body<Sending>,
) -> Outcome {
    distributions::send(visit.engine(), &access, id, &sending).await?;
    current(&visit, &access, id).await
}

async fn cancel(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    _: Body<Nothing>,
) -> Outcome {
    distributions::cancel(visit.engine(), &access, id).await?;
    current(&visit, &access, id).await
}

async fn failures(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id)): Address,
    Paging(page): Paging,
) -> Outcome {
    let it = distributions::get(visit.engine(), &access, id).await?;
    let failures = distributions::failures(visit.engine(), &it, page).await?;
    shapes::list(
        failures,
        |failure| json!({ "row": failure.row, "value": failure.value, "code": failure.code }),
    )
}

async fn workbook(
    visit: Visit,
    Staff(access): Staff,
    Route((_, id, name)): Route<(ShopId, DistributionId, String)>,
) -> Outcome {
    Ok(visit.workbook(&access, id, &name).await?)
}
