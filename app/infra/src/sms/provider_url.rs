//! Reads the parts that the URLs of Twilio and Aliyun share. No error quotes the URL.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

/// The option that replaces `https://` and the URL's host, for a proxy or a stand-in.
const ENDPOINT: &str = "endpoint";

pub struct ProviderUrl {
    pub user: String,
    pub password: String,
    /// The root of the provider's API.
    pub endpoint: Url,
    pub options: HashMap<String, String>,
}

impl ProviderUrl {
    /// Reads `scheme://user:password@host?name=value`, in which each name must be among `known`.
    pub fn read(url: &Url, known: &[&str]) -> Result<Self> {
        // A plus sign stays one, since phone numbers start with it.
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().trim().to_owned();
        let mut options = HashMap::new();
        for pair in url.query().unwrap_or_default().split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let is_known = name == ENDPOINT || known.contains(&name);
            ensure!(is_known, "its options can only be {} and {ENDPOINT}", known.join(", "));
            options.insert(name.to_owned(), decode(value));
        }
        options.retain(|_, value| !value.is_empty());

        let (user, password) = (decode(url.username()), decode(url.password().unwrap_or_default()));
        ensure!(!user.is_empty() && !password.is_empty(), "it has no `id:secret@` before its host");
        let host = url.host_str().context("it has no host")?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        let endpoint = options.remove(ENDPOINT).unwrap_or_else(|| format!("https://{host}{port}"));
        let is_root = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
        let endpoint = Url::parse(&endpoint).ok().filter(is_root);
        let endpoint = endpoint.context("its endpoint must be like https://host, with no path")?;
        Ok(Self { user, password, endpoint, options })
    }
}
