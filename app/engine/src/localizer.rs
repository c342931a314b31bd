//! The engine writes mail and workbooks, but knows no language and no address of a page.

use dibs_domain::{code::CouponCode, coupon::Channel, locale::Locale, order};
use dibs_lists::Fault;

use crate::{
    Digest,
    flows::{
        draws::{Mine, Prize},
        reminders::Opening,
        wallet::Described,
    },
};

pub enum Letter<'a> {
    Coupon { described: &'a Described, is_expiring: bool, unsubscribe_link: &'a str },
    Draw { prize: &'a Prize, mine: &'a Mine },
    Reminder(&'a Opening),
    VerifyEmail { username: &'a str, token: &'a str },
    ResetPassword { username: &'a str, token: &'a str },
    Alert { node: &'a str, digest: &'a Digest },
}

pub trait Localizer: Send + Sync {
    /// The subject and the body.
    fn letter(&self, language: Locale, letter: Letter) -> (String, String);
    fn coupon_link(&self, code: &CouponCode) -> String;
    fn unsubscribe_link(&self, token: &str) -> String;
    fn order_status(&self, language: Locale, status: order::Status) -> String;
    fn source(&self, language: Locale, source: Channel) -> String;
    /// For a workbook's column, such as `code`.
    fn heading(&self, language: Locale, name: &str) -> String;
    /// Why a list's row got no coupon.
    fn failure(&self, language: Locale, code: &str, fault: Option<Fault>) -> String;
}
