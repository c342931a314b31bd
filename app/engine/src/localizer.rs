//! The words and links in workbooks and webhooks. The engine knows no language and no page's
//! address.

use dibs_domain::{
    code::CouponCode,
    coupon::{self, Channel},
    locale::Locale,
    order, redemption,
    shop::Shop,
    spec::Value,
};
use dibs_lists::Fault;

/// Supplies translations and links to the engine. The web layer implements it.
pub trait Localizer: Send + Sync {
    /// Returns the address of the page that shows a coupon.
    fn coupon_link(&self, code: &CouponCode) -> String;

    fn coupon_status(&self, language: Locale, status: coupon::Status) -> String;
    /// States a coupon's worth as its face does.
    fn deal(&self, language: Locale, value: &Value, shop: &Shop) -> String;
    fn order_status(&self, language: Locale, status: order::Status) -> String;
    fn redemption_status(&self, language: Locale, status: redemption::Status) -> String;
    /// Translates an account's name, if it stands for a guest or a deleted account.
    fn person(&self, language: Locale, name: &str) -> String;
    /// Names the way in which a coupon was issued.
    fn source(&self, language: Locale, source: Channel) -> String;
    /// Returns the heading of a workbook's column, given a name such as `code`.
    fn heading(&self, language: Locale, name: &str) -> String;
    /// Explains why a list's row got no coupon.
    fn failure(&self, language: Locale, code: &str, fault: Option<Fault>) -> String;
}
