//! What an offer's page says to a winner whose next step is not at a till.

use dibs_domain::sale::Sale;
use dibs_islands::grab::Words;
use dibs_web::Language;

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
