//! API routes for a shop's Stripe account, and for paying and refunding by card.

use std::time::Duration;

use axum::http::StatusCode;
use dibs_domain::{
    id::{OrderId, PaymentId},
    refusal::{Code, Reason},
    staff::Permission,
};
use dibs_engine::{
    goods::{
        orders::{self, OrderDetails},
        payments::{self, Connection, Progress, RefundCause, Remedy, State},
    },
    identity::confirmation::Confirmation,
    shops::ManagerAuth,
};
use dibs_web::{Failure, Item, PathParams, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    account_changes::ProofInput,
    answer::{self, Answer, NoContent},
    document::Routes,
    request::{Body, BranchCaller, Manager, Nothing},
};

/// How long a request waits for a payment page before it answers `busy`.
const PATIENCE: Duration = Duration::from_secs(10);

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_payment_settings, set_stripe_key, remove_stripe_key))
        .routes(routes!(start_payment))
        .routes(routes!(list_order_payments))
        .routes(routes!(retry_refund))
        .routes(routes!(record_refund_by_hand))
}

#[derive(Serialize, ToSchema)]
struct PaymentSettings {
    /// Null if the shop takes no cards.
    stripe: Option<Connection>,
}

/// A key, with the password or a code unless the session began within the last ten minutes.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StripeKeyInput {
    stripe_secret_key: String,
    password: Option<String>,
    code: Option<String>,
    code_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct PaymentPage {
    /// Where to send the buyer.
    url: String,
}

#[derive(Serialize, ToSchema)]
struct CardPayments {
    items: Vec<CardPayment>,
}

#[derive(Serialize, ToSchema)]
struct CardPayment {
    id: PaymentId,
    status: State,
    amount: i64,
    /// How much Stripe has returned.
    refunded: i64,
    /// Stripe's id for the payment.
    payment_ref: Option<String>,
    test_mode: bool,
    refund_cause: Option<RefundCause>,
    /// `open`, `lost` or `won`.
    dispute: Option<&'static str>,
    /// Stripe's words, if it refused the page or the refund.
    refusal: Option<String>,
}

async fn settings(cx: &RequestContext, auth: &ManagerAuth) -> Answer<PaymentSettings> {
    answer::ok(PaymentSettings { stripe: payments::connection(&cx.engine().payments, auth).await? })
}

async fn confirm_owner(
    cx: &RequestContext,
    auth: &ManagerAuth,
    proof: ProofInput,
) -> Result<Confirmation, Failure> {
    auth.require(Permission::Own)?;
    match proof.is_empty() {
        true => Ok(cx.recent_sign_in().await?.ok_or(Reason::NeedsFreshProof.at("password"))?),
        false => proof.confirm(cx).await,
    }
}

async fn list(cx: &RequestContext, placed: OrderDetails) -> Answer<CardPayments> {
    let found = payments::of_order(&cx.engine().payments, &placed).await?;
    let items = found.into_iter().map(|payment| CardPayment {
        id: payment.id,
        status: payment.state,
        amount: payment.amount,
        refunded: payment.refunded,
        payment_ref: payment.reference,
        test_mode: payment.is_test,
        refund_cause: payment.refund_cause,
        dispute: payment.dispute.map(Into::into),
        refusal: payment.refusal,
    });
    answer::ok(CardPayments { items: items.collect() })
}

/// The shop's Stripe account
#[utoipa::path(get, path = "/shops/{shop}/payments", responses((status = 200, body = PaymentSettings)))]
async fn get_payment_settings(
    cx: RequestContext,
    Manager(auth): Manager,
) -> Answer<PaymentSettings> {
    settings(&cx, &auth).await
}

/// Set the Stripe key, as an owner, and register the webhook endpoint with Stripe
#[utoipa::path(put, path = "/shops/{shop}/payments", request_body = StripeKeyInput,
    security(("session" = [])), responses((status = 200, body = PaymentSettings)))]
async fn set_stripe_key(
    cx: RequestContext,
    Manager(auth): Manager,
    Body(sent): Body<StripeKeyInput>,
) -> Answer<PaymentSettings> {
    let StripeKeyInput { stripe_secret_key, password, code, code_id } = sent;
    let confirmation = confirm_owner(&cx, &auth, ProofInput { password, code, code_id }).await?;
    let (owner, url) = ((&auth, &confirmation), &cx.site.settings.public_url);
    payments::connect(&cx.engine().payments, owner, &stripe_secret_key, url).await?;
    settings(&cx, &auth).await
}

/// Remove the Stripe key, as an owner
#[utoipa::path(delete, path = "/shops/{shop}/payments", request_body = Option<ProofInput>,
    security(("session" = [])), responses((status = 204)))]
async fn remove_stripe_key(
    cx: RequestContext,
    Manager(auth): Manager,
    Body(proof): Body<ProofInput>,
) -> NoContent {
    let confirmation = confirm_owner(&cx, &auth, proof).await?;
    payments::disconnect(&cx.engine().payments, (&auth, &confirmation)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Get the page on which to pay for one of the caller's orders by card; the same while it is open
#[utoipa::path(post, path = "/orders/{id}/payment", responses((status = 200, body = PaymentPage)))]
async fn start_payment(
    cx: RequestContext,
    PathParams(id): PathParams<OrderId>,
    _: Body<Nothing>,
) -> Answer<PaymentPage> {
    let placed = orders::own(&cx.engine().goods, cx.shopper_id()?, id).await?;
    match cx.start_payment(&placed, PATIENCE).await? {
        Progress::Open(url) => answer::ok(PaymentPage { url }),
        Progress::Starting => Err(Code::Busy.because(Reason::StripeBusy).into()),
        Progress::Confirming => Err(Code::Conflict.because(Reason::PaymentConfirming).into()),
    }
}

/// An order's card payments, with their refunds and disputes
#[utoipa::path(get, path = "/shops/{shop}/orders/{id}/payments", responses((status = 200, body = CardPayments)))]
async fn list_order_payments(
    cx: RequestContext,
    BranchCaller(auth): BranchCaller,
    Item(id): Item<OrderId>,
) -> Answer<CardPayments> {
    list(&cx, orders::at_own_branches(&cx.engine().goods, &auth, id).await?).await
}

/// Ask Stripe again for an order's failed refunds
#[utoipa::path(post, path = "/shops/{shop}/orders/{id}/payments/retry-refund", responses((status = 200, body = CardPayments)))]
async fn retry_refund(
    cx: RequestContext,
    BranchCaller(auth): BranchCaller,
    Item(id): Item<OrderId>,
    _: Body<Nothing>,
) -> Answer<CardPayments> {
    list(&cx, payments::remedy(&cx.engine().payments, &auth, id, Remedy::Retry).await?).await
}

/// Record that the money of an order's failed refunds was returned in another way
#[utoipa::path(post, path = "/shops/{shop}/orders/{id}/payments/refunded-by-hand", responses((status = 200, body = CardPayments)))]
async fn record_refund_by_hand(
    cx: RequestContext,
    BranchCaller(auth): BranchCaller,
    Item(id): Item<OrderId>,
    _: Body<Nothing>,
) -> Answer<CardPayments> {
    list(&cx, payments::remedy(&cx.engine().payments, &auth, id, Remedy::ByHand).await?).await
}
