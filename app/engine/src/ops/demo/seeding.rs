//! Simulates the café's days, up to the present.
//!
//! A stored setting names the day that was last begun. After an interruption the seeding goes on
//! from there, and that day just has fewer visits.

use std::collections::HashMap;

use dibs_domain::code::CouponCode;
use dibs_infra::{Error, Page, Result, boxed, clock::Clock, settings};
use futures_util::future::try_join_all;
use jiff::{SignedDuration, Timestamp};

use super::{
    cafe::{self, Cafe},
    members,
    offers::{self, Started},
    programme::{self, Calendar, FIRST_DAY},
    store_codes,
    trade::{self, Visit},
};
use crate::{coupons, ops::context::OpsContext};

/// The names of the stored settings: the shop once it is finished, when its seeding began, and the
/// day that was last begun.
pub(super) const SEEDED: &str = "demo_seeded";
const START: &str = "demo_start";
const DAY: &str = "demo_day";
/// An id can be made for a past time only in a slot that no node has used since. An installation
/// that has used more than this many of its 1,024 gets a café with no past.
const MAX_USED_SLOTS: i64 = 800;
/// The hours at which customers come. They grab and enter at the first, and spend at the others.
const HOURS: [i8; 3] = [8, 12, 16];
/// The share of coupons that are ever spent.
const SPENT: f64 = 0.65;

pub async fn is_seeded(cx: &OpsContext) -> Result<bool> {
    Ok(settings::get(&mut *cx.infra.db.conn().await?, SEEDED).await?.is_some())
}

/// Seeds the demo. `cx` must have a settable clock, and `present` is the real one.
#[boxed]
pub async fn seed(cx: &OpsContext, present: &Clock) -> Result<()> {
    let (clock, mut conn) = (&cx.infra.clock, cx.infra.db.conn().await?);
    let select = sqlx::query_scalar("SELECT COUNT(*) FROM id_slots");
    let used_slots: i64 = select.fetch_one(&mut *conn).await?;
    let (has_past, mut start) = (used_slots <= MAX_USED_SLOTS, present.now());
    if has_past && !settings::set_once(&mut conn, START, &start.to_string()).await? {
        let stored = settings::get(&mut conn, START).await?.unwrap_or_default();
        start = stored.parse::<Timestamp>().map_err(Error::failed)?;
    }
    let begun = settings::get(&mut conn, DAY).await?.and_then(|day| day.parse::<i64>().ok());
    drop(conn);

    let age = SignedDuration::from_hours(if has_past { 24 * (FIRST_DAY + 2) } else { 0 });
    clock.set(start - age);
    let cafe = cafe::open(cx).await?;
    offers::stock_shelves(cx, &cafe).await?;
    members::enrol(cx, &cafe).await?;
    let calendar = Calendar { start: start.to_zoned_datetime(cafe.auth.shop().time_zone.clone()) };
    let mut story = Story { cx, cafe, calendar, running: HashMap::new(), unspent: Vec::new() };
    if has_past {
        for day in (0..=begun.unwrap_or(FIRST_DAY)).rev() {
            story.live(day, begun == Some(day)).await?;
        }
    }

    clock.set(present.now());
    story.start_offers(0).await?;
    story.fill_wallet().await?;
    store_codes::publish(cx, &story.cafe).await?;
    offers::announce(cx, &story.cafe).await?;
    let shop = story.cafe.auth.shop().id.to_string();
    settings::set_once(&mut *cx.infra.db.conn().await?, SEEDED, &shop).await.map(drop)
}

struct Story<'a> {
    cx: &'a OpsContext,
    cafe: Cafe,
    calendar: Calendar,
    /// The offers that are running on the current day, by name.
    running: HashMap<&'static str, Started>,
    /// The coupons that will be spent, each with its day and hour.
    unspent: Vec<(i64, i8, CouponCode)>,
}

impl Story<'_> {
    /// Simulates one day. The current day stops at the time at which the seeding began.
    async fn live(&mut self, day: i64, was_begun: bool) -> Result<()> {
        let (cx, start) = (self.cx, self.calendar.start.timestamp());
        cx.infra.clock.set(self.calendar.at(day, 7, 0)?.min(start));
        self.start_offers(day).await?;
        if was_begun {
            return Ok(());
        }
        settings::replace(&mut *cx.infra.db.conn().await?, DAY, &day.to_string()).await?;
        for hour in HOURS {
            let time = self.calendar.at(day, hour, rand::random_range(0..60_i8))?;
            if time >= start {
                break;
            }
            cx.infra.clock.set(time);
            let visits = if hour == HOURS[0] { self.morning(day) } else { self.later(day, hour) };
            let won = self.receive(visits).await?;
            for code in won {
                self.plan_spending(code, day, 3);
            }
        }
        Ok(())
    }

    /// Starts the offers that run on this day, and forgets those that are over.
    async fn start_offers(&mut self, day: i64) -> Result<()> {
        for plan in programme::offers() {
            if !(plan.last_day..=plan.first_day).contains(&day) {
                self.running.remove(plan.name);
            } else if !self.running.contains_key(plan.name) {
                let started = offers::start(self.cx, &self.cafe, &self.calendar, &plan).await?;
                if let Started::List(id) = started {
                    let page = Page { after: None, limit: 100 };
                    let sent = coupons::of_template(&self.cx.coupons, &self.cafe.auth, id, page);
                    let sent = sent.await?;
                    for held in sent.items {
                        self.plan_spending(held.coupon.code, day, 14);
                    }
                }
                self.running.insert(plan.name, started);
            }
        }
        Ok(())
    }

    /// Decides whether a new coupon will be spent, and when in the next `days`.
    fn plan_spending(&mut self, code: CouponCode, day: i64, days: i64) {
        if rand::random_bool(SPENT) {
            // Half of the customers come on the same day, which keeps the rhythm of the week.
            let wait = rand::random_range(-days..=days).max(0);
            self.unspent.push((day - wait, HOURS[rand::random_range(1..HOURS.len())], code));
        }
    }

    fn morning(&self, day: i64) -> Vec<Visit> {
        let mut visits = Vec::new();
        for offer in self.running.values() {
            for _ in 0..self.calendar.crowd(day) + rand::random_range(0..2_i64) {
                match offer {
                    Started::Drop(id) => visits.push(Visit::Grab(self.cafe.any_regular(), *id)),
                    Started::Draw(id) => visits.push(Visit::Enter(self.cafe.any_regular(), *id)),
                    _ => {}
                }
            }
        }
        visits
    }

    fn later(&mut self, day: i64, hour: i8) -> Vec<Visit> {
        let due = self.unspent.extract_if(.., |planned| (planned.0, planned.1) == (day, hour));
        let mut visits = Vec::from_iter(due.map(|(_, _, code)| Visit::Spend(code)));
        for offer in self.running.values() {
            match offer {
                Started::Code if hour == HOURS[1] && day % 2 == 0 => {
                    visits.push(Visit::BuyOnline { sends_one_back: day % 14 == 4 });
                }
                Started::Sale(offers) => {
                    for _ in 0..self.calendar.crowd(day) / 2 {
                        let offer = offers[rand::random_range(..offers.len())];
                        // The latest orders are still waiting at the counter.
                        let is_collected = day > 1 || hour == HOURS[1];
                        visits.push(Visit::Order {
                            buyer: self.cafe.any_regular(),
                            offer,
                            is_collected,
                        });
                    }
                }
                _ => {}
            }
        }
        visits
    }

    /// Gives the demo's shopper a coupon and an order to look at, unless an earlier try did.
    async fn fill_wallet(&self) -> Result<()> {
        let (buyer, page) = (self.cafe.shopper, Page { after: None, limit: 1 });
        if !coupons::wallet::list(&self.cx.coupons, buyer, None, page).await?.items.is_empty() {
            return Ok(());
        }
        let mut visits = Vec::new();
        for offer in self.running.values() {
            match offer {
                Started::Drop(id) => visits.push(Visit::Grab(buyer, *id)),
                Started::Sale(offers) => {
                    visits.push(Visit::Order { buyer, offer: offers[0], is_collected: false })
                }
                _ => {}
            }
        }
        self.receive(visits).await.map(drop)
    }

    /// Receives the visits all at once, so that they share commits, and returns the coupons won.
    async fn receive(&self, visits: Vec<Visit>) -> Result<Vec<CouponCode>> {
        let mut running = Vec::new();
        for visit in visits {
            running.push(trade::receive(self.cx, &self.cafe, visit));
        }
        Ok(try_join_all(running).await?.into_iter().flatten().collect())
    }
}
