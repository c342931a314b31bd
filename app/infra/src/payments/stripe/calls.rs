//! The calls that Dibs makes to Stripe, and the fields that it reads from their answers.

use dibs_domain::{locale::Locale, money::Currency, refusal::Code};
use jiff::Timestamp;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::{
    amounts::factor,
    events,
    http::{Http, VERSION},
};
use crate::payments::provider::{
    Answer, Change, Dispute, Endpoint, Event, Failure, NewPage, Page, PageState, Provider, Refund,
    RefundState,
};

const SESSIONS: &str = "/v1/checkout/sessions";
/// A list is read to its end, or up to this many pages of a hundred.
const MAX_PAGES: usize = 1_000;

pub struct Stripe {
    pub http: Http,
    pub endpoint: Option<Endpoint>,
}

impl Provider for Stripe {
    fn account(&self) -> Answer<'_, String> {
        Box::pin(async move { text(&self.http.get("/v1/account", &[]).await?, "id") })
    }

    fn add_endpoint<'a>(&'a self, key: &'a str, url: &'a str) -> Answer<'a, Endpoint> {
        let mut form = vec![("url", url), ("api_version", VERSION), ("description", "Dibs")];
        let kinds = events::ABOUT_PAGES.into_iter().chain(events::ABOUT_PAYMENTS);
        form.extend(kinds.map(|kind| ("enabled_events[]", kind)));
        Box::pin(async move {
            let made = self.http.post("/v1/webhook_endpoints", key, &form).await?;
            Ok(Endpoint { id: text(&made, "id")?, secret: text(&made, "secret")? })
        })
    }

    fn remove_endpoint<'a>(&'a self, id: &'a str) -> Answer<'a, ()> {
        let path = format!("/v1/webhook_endpoints/{id}");
        Box::pin(async move { self.http.delete(&path).await.map(drop) })
    }

    fn open_page<'a>(&'a self, key: &'a str, page: &'a NewPage<'a>) -> Answer<'a, Page> {
        let amount = (page.amount * factor(page.currency)).to_string();
        let currency = page.currency.code().to_lowercase();
        let expires_at = page.expires_at.as_second().to_string();
        Box::pin(async move {
            let form = [
                ("mode", "payment"),
                // Only cards are taken, since a method that confirms days later would outlast any
                // order.
                ("allowed_payment_method_types[0]", "card"),
                ("success_url", page.success_url.as_str()),
                ("cancel_url", page.cancel_url),
                ("client_reference_id", page.reference.as_str()),
                ("payment_intent_data[metadata][dibs_order]", page.reference.as_str()),
                ("locale", if page.language == Locale::Chinese { "zh" } else { "auto" }),
                ("expires_at", expires_at.as_str()),
                ("line_items[0][quantity]", "1"),
                ("line_items[0][price_data][currency]", currency.as_str()),
                ("line_items[0][price_data][unit_amount]", amount.as_str()),
                ("line_items[0][price_data][product_data][name]", page.description),
            ];
            let session = self.http.post(SESSIONS, key, &form).await?;
            Ok(Page { id: text(&session, "id")?, url: text(&session, "url")? })
        })
    }

    fn read_page<'a>(&'a self, id: &'a str, currency: Currency) -> Answer<'a, PageState> {
        Box::pin(async move {
            match self.http.find(&format!("{SESSIONS}/{id}")).await? {
                Some(session) => read_session(&session, currency),
                None => Ok(PageState::Closed),
            }
        })
    }

    fn close_page<'a>(&'a self, id: &'a str, currency: Currency) -> Answer<'a, PageState> {
        // Expiring twice does no harm, and a key of its own keeps a failure from being replayed.
        let key = format!("dibs-expire-{:x}", rand::random::<u128>());
        Box::pin(async move {
            match self.http.post(&format!("{SESSIONS}/{id}/expire"), &key, &[]).await {
                Ok(session) => read_session(&session, currency),
                Err(_) => self.read_page(id, currency).await,
            }
        })
    }

    fn refund<'a>(
        &'a self,
        key: &'a str,
        reference: &'a str,
        currency: Currency,
    ) -> Answer<'a, Refund> {
        Box::pin(async move {
            let made = self.http.post("/v1/refunds", key, &[("payment_intent", reference)]).await?;
            read_refund(&made, currency)
        })
    }

    fn refunds<'a>(&'a self, reference: &'a str, currency: Currency) -> Answer<'a, Vec<Refund>> {
        Box::pin(async move {
            let listed = self.list("/v1/refunds", &[("payment_intent", reference)]).await?;
            listed.iter().map(|refund| read_refund(refund, currency)).collect()
        })
    }

    fn disputes<'a>(&'a self, reference: &'a str) -> Answer<'a, Vec<Dispute>> {
        Box::pin(async move {
            let listed = self.list("/v1/disputes", &[("payment_intent", reference)]).await?;
            Ok(listed.iter().map(read_dispute).collect())
        })
    }

    fn changes_since(&self, time: Timestamp) -> Answer<'_, Vec<Change>> {
        Box::pin(async move {
            let since = time.as_second().to_string();
            let mut query = vec![("created[gte]", since.as_str())];
            query.extend(events::ABOUT_PAYMENTS.map(|kind| ("types[]", kind)));
            let mut changes = Vec::new();
            for event in self.list("/v1/events", &query).await? {
                if let Some(Event::Payment(change)) = events::read(&event) {
                    changes.push(change);
                }
            }
            Ok(changes)
        })
    }

    fn read_event(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: Timestamp,
    ) -> Result<Option<Event>, Code> {
        let secret = &self.endpoint.as_ref().ok_or(Code::NotFound)?.secret;
        let header = headers.get("Stripe-Signature").and_then(|header| header.to_str().ok());
        if !events::is_signed(secret, header.unwrap_or_default(), body, now) {
            return Err(Code::Forbidden);
        }
        Ok(events::read(&serde_json::from_slice(body).map_err(|_| Code::Invalid)?))
    }
}

impl Stripe {
    async fn list(&self, path: &str, filter: &[(&str, &str)]) -> Result<Vec<Value>, Failure> {
        let mut items: Vec<Value> = Vec::new();
        for _ in 0..MAX_PAGES {
            let after = items.last().map(|last| text(last, "id")).transpose()?;
            let mut query = filter.to_vec();
            query.push(("limit", "100"));
            query.extend(after.as_deref().map(|id| ("starting_after", id)));
            let page = self.http.get(path, &query).await?;
            items.extend_from_slice(page["data"].as_array().ok_or_else(|| missing("data"))?);
            if page["has_more"] != true {
                break;
            }
        }
        Ok(items)
    }
}

fn read_session(session: &Value, currency: Currency) -> Result<PageState, Failure> {
    if session["payment_status"] == "paid" {
        return Ok(PageState::Paid {
            reference: text(session, "payment_intent")?,
            amount: amount(session, "amount_total", currency)?,
            is_in_currency: text(session, "currency")?.eq_ignore_ascii_case(currency.code()),
        });
    }
    match session["status"].as_str() {
        // A card's page is never complete and unpaid. If one were, its money might still come, so
        // it must go on being polled.
        Some("open" | "complete") => Ok(PageState::Open),
        Some("expired") => Ok(PageState::Closed),
        _ => Err(missing("status")),
    }
}

fn read_refund(refund: &Value, currency: Currency) -> Result<Refund, Failure> {
    let state = match text(refund, "status")?.as_str() {
        "succeeded" => RefundState::Succeeded,
        status @ ("failed" | "canceled") => RefundState::Failed(
            refund["failure_reason"].as_str().unwrap_or(status).replace('_', " "),
        ),
        _ => RefundState::Pending,
    };
    Ok(Refund { id: text(refund, "id")?, amount: amount(refund, "amount", currency)?, state })
}

fn read_dispute(dispute: &Value) -> Dispute {
    match dispute["status"].as_str() {
        Some("won" | "warning_closed" | "prevented") => Dispute::Won,
        Some("lost") => Dispute::Lost,
        _ => Dispute::Open,
    }
}

fn text(object: &Value, field: &str) -> Result<String, Failure> {
    object[field].as_str().map(str::to_owned).ok_or_else(|| missing(field))
}

fn amount(object: &Value, field: &str, currency: Currency) -> Result<i64, Failure> {
    object[field].as_i64().map(|amount| amount / factor(currency)).ok_or_else(|| missing(field))
}

fn missing(field: &str) -> Failure {
    Failure::Broken(format!("the answer has no {field}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_unpaid_stripe_page_counts_as_closed_only_once_it_has_expired() {
        let read = |status: &str| {
            let session = json!({ "status": status, "payment_status": "unpaid" });
            read_session(&session, Currency::parse("USD").unwrap())
        };
        assert!(matches!(read("complete"), Ok(PageState::Open)));
        assert!(matches!(read("expired"), Ok(PageState::Closed)));
        assert!(matches!(read("unheard_of"), Err(Failure::Broken(_))));
    }
}
