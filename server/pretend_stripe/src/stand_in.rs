//! A running stand-in, and what a test does to it as a buyer, as a merchant at Stripe's dashboard,
//! or as the network. `page` is always a payment page's address.

use std::{io, net::SocketAddr, sync::Arc};

use axum::Router;
use tokio::net::TcpListener;

use crate::{
    api,
    delivery::Message,
    faults::{Breakpoint, Faults, Moment, Pause},
    ledger::Session,
    operation::Operation,
    page,
    params::Metadata,
    state::{Config, Shared},
};

#[derive(Clone)]
pub struct PretendStripe {
    url: String,
    shared: Arc<Shared>,
}

impl PretendStripe {
    /// Serves on a free port of loopback, for as long as the runtime lasts.
    pub async fn start(config: Config) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let pages_url = format!("{}{}", config.pages_origin.as_ref().unwrap_or(&url), page::PATH);
        let stand_in = Self { url, shared: Arc::new(Shared::load(config.file, pages_url)?) };
        let api = Router::new().fallback(api::handle).with_state(stand_in.shared.clone());
        tokio::spawn(axum::serve(listener, api.merge(stand_in.pages())).into_future());
        Ok(stand_in)
    }

    /// Returns the address of its API.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Returns the routes of the payment pages, for the server that [`Config::pages_origin`] names.
    pub fn pages(&self) -> Router {
        page::routes(self.shared.clone())
    }

    /// Sends each event to one of these addresses, whatever host its endpoint names.
    pub fn send_events_to(&self, addresses: Vec<SocketAddr>) {
        self.shared.sender.set_receivers(addresses);
    }

    pub fn set_faults(&self, change: impl FnOnce(&mut Faults)) {
        change(&mut self.shared.lock().faults);
    }

    /// Holds up the next call of an operation.
    pub fn pause(&self, operation: Operation, moment: Moment) -> Pause {
        let (breakpoint, pause) = Breakpoint::at(operation, moment);
        self.shared.lock().breakpoints.push(breakpoint);
        pause
    }

    pub fn revoke(&self, key: &str) {
        self.shared.lock().revoked_keys.push(key.into());
    }

    /// Pays, and returns the address that the buyer is sent back to. A closed page gives `None`.
    pub fn pay(&self, page: &str) -> Option<String> {
        let paid = self.shared.change_session(page, |account, index| {
            account.pay(index).map(|()| account.sessions[index].return_url())
        });
        paid.ok()
    }

    /// Rewrites Stripe's record of a page, such as its amount or its expiry, with no event.
    pub fn alter(&self, page: &str, change: impl FnOnce(&mut Session)) {
        if let Ok((account, index)) = self.shared.lock().find_session(page) {
            change(&mut account.sessions[index]);
        }
    }

    /// Refunds an amount from the dashboard. It returns false if Stripe would refuse.
    pub fn refund(&self, page: &str, amount: i64) -> bool {
        let refund = self.shared.change_session(page, |account, index| {
            account.refund(index, Some(amount), "succeeded", Metadata::new())
        });
        refund.is_ok()
    }

    /// Makes the latest refund `succeeded` or `failed`. It returns false if there is none.
    pub fn update_refund(&self, page: &str, status: &str) -> bool {
        self.shared.change_session(page, |it, index| it.update_refund(index, status)).is_ok()
    }

    /// Opens a dispute as `needs_response`, or closes it as `won` or `lost`. An inquiry goes from
    /// `warning_needs_response` to `warning_closed`. It returns false if nothing was paid.
    pub fn dispute(&self, page: &str, status: &str) -> bool {
        self.shared.change_session(page, |it, index| it.dispute(index, status)).is_ok()
    }

    /// Returns the events that have been held since the last call, oldest first.
    pub fn take_events(&self) -> Vec<Message> {
        std::mem::take(&mut self.shared.lock().held)
    }

    /// Signs an event and sends it once. It returns the answer's status, if one came.
    pub async fn send(&self, message: &Message) -> Option<u16> {
        self.shared.sender.send(message).await
    }

    pub fn session(&self, page: &str) -> Option<Session> {
        let mut state = self.shared.lock();
        let (account, index) = state.find_session(page).ok()?;
        Some(account.sessions[index].clone())
    }

    /// Returns the sessions of all accounts.
    pub fn ledger(&self) -> Vec<Session> {
        let state = self.shared.lock();
        state.accounts.values().flat_map(|account| &account.sessions).cloned().collect()
    }

    /// Counts the calls that have ended with a status: those of one operation, or of all.
    pub fn count(&self, operation: Option<Operation>, status: u16) -> usize {
        let state = self.shared.lock();
        let is_counted = |&(own, ended): &(Operation, u16)| {
            ended == status && operation.is_none_or(|wanted| wanted == own)
        };
        state.counts.iter().filter(|(key, _)| is_counted(key)).map(|(_, count)| count).sum()
    }
}
