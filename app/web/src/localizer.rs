//! Implements the engine's `Localizer`, which supplies the text of emails, workbooks and lists.

use std::sync::Arc;

use dibs_domain::{
    code::CouponCode,
    coupon::{self, Channel},
    locale::Locale,
    order, redemption,
    shop::Shop,
    spec::Value,
};
use dibs_engine::{
    distributions::{Distribution, State},
    localizer::Localizer,
};
use dibs_lists::{DetectedLayout, Fault, Row, Unreadable};
use jiff::Timestamp;

use crate::Language;

/// Writes what the engine sends out: emails, workbooks, and the links in them.
pub struct Texts {
    pub(crate) public_url: String,
}

impl Texts {
    pub fn new(public_url: &str) -> Arc<Self> {
        Arc::new(Self { public_url: public_url.into() })
    }
}

impl Localizer for Texts {
    fn coupon_link(&self, code: &CouponCode) -> String {
        format!("{}/c/{}", self.public_url, code.as_str())
    }

    fn coupon_status(&self, locale: Locale, status: coupon::Status) -> String {
        Language(locale).say(&format!("status-{}", <&str>::from(status)))
    }

    fn deal(&self, locale: Locale, value: &Value, shop: &Shop) -> String {
        Language(locale).deal(value, shop)
    }

    fn person(&self, locale: Locale, name: &str) -> String {
        Language(locale).person(name)
    }

    fn order_status(&self, locale: Locale, status: order::Status) -> String {
        Language(locale).say(&format!("order-{}", <&str>::from(status)))
    }

    fn redemption_status(&self, locale: Locale, status: redemption::Status) -> String {
        Language(locale).say(&format!("redemption-{}", <&str>::from(status)))
    }

    fn source(&self, locale: Locale, source: Channel) -> String {
        Language(locale).source(source)
    }

    fn heading(&self, locale: Locale, name: &str) -> String {
        Language(locale).say(&format!("column-{name}"))
    }

    fn failure(&self, locale: Locale, code: &str, fault: Option<Fault>) -> String {
        let language = Language(locale);
        fault
            .map_or_else(|| language.say(&format!("failure-{code}")), |fault| language.fault(fault))
    }
}

impl Language {
    pub fn fault(self, fault: Fault) -> String {
        self.translate_variant("fault", &fault)
    }

    /// Explains why a row will get no coupon, if reading it showed that.
    pub fn row_problem(self, row: &Row) -> Option<String> {
        match row.recipient {
            Err(fault) => Some(self.fault(fault)),
            Ok(_) => row.problem().map(|code| self.say(&format!("failure-{code}"))),
        }
    }

    pub fn unreadable(self, why: &Unreadable) -> String {
        self.translate_variant("unreadable", why)
    }

    /// Says how many of a list's rows are hidden and what becomes of them, if any are.
    pub fn hidden_rows(self, count: u32, are_skipped: bool) -> Option<String> {
        let key = if are_skipped { "hidden-rows-skipped" } else { "hidden-rows-included" };
        let values = [("count", count.into()), ("rows", self.count(count).into())];
        (count > 0).then(|| self.fill(key, &values))
    }

    /// Says how many of a list's people refused marketing, if any did.
    pub fn opted_out(self, count: u32) -> Option<String> {
        let values = [("count", count.into()), ("people", self.count(count).into())];
        (count > 0).then(|| self.fill("opted-out", &values))
    }

    /// Names the other sheets of a file that hold a list, if there are any.
    pub fn other_lists(self, layout: &DetectedLayout) -> Option<String> {
        let names = Vec::from_iter(layout.other_lists.iter().map(|at| layout.sheets[*at].clone()));
        let values = [("sheets", self.list(&names).into())];
        (!names.is_empty()).then(|| self.fill("other-lists", &values))
    }

    /// Describes a distribution's progress in a sentence.
    pub fn progress(self, it: &Distribution, now: Timestamp) -> String {
        if !it.is_read {
            return self.fill("progress-reading", &[("rows", self.count(it.rows).into())]);
        }
        let counts = [
            ("done", self.count(it.issued + it.failed).into()),
            ("rows", self.count(it.rows).into()),
        ];
        let done = self.fill("progress-rows", &counts);
        match it.seconds_left(now).filter(|_| it.state == State::Sending) {
            Some(seconds @ ..90) => {
                done + " " + &self.fill("progress-seconds", &[("count", (seconds + 1).into())])
            }
            Some(seconds) => {
                done + " " + &self.fill("progress-minutes", &[("count", (seconds / 60 + 1).into())])
            }
            None => done,
        }
    }
}
