//! Opens the two ports of a node that has a domain.

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};

use anyhow::{Context, Result};
use dibs_web::Site;
use tokio::net::TcpListener;

use crate::{
    config::https::HttpsConfig,
    http::{self, Listener, Service},
};

pub struct Ports {
    https: TcpListener,
    http: TcpListener,
}

impl Ports {
    /// Listens on both ports, unless there is no domain.
    pub async fn open(config: &HttpsConfig) -> Result<Option<Self>> {
        if config.domain.is_none() {
            return Ok(None);
        }
        let https = listen(config.https_listen, "DIBS_HTTPS_LISTEN").await?;
        Ok(Some(Self { https, http: listen(config.http_listen, "DIBS_HTTP_LISTEN").await? }))
    }

    /// Puts the site on the HTTPS port, and the redirect to it on the other.
    pub fn listeners(self, site: &Site, service: &Service) -> [Listener; 2] {
        [
            Listener { socket: self.https, service: service.clone(), is_tls: true },
            Listener {
                socket: self.http,
                service: http::redirect::router(site).into(),
                is_tls: false,
            },
        ]
    }
}

/// Listens on an address. `[::]` takes IPv4 too, and only that on a machine without IPv6.
async fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    let mut outcome = http::listen(&address.to_string()).await;
    let kind = outcome.as_ref().err().map(|error| error.kind());
    let advice = match kind {
        Some(ErrorKind::PermissionDenied) => {
            "give dibs the right to low ports, as its systemd unit does (CAP_NET_BIND_SERVICE)"
        }
        Some(ErrorKind::AddrInUse) => "stop the web server that has that port",
        Some(_) if address.ip() == Ipv6Addr::UNSPECIFIED => {
            outcome = http::listen(&format!("{}:{}", Ipv4Addr::UNSPECIFIED, address.port())).await;
            "free that port"
        }
        _ => "give this machine that address",
    };
    outcome.with_context(|| format!("could not listen on {address}; {advice}, or set {setting}"))
}
