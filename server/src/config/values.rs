//! Parsers for settings that are more than a number or a word.

use anyhow::{Context, Result, ensure};
use dibs_domain::account::Email;
use ipnet::IpNet;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use url::Url;

#[derive(Clone, Default)]
pub struct Ranges(pub Vec<IpNet>);

pub fn ranges(text: &str) -> Result<Ranges> {
    let range = |text: &str| {
        let range = text.parse().or_else(|_| text.parse::<std::net::IpAddr>().map(IpNet::from));
        range.with_context(|| format!("{text} is not an address or a range such as 192.0.2.0/24"))
    };
    text.split([',', ' '])
        .filter(|text| !text.is_empty())
        .map(range)
        .collect::<Result<_>>()
        .map(Ranges)
}

pub fn email(text: &str) -> Result<Email> {
    Email::parse(text).ok().context("write one address, like you@example.com")
}

/// Parses a MySQL URL. On a Unix socket TLS would only cost time, so it is used there only if the
/// URL requires it.
pub fn mysql(url: &str) -> Result<MySqlConnectOptions> {
    let options: MySqlConnectOptions = url.parse()?;
    let is_plain =
        options.get_socket().is_some() && matches!(options.get_ssl_mode(), MySqlSslMode::Preferred);
    Ok(if is_plain { options.ssl_mode(MySqlSslMode::Disabled) } else { options })
}

pub fn origin(text: &str) -> Result<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.context("write it like https://coupons.example.com")?;
    ensure!(url.path() == "/", "Dibs must be at the root of its host, with no path");
    Ok(url.origin().ascii_serialization())
}

pub fn stripe_url(text: &str) -> Result<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    Ok(url.context("write it like http://127.0.0.1:12111")?.into())
}
