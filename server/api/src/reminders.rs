//! API routes for reminders, which are the same for a drop and for a sale.

use dibs_engine::reminders;
use dibs_web::{AtCampaign, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::{Body, Nothing},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_drop_reminder, set_drop_reminder, cancel_drop_reminder))
        .routes(routes!(get_sale_reminder, set_sale_reminder, cancel_sale_reminder))
}

#[derive(Serialize, ToSchema)]
struct Reminder {
    is_set: bool,
}

macro_rules! reminders_at {
    ($path:literal: $get:ident, $set:ident, $cancel:ident) => {
        /// Whether the caller has asked for a reminder
        #[utoipa::path(get, path = $path, responses((status = 200, body = Reminder)))]
        async fn $get(cx: RequestContext, AtCampaign(of): AtCampaign) -> Answer<Reminder> {
            answer::ok(Reminder {
                is_set: reminders::is_set(
                    &cx.engine().reminders,
                    cx.shopper_here().await?.account,
                    of,
                )
                .await?,
            })
        }

        /// Ask for an email shortly before it opens
        #[utoipa::path(put, path = $path, responses((status = 200, body = Reminder)))]
        async fn $set(
            cx: RequestContext,
            AtCampaign(of): AtCampaign,
            _: Body<Nothing>,
        ) -> Answer<Reminder> {
            reminders::set(
                &cx.engine().reminders,
                cx.shopper_here().await?.account,
                of,
                cx.language.0,
            )
            .await?;
            answer::ok(Reminder { is_set: true })
        }

        /// Cancel the reminder
        #[utoipa::path(delete, path = $path, responses((status = 200, body = Reminder)))]
        async fn $cancel(cx: RequestContext, AtCampaign(of): AtCampaign) -> Answer<Reminder> {
            reminders::cancel(&cx.engine().reminders, cx.shopper_here().await?.account, of).await?;
            answer::ok(Reminder { is_set: false })
        }
    };
}

reminders_at!("/drops/{id}/reminder": get_drop_reminder, set_drop_reminder, cancel_drop_reminder);
reminders_at!("/flash-sales/{id}/reminder": get_sale_reminder, set_sale_reminder, cancel_sale_reminder);
