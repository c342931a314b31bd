//! Settings for HTTPS with a certificate that Dibs gets by itself.

use std::{fs, net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use dibs_engine::certificates::AcmeOptions;
use url::{Host, Url};

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";
const MAX_DOMAIN_BYTES: usize = 253;
const MAX_URL_BYTES: usize = 500;

#[derive(Args, Clone)]
#[command(next_help_heading = "HTTPS")]
pub struct HttpsConfig {
    /// The site's name, such as coupons.example.com. Dibs gets a certificate for it, and serves on ports 443 and 80
    #[arg(long, env = "DIBS_DOMAIN", global = true, value_parser = domain)]
    pub domain: Option<String>,

    /// With a domain, the address and port to serve HTTPS on
    #[arg(long, env = "DIBS_HTTPS_LISTEN", global = true, default_value = "[::]:443")]
    pub https_listen: SocketAddr,

    /// With a domain, the address and port that redirect to HTTPS and answer the certificate authority
    #[arg(long, env = "DIBS_HTTP_LISTEN", global = true, default_value = "[::]:80")]
    pub http_listen: SocketAddr,

    /// The ACME directory of the certificate authority, whose terms Dibs agrees to for you
    #[arg(long, env = "DIBS_ACME_URL", global = true, default_value = LETS_ENCRYPT)]
    #[arg(value_parser = directory)]
    acme_url: String,

    /// A PEM file with the root of that directory's own certificate [default: the system's roots]
    #[arg(long, env = "DIBS_ACME_CA", global = true)]
    acme_ca: Option<PathBuf>,
}

impl HttpsConfig {
    pub fn options(&self) -> Result<Option<AcmeOptions>> {
        let Some(domain) = self.domain.clone() else { return Ok(None) };
        let roots = self.acme_ca.as_ref().map(fs::read).transpose();
        let roots = roots.context("could not read the file that DIBS_ACME_CA names")?;
        Ok(Some(AcmeOptions { domain, authority: self.acme_url.clone(), roots }))
    }

    /// Returns the public URL: the one `given`, or else the domain's. With a domain, a given one
    /// may differ only in its port, since the certificate would fit no other.
    pub fn public_url(&self, given: Option<String>) -> Result<Option<String>> {
        let Some(domain) = &self.domain else { return Ok(given) };
        let own = format!("https://{domain}");
        let Some(given) = given else {
            let port = self.https_listen.port();
            return Ok(Some(if port == 443 { own } else { format!("{own}:{port}") }));
        };
        ensure!(
            given == own || given.starts_with(&format!("{own}:")),
            "DIBS_PUBLIC_URL is {given}, but DIBS_DOMAIN serves {own}; remove one of them"
        );
        Ok(Some(given))
    }
}

/// Parses a domain, also as it is pasted from a browser, into lower-case ASCII.
fn domain(text: &str) -> Result<String> {
    let text = text.trim();
    let name = text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches(['/', '.']);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match Host::parse(name) {
        Ok(Host::Domain(name))
            if name.len() <= MAX_DOMAIN_BYTES
                && name.contains('.')
                && name.split('.').all(is_label) =>
        {
            Ok(name)
        }
        _ => bail!("write one name like coupons.example.com, with no port, path or wildcard"),
    }
}

fn directory(text: &str) -> Result<String> {
    let url = Url::parse(text).ok();
    let url = url.filter(|url| url.scheme() == "https" && url.as_str().len() <= MAX_URL_BYTES);
    Ok(url.with_context(|| format!("write it like {LETS_ENCRYPT}"))?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_read_as_people_type_it_and_nothing_else_is() {
        for typed in ["shop.example", " Shop.Example. ", "https://shop.example/"] {
            assert_eq!(domain(typed).unwrap(), "shop.example");
        }
        assert_eq!(domain("bücher.example").unwrap(), "xn--bcher-kva.example");
        for typed in [
            "",
            "localhost",
            "192.0.2.1",
            "*.shop.example",
            "shop.example:8443",
            "shop.example/dibs",
            "shop.example,www.shop.example",
        ] {
            assert!(domain(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn the_public_url_follows_the_domain_and_may_differ_only_in_its_port() {
        let url = |port: u16, given: Option<&str>| {
            let config = HttpsConfig {
                domain: Some("shop.example".into()),
                https_listen: ([127, 0, 0, 1], port).into(),
                http_listen: ([127, 0, 0, 1], 80).into(),
                acme_url: String::new(),
                acme_ca: None,
            };
            config.public_url(given.map(str::to_owned)).ok().flatten()
        };
        assert_eq!(url(443, None).unwrap(), "https://shop.example");
        assert_eq!(url(8443, None).unwrap(), "https://shop.example:8443");
        assert_eq!(url(8443, Some("https://shop.example")).unwrap(), "https://shop.example");
        for other in ["http://shop.example", "https://shop.example.org"] {
            assert_eq!(url(443, Some(other)), None);
        }
    }
}
