//! Turns a drafted mail or text into what a test shop's staff may read of it. That never includes
//! the address or number of an account, only the holder by which the shop knows the recipient.

use dibs_domain::{holder::Holder, id::ShopId};
use dibs_infra::{mailer::Mail, sms::Sms, sql::Sql};

use super::store::{self, Channel, Content};

/// Takes the place of a token that staff may not have.
const WITHHELD: &str = "withheld";

/// Returns the statements that keep a mail. Its unsubscribe link works only if the shop gave the
/// address, since the link's page shows that.
pub fn keep_mail(shop: ShopId, to: &Holder, mail: Mail) -> [Sql; 3] {
    let Mail { subject, mut body, mut html, unsubscribe_link, .. } = mail;
    if !matches!(to, Holder::Email(_))
        && let Some(token) = unsubscribe_link.as_deref().and_then(|link| link.rsplit('/').next())
    {
        (body, html) = (body.replace(token, WITHHELD), html.replace(token, WITHHELD));
    }
    let (subject, html) = (Some(subject), Some(html));
    store::add(shop, to, Content { channel: Channel::Email, subject, body, html })
}

/// Returns the statements that keep a text. Only a text to a number that the shop gave has an
/// unsubscribe link.
pub fn keep_text(shop: ShopId, to: &Holder, sms: Sms) -> [Sql; 3] {
    let content = Content { channel: Channel::Text, subject: None, body: sms.body, html: None };
    store::add(shop, to, content)
}
