//! API routes for reminders, which are the same for a drop and for a sale, and for stock alerts.

use dibs_engine::reminders::{self, stock_alerts};
use dibs_web::{AtCampaign, AtClaimable, RequestContext};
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
        .routes(routes!(get_drop_stock_alert, set_drop_stock_alert, cancel_drop_stock_alert))
        .routes(routes!(get_offer_stock_alert, set_offer_stock_alert, cancel_offer_stock_alert))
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

macro_rules! stock_alerts_at {
    ($path:literal: $get:ident, $set:ident, $cancel:ident) => {
        /// Whether the caller is waiting to hear of a unit that comes back
        ///
        /// It is false again once they have been told.
        #[utoipa::path(get, path = $path, responses((status = 200, body = Reminder)))]
        async fn $get(cx: RequestContext, AtClaimable(id): AtClaimable) -> Answer<Reminder> {
            let account = cx.shopper_here().await?.account;
            let is_set = stock_alerts::is_set(&cx.engine().reminders, account, id).await?;
            answer::ok(Reminder { is_set })
        }

        /// Ask for one message when a unit comes back
        ///
        /// It is a conflict unless this is sold out, and for a draw.
        #[utoipa::path(put, path = $path, responses((status = 200, body = Reminder)))]
        async fn $set(
            cx: RequestContext,
            AtClaimable(id): AtClaimable,
            _: Body<Nothing>,
        ) -> Answer<Reminder> {
            let account = cx.shopper_here().await?.account;
            stock_alerts::set(&cx.engine().reminders, account, id, cx.language.0).await?;
            answer::ok(Reminder { is_set: true })
        }

        /// Stop waiting for a unit
        ///
        /// A message that is queued but has not left is dropped too.
        #[utoipa::path(delete, path = $path, responses((status = 200, body = Reminder)))]
        async fn $cancel(cx: RequestContext, AtClaimable(id): AtClaimable) -> Answer<Reminder> {
            let account = cx.shopper_here().await?.account;
            stock_alerts::cancel(&cx.engine().reminders, account, id).await?;
            answer::ok(Reminder { is_set: false })
        }
    };
}

stock_alerts_at!("/drops/{id}/stock-alert": get_drop_stock_alert, set_drop_stock_alert, cancel_drop_stock_alert);
stock_alerts_at!("/offers/{id}/stock-alert": get_offer_stock_alert, set_offer_stock_alert, cancel_offer_stock_alert);
