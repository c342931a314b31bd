//! Implements the engine's `Localizer`, which supplies the text of emails, workbooks and lists.

use std::sync::Arc;

use dibs_domain::{
    code::CouponCode,
    coupon::{self, Channel},
    locale::Locale,
    order,
};
use dibs_engine::{
    distributions::{Distribution, State},
    localizer::Localizer,
};
use dibs_lists::{Fault, Unreadable};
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

    fn order_status(&self, locale: Locale, status: order::Status) -> String {
        Language(locale).say(&format!("order-{}", <&str>::from(status)))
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

    pub fn unreadable(self, why: &Unreadable) -> String {
        self.translate_variant("unreadable", why)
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
