//! Lays out a mail as HTML, from the same message as its text part.
//!
//! Mail programs load no style sheet, so unlike a page it is made of tables with inline styles.

use dibs_domain::{colour::Colour, palette::Palette, shop::Shop};
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

use crate::{Language, logo_path};

/// Stands on both sides of a value's name in the message, where that value gets markup of its own.
/// It is a control character, which no name or terms can hold, so no one's text becomes a button.
const MARK: char = '\u{1}';
/// The values that get markup of their own.
const MARKED: [&str; 5] = ["link", "results", "unsubscribe", "apply", "code"];
const FONT: &str = "-apple-system,'Segoe UI',Roboto,'PingFang SC','Microsoft YaHei',sans-serif";

/// A shop's look.
pub struct Brand<'a> {
    pub name: &'a str,
    pub colour: Option<Colour>,
    /// The path of its logo.
    pub logo: Option<String>,
}

impl<'a> Brand<'a> {
    pub fn of(shop: &'a Shop) -> Self {
        Self { name: &shop.name, colour: shop.colour, logo: logo_path(shop) }
    }
}

pub struct HtmlMail<'a> {
    pub language: Language,
    pub public_url: &'a str,
    /// The shop whose name, logo and colour it shows, or `None` for those of Dibs.
    pub shop: Option<&'a Brand<'a>>,
    /// It says the message `mail-KEY-body`, and its button `mail-KEY-action`.
    pub key: &'a str,
    pub subject: &'a str,
    pub values: &'a [(&'static str, String)],
}

impl HtmlMail<'_> {
    pub fn render(&self) -> String {
        let band = self.shop.and_then(|shop| shop.colour).unwrap_or(Colour::DIBS);
        let on_band = if band.is_light() { Colour::BLACK } else { Colour::WHITE };
        let name = text(self.shop.map_or("Dibs", |shop| shop.name));
        let logo = self.shop.and_then(|shop| shop.logo.as_deref()).map(|path| {
            format!(
                r#"<img src="{}{path}" alt="" height="44" style="max-width:160px;margin-right:12px;border-radius:8px;object-fit:contain;vertical-align:middle">"#,
                attribute(self.public_url)
            )
        });
        let (logo, body) = (logo.unwrap_or_default(), self.body(Palette::light(band)));
        let (tag, subject) = (self.language.tag(), text(self.subject));
        format!(
            r#"<!DOCTYPE html>
<html lang="{tag}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="only light"><title>{subject}</title></head>
<body style="margin:0;padding:16px;background:#f6f7f9">
<table role="presentation" align="center" width="100%" cellpadding="0" cellspacing="0" style="max-width:520px;table-layout:fixed;border:1px solid #e3e6ea;border-radius:12px;background:#ffffff;font-family:{FONT};overflow-wrap:break-word">
<tr><td style="padding:20px 24px;border-radius:11px 11px 0 0;background:{band};color:{on_band};font-size:20px;font-weight:700">{logo}{name}</td></tr>
<tr><td style="padding:24px 24px 8px;color:#171a1f;font-size:16px;line-height:1.5">
<h1 style="margin:0 0 16px;font-size:22px;line-height:1.25">{subject}</h1>
{body}</td></tr></table></body></html>
"#
        )
    }

    fn body(&self, palette: Palette) -> String {
        let marked = |name: &str| format!("{MARK}{name}{MARK}");
        let values = Vec::from_iter(self.values.iter().map(|(name, value)| {
            let value = if MARKED.contains(name) { marked(name) } else { value.replace(MARK, "") };
            (*name, value.into())
        }));
        let message = self.language.fill(&format!("mail-{}-body", self.key), &values);
        let paragraph = |paragraph: &str| {
            let is_small_print = paragraph.contains(&marked("unsubscribe"));
            let small = if is_small_print { ";color:#59616c;font-size:13px" } else { "" };
            let lines = text(paragraph.trim()).replace('\n', "<br>\n");
            format!("<p style=\"margin:0 0 16px{small}\">{lines}</p>\n")
        };
        let html = String::from_iter(message.split("\n\n").map(paragraph));
        let special = self.values.iter().filter(|(name, _)| MARKED.contains(name));
        special.fold(html, |html, (name, value)| {
            html.replace(&marked(name), &self.markup(name, value, palette))
        })
    }

    /// Renders a marked value. A draw's results get the button in a mail that has no other link.
    fn markup(&self, name: &str, value: &str, palette: Palette) -> String {
        let Palette { accent, soft, on_accent } = palette;
        let button = format!(
            "display:inline-block;margin:8px 0;padding:12px 24px;border-radius:8px;\
             background:{accent};color:{on_accent};font-weight:600;text-decoration:none"
        );
        let has_link = self.values.iter().any(|(name, _)| *name == "link");
        let (label, style) = match name {
            "code" => {
                let style = format!(
                    "padding:2px 6px;background:{soft};font-family:Menlo,Consolas,monospace"
                );
                return format!(r#"<strong style="{style}">{}</strong>"#, text(value));
            }
            "link" => (self.key, button),
            "results" if !has_link => (name, button),
            _ => (name, format!("color:{accent}")),
        };
        let label = self.language.say(&format!("mail-{label}-action"));
        format!(r#"<a href="{}" style="{style}">{}</a>"#, attribute(value), text(&label))
    }
}
