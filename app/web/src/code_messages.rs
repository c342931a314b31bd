//! Writes the mail and the text that carry a sign-in code.

use axum::http::Uri;
use dibs_engine::{
    identity::login_codes::{CodeMail, CodeMessage, CodeSender},
    notify::mail::MailText,
};

use crate::{Language, Texts, mail_html::Brand, site::logo_path_of};

/// A run of this many digits could be taken for the code, by a person or by a phone.
const CODE_DIGITS: usize = 6;
/// A text is paid for by its length, so it has no more of a shop's name than this.
const MAX_TEXT_NAME_CHARS: usize = 30;

impl CodeMail for Texts {
    fn code_mail(&self, message: &CodeMessage) -> MailText {
        let brand = message.shop.map(|shop| Brand {
            name: &shop.name,
            colour: shop.colour(),
            logo: shop.logo.map(|logo| logo_path_of(shop.id, logo)),
        });
        let values = vec![
            ("name", sender_name(message.shop)),
            ("code", message.digits.to_owned()),
            ("time", minutes(message)),
            // Any site can have a code sent in a shop's name, so the mail says what it really opens.
            ("site", host(&self.public_url).unwrap_or_default()),
        ];
        self.write_as(message.language, brand, "login-code", values)
    }

    /// The code stands once, in the last line, from which a phone fills it in on this site alone. A
    /// host that has six digits in a row is left out of that line.
    fn code_text(&self, message: &CodeMessage) -> String {
        let name = String::from_iter(sender_name(message.shop).chars().take(MAX_TEXT_NAME_CHARS));
        let values = [("name", name.into()), ("time", minutes(message).into())];
        let words = Language(message.language).fill("text-login-code", &values);
        let host = host(&self.public_url).filter(|host| without_long_numbers(host) == *host);
        let origin = host.map(|host| format!("@{host} ")).unwrap_or_default();
        format!("{words}\n\n{origin}#{}", message.digits)
    }
}

fn host(public_url: &str) -> Option<String> {
    public_url.parse::<Uri>().ok()?.host().map(str::to_owned)
}

fn sender_name(shop: Option<&CodeSender>) -> String {
    without_long_numbers(shop.map_or("Dibs", |shop| shop.name.as_str()))
}

fn minutes(message: &CodeMessage) -> String {
    Language(message.language).fill("login-code-minutes", &[("count", message.minutes.into())])
}

/// Puts a space before each digit that would be the sixth in a row.
fn without_long_numbers(text: &str) -> String {
    let (mut spaced, mut run) = (String::new(), 0);
    for c in text.chars() {
        run = if c.is_numeric() { run + 1 } else { 0 };
        if run == CODE_DIGITS {
            spaced.push(' ');
            run = 1;
        }
        spaced.push(c);
    }
    spaced
}
