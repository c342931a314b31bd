//! Turns a mail into an internet message.

use anyhow::Context;
use dibs_domain::mailbox;
use lettre::{
    Address, Message,
    message::{
        Mailbox, MultiPart,
        header::{HeaderName, HeaderValue},
    },
};

pub struct Mail {
    /// This stays the same each time that one mail is tried, so that a receiver can discard a
    /// second copy.
    pub id: String,
    pub to: String,
    /// Replaces the sender's display name. The address stays the installation's.
    pub from_name: Option<String>,
    pub subject: String,
    pub body: String,
    /// Says the same as `body`, for mail programs that show HTML.
    pub html: String,
    pub unsubscribe_link: Option<String>,
}

/// Parses the installation's sender, such as `Name <name@example.com>`.
pub fn sender(text: &str) -> anyhow::Result<Mailbox> {
    let Mailbox { name, email } = text.parse()?;
    Ok(Mailbox::new(name, with_ascii_domain(email.as_ref())?))
}

pub fn compose(from: &Mailbox, mail: Mail) -> anyhow::Result<Message> {
    let mut message = Message::builder()
        .message_id(Some(format!("<{}@{}>", mail.id, from.email.domain())))
        .from(Mailbox::new(mail.from_name.or(from.name.clone()), from.email.clone()))
        .to(Mailbox::new(None, with_ascii_domain(&mail.to)?))
        .subject(mail.subject);
    if let Some(link) = mail.unsubscribe_link {
        let header = |name, value| HeaderValue::new(HeaderName::new_from_ascii_str(name), value);
        message = message
            .raw_header(header("List-Unsubscribe", format!("<{link}>")))
            .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".into()));
    }
    Ok(message.multipart(MultiPart::alternative_plain_html(mail.body, mail.html))?)
}

/// Writes an international domain in Punycode, which every server accepts.
fn with_ascii_domain(address: &str) -> anyhow::Result<Address> {
    let respelled = mailbox::in_punycode(address);
    let address = respelled.as_deref().unwrap_or(address);
    let (user, domain) = address.rsplit_once('@').context("the address has no domain")?;
    Ok(Address::new(user, domain)?)
}
