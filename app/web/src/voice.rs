//! The words of mail, workbooks and lists.

use dibs_domain::{code::CouponCode, locale::Locale, order};
use dibs_engine::{
    Digest, Letter, Trouble, Voice,
    flows::{
        distributions::{Distribution, State},
        wallet::Described,
    },
};
use dibs_lists::{Fault, Unreadable};
use jiff::Timestamp;

use crate::{Language, Site};

impl Voice for Site {
    fn letter(&self, locale: Locale, letter: Letter) -> (String, String) {
        let (language, url) = (Language(locale), &self.settings.public_url);
        let (key, values) = match letter {
            Letter::Coupon { described: Described { coupon, spec, shop }, unsubscribe_link } => {
                let mut lines = language.conditions(&spec.value, shop);
                lines.extend(
                    spec.validity.from.map(|_| language.valid_from(coupon.valid_from, shop)),
                );
                lines.extend([
                    language.valid_until(coupon.expires_at, shop),
                    spec.value.terms.clone(),
                ]);
                let values = vec![
                    ("shop", shop.name.as_str().into()),
                    ("name", spec.name.as_str().into()),
                    ("worth", language.worth(spec.value.discount, shop).into()),
                    ("conditions", lines.join("\n").trim_end().to_owned().into()),
                    ("code", coupon.code.spaced().into()),
                    ("link", Site::coupon_link(self, &coupon.code).into()),
                    ("unsubscribe", unsubscribe_link.into()),
                ];
                ("coupon", values)
            }
            Letter::VerifyEmail { username, token } => (
                "verify",
                vec![
                    ("username", username.into()),
                    ("link", format!("{url}/verify/{token}").into()),
                ],
            ),
            Letter::ResetPassword { username, token } => (
                "reset",
                vec![
                    ("username", username.into()),
                    ("link", format!("{url}/reset/{token}").into()),
                ],
            ),
            Letter::Alert { node, digest: Digest { count, troubles } } => {
                let first = troubles.first().map_or("", |trouble| &trouble.message);
                let values = vec![
                    ("node", node.into()),
                    ("count", (*count).into()),
                    (
                        "first",
                        String::from_iter(first.chars().take(80).filter(|c| !c.is_control()))
                            .into(),
                    ),
                    ("troubles", Vec::from_iter(troubles.iter().map(trouble)).join("\n\n").into()),
                    ("link", format!("{url}/operator").into()),
                ];
                ("alert", values)
            }
        };
        let part = |part| language.fill(&format!("mail-{key}-{part}"), &values);
        (part("subject"), part("body"))
    }

    fn coupon_link(&self, code: &CouponCode) -> String {
        Site::coupon_link(self, code)
    }

    fn unsubscribe_link(&self, token: &str) -> String {
        format!("{}/unsubscribe/{token}", self.settings.public_url)
    }

    fn order_status(&self, locale: Locale, status: order::Status) -> String {
        Language(locale).say(&format!("order-{}", <&str>::from(status)))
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

/// As the log has it, to be searched for there.
fn trouble(Trouble { message, request, count, last_at }: &Trouble) -> String {
    let request = request.as_ref().map(|id| format!(" request={id}")).unwrap_or_default();
    format!("{count} × {message}\n{last_at:.0}{request}")
}

impl Language {
    pub fn fault(self, fault: Fault) -> String {
        self.particular("fault", &fault)
    }

    pub fn unreadable(self, why: &Unreadable) -> String {
        self.particular("unreadable", why)
    }

    /// Where a distribution stands, in a sentence.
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
