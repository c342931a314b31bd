//! What an offer's page says to a winner whose order is shipped.

use dibs_domain::sale::Sale;
use dibs_islands::grab::Words;
use dibs_web::Language;

/// Sends the winner on to their order if the sale ships, in place of a QR code for the till.
pub fn reword(language: Language, sale: &Sale, words: Words) -> Words {
    match sale.delivery.is_shipping() {
        true => Words { qr: None, next_step: language.say("shipping-next-step"), ..words },
        false => words,
    }
}
