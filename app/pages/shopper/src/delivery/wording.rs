//! What pages say to a winner about their next step, which may not be at a till.

use dibs_domain::sale::Sale;
use dibs_engine::goods::orders::OrderDetails;
use dibs_islands::grab::Words;
use dibs_web::{Language, RequestContext};

/// Sends the winner on to their order, in place of a QR code for the till, if the sale ships or
/// they have yet to pay and can do so by card.
pub fn reword(language: Language, sale: &Sale, can_pay_by_card: bool, words: Words) -> Words {
    if sale.delivery.is_shipping() {
        Words { qr: None, next_step: language.say("shipping-next-step"), ..words }
    } else if can_pay_by_card {
        let (show, next_step) = (language.say("pay-now"), language.say("paying-next-step"));
        Words { qr: None, show, next_step, ..words }
    } else {
        words
    }
}

/// Says by when an unpaid order must be paid, or be given an address if it is free.
pub fn deadline(cx: &RequestContext, placed: &OrderDetails) -> String {
    let (language, OrderDetails { order, shop, .. }) = (cx.language, placed);
    let key = if placed.awaits_only_address() { "giveaway-address-by" } else { "shopper-pay-by" };
    language.zoned(key, language.time(order.pay_by(placed.sale(), cx.engine().now()), shop), shop)
}
