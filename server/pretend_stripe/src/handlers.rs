//! Validates each operation of the API, and carries it out on an account.

use serde_json::{Value, json};

use crate::{
    account::{Account, Endpoint, VERSION},
    error::{Error, Result},
    ledger::{Session, new_id, now},
    operation::Operation,
    params::Params,
};

const MAX_AMOUNT: i64 = 99_999_999;
const MAX_ENDPOINTS: usize = 16;
const MAX_REFERENCE_CHARS: usize = 200;
/// A session lasts from 30 minutes to 24 hours.
const LIFETIME_SECONDS: [i64; 2] = [30 * 60, 24 * 60 * 60];

/// A request that has passed authentication.
pub struct Call {
    pub operation: Operation,
    /// The id in its path.
    pub id: String,
    pub params: Params,
}

/// `pages_url` is the address that a payment page's id is appended to.
pub fn run(
    account: &mut Account,
    call: &Call,
    are_refunds_pending: bool,
    pages_url: &str,
) -> Result<Value> {
    let Call { operation, id, params } = call;
    params.allow(operation.parameters())?;
    match operation {
        Operation::ReadAccount => Ok(json!({
            "id": format!("acct_{}", account.name), "object": "account", "charges_enabled": true,
        })),
        Operation::CreateEndpoint => create_endpoint(account, params),
        Operation::DeleteEndpoint => {
            let index = account.endpoints.iter().position(|endpoint| endpoint.id == *id);
            account.endpoints.remove(index.ok_or_else(|| Error::missing(id))?);
            Ok(json!({ "id": id, "object": "webhook_endpoint", "deleted": true }))
        }
        Operation::CreateSession => create_session(account, params, pages_url),
        Operation::ReadSession | Operation::ExpireSession => {
            let index = account.find(id)?;
            if *operation == Operation::ExpireSession {
                account.expire(index)?;
            }
            Ok(account.sessions[index].json())
        }
        Operation::CreateRefund => {
            let index = account.find_payment(params.require("payment_intent")?)?;
            let amount =
                params.get("amount").map(|_| params.number("amount", 1..=MAX_AMOUNT, None));
            let status = if are_refunds_pending { "pending" } else { "succeeded" };
            account.refund(index, amount.transpose()?, status, params.metadata("metadata"))
        }
        Operation::ListRefunds => {
            let session =
                &account.sessions[account.find_payment(params.require("payment_intent")?)?];
            list(
                session.refunds().iter().map(|refund| session.refund_json(refund)).collect(),
                params,
            )
        }
        Operation::ListDisputes => {
            let index = account.find_payment(params.require("payment_intent")?)?;
            list(account.sessions[index].disputes_json(), params)
        }
        Operation::ListEvents => {
            let since = params.number("created[gte]", 0..=i64::MAX, Some(0))?;
            let kinds = params.list("types[]");
            let is_wanted = |event: &&Value| {
                event["created"].as_i64() >= Some(since)
                    && (kinds.is_empty() || kinds.iter().any(|kind| event["type"] == *kind))
            };
            list(account.events.iter().filter(is_wanted).cloned().collect(), params)
        }
    }
}

fn create_endpoint(account: &mut Account, params: &Params) -> Result<Value> {
    params.one_of("api_version", VERSION)?;
    let (url, kinds) = (params.url("url")?, params.list("enabled_events[]"));
    if kinds.is_empty() {
        return Err(Error::invalid("enabled_events", "missing").code("parameter_missing"));
    } else if account.endpoints.len() >= MAX_ENDPOINTS {
        return Err(Error::new(400, "The account has too many webhook endpoints."));
    }
    let (id, secret) = (new_id("we"), new_id("whsec"));
    let shown = json!({
        "id": id, "object": "webhook_endpoint", "url": url, "secret": secret, "status": "enabled",
        "enabled_events": kinds, "api_version": params.get("api_version"), "livemode": account.is_live,
    });
    let kinds = kinds.into_iter().map(str::to_owned).collect();
    account.endpoints.push(Endpoint { id, url, secret, kinds });
    Ok(shown)
}

fn create_session(account: &mut Account, params: &Params, pages_url: &str) -> Result<Value> {
    params.require("mode")?;
    params.one_of("mode", "payment")?;
    params.one_of("locale", "auto en zh")?;
    params.one_of("allowed_payment_method_types[]", "card")?;
    let reference = params.get("client_reference_id");
    if reference.is_some_and(|text| text.chars().count() > MAX_REFERENCE_CHARS) {
        return Err(Error::invalid("client_reference_id", "too long"));
    }
    let currency = params.require("line_items[0][price_data][currency]")?.to_lowercase();
    let amount = params.number("line_items[0][quantity]", 1..=999_999, None)?
        * params.number("line_items[0][price_data][unit_amount]", 0..=MAX_AMOUNT, None)?;
    check_amount(amount, &currency)?;
    let created = now();
    let [soonest, latest] = LIFETIME_SECONDS.map(|seconds| created + seconds);
    let id = new_id(if account.is_live { "cs_live" } else { "cs_test" });
    let session = Session {
        url: format!("{pages_url}/{id}"),
        id,
        is_live: account.is_live,
        amount,
        currency,
        name: params.require("line_items[0][price_data][product_data][name]")?.into(),
        reference: reference.map(str::to_owned),
        locale: params.get("locale").map(str::to_owned),
        metadata: params.metadata("metadata"),
        payment_metadata: params.metadata("payment_intent_data[metadata]"),
        success_url: params.url("success_url")?,
        cancel_url: params.get("cancel_url").map(|_| params.url("cancel_url")).transpose()?,
        created,
        expires_at: params.number("expires_at", soonest..=latest, Some(latest))?,
        is_expired: false,
        payment: None,
    };
    let shown = session.json();
    account.sessions.push(session);
    Ok(shown)
}

fn check_amount(amount: i64, currency: &str) -> Result<()> {
    let (minimum, step) = match currency {
        "aud" | "cad" | "chf" | "eur" | "jpy" | "sgd" | "usd" => (50, 1),
        "gbp" => (30, 1),
        "hkd" => (400, 1),
        "isk" | "ugx" => (100, 100),
        "bhd" | "jod" | "kwd" | "omr" | "tnd" => (10, 10),
        _ => (1, 1),
    };
    let refuse = |code| Err(Error::invalid("line_items", "the total can't be charged").code(code));
    if amount < minimum {
        refuse("amount_too_small")
    } else if amount > MAX_AMOUNT {
        refuse("amount_too_large")
    } else if amount % step != 0 {
        refuse("parameter_invalid_integer")
    } else {
        Ok(())
    }
}

/// Returns one page of a list, newest first. `items` has the oldest first.
fn list(mut items: Vec<Value>, params: &Params) -> Result<Value> {
    let limit = params.number("limit", 1..=100, Some(10))? as usize;
    if let Some(id) = params.get("starting_after") {
        let index = items.iter().position(|item| item["id"] == id);
        items.truncate(index.ok_or_else(|| Error::missing(id))?);
    }
    let page = Vec::from_iter(items.iter().rev().take(limit));
    Ok(json!({ "object": "list", "data": page, "has_more": items.len() > limit }))
}
