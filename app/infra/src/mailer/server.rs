//! Reads an SMTP URL, and opens connections to its server.

use anyhow::{Context, bail};
use lettre::transport::smtp::{
    SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT,
    authentication::{Credentials, DEFAULT_MECHANISMS},
    client::{AsyncSmtpConnection, Certificate, Tls, TlsParameters},
    extension::ClientId,
};
use percent_encoding::percent_decode_str;
use url::Url;

pub struct Server {
    host: String,
    port: u16,
    tls: Tls,
    /// True if TLS is only a bonus, so that mail goes without it when it cannot be started.
    is_tls_optional: bool,
    credentials: Option<Credentials>,
    /// The name by which this node introduces itself. The URL's path gives it.
    hello: ClientId,
}

impl Server {
    pub fn parse(url: &str) -> anyhow::Result<Self> {
        let url = Url::parse(url)?;
        let host = url.host_str().context("it has no host")?.trim_matches(['[', ']']).to_owned();
        let option = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
        let decode = |text| percent_decode_str(text).decode_utf8().map(String::from);
        let credentials = match url.password() {
            Some(password) => Some(Credentials::new(decode(url.username())?, decode(password)?)),
            None => None,
        };

        let mut checks = TlsParameters::builder(host.clone());
        let authority = option("ssl-ca");
        if let Some(path) = authority.as_deref() {
            let pem = std::fs::read(path).with_context(|| format!("could not read {path}"))?;
            checks = checks.add_root_certificate(Certificate::from_pem(&pem)?);
        }
        let is_tls_optional = url.scheme() == "smtp"
            && option("tls").is_none()
            && credentials.is_none()
            && authority.is_none();
        let (port, tls) = match (url.scheme(), option("tls").as_deref()) {
            ("smtps", _) => (SUBMISSIONS_PORT, Tls::Wrapper(checks.build()?)),
            ("smtp", Some("required")) => (SUBMISSION_PORT, Tls::Required(checks.build()?)),
            ("smtp", Some("opportunistic")) => {
                (SUBMISSION_PORT, Tls::Opportunistic(checks.build()?))
            }
            ("smtp", Some("none")) => (SMTP_PORT, Tls::None),
            // A relay that takes no password often has a self-signed certificate. Encrypting
            // without checking it is what mail servers do among themselves.
            ("smtp", None) => {
                let checks = checks.dangerous_accept_invalid_certs(is_tls_optional);
                (SMTP_PORT, Tls::Opportunistic(checks.build()?))
            }
            ("smtp", Some(_)) => bail!("`tls` must be required, opportunistic or none"),
            _ => bail!("it must begin with smtp:// or smtps://"),
        };
        let hello = match url.path().trim_matches('/') {
            "" => ClientId::default(),
            name => ClientId::Domain(name.to_owned()),
        };
        Ok(Self {
            host,
            port: url.port().unwrap_or(port),
            tls,
            is_tls_optional,
            credentials,
            hello,
        })
    }

    /// Connects, starts TLS and signs in.
    pub async fn connect(&self) -> Result<AsyncSmtpConnection, lettre::transport::smtp::Error> {
        let wrapper =
            if let Tls::Wrapper(checks) = &self.tls { Some(checks.clone()) } else { None };
        let address = (self.host.as_str(), self.port);
        let mut connection =
            AsyncSmtpConnection::connect_tokio1(address, None, &self.hello, wrapper, None).await?;
        let upgrade = match &self.tls {
            Tls::Required(checks) => Some(checks),
            Tls::Opportunistic(checks) if connection.can_starttls() => Some(checks),
            _ => None,
        };
        if let Some(checks) = upgrade
            && let Err(error) = connection.starttls(checks.clone(), &self.hello).await
        {
            if !self.is_tls_optional {
                return Err(error);
            }
            connection =
                AsyncSmtpConnection::connect_tokio1(address, None, &self.hello, None, None).await?;
        }
        if let Some(credentials) = &self.credentials {
            connection.auth(DEFAULT_MECHANISMS, credentials).await?;
        }
        Ok(connection)
    }
}
