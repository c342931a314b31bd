//! Finds the client's IP address, also behind trusted proxies.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::atomic::{AtomicI64, Ordering},
};

use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;

const PROXY_HEADERS: [&str; 3] = ["x-forwarded-for", "forwarded", "x-real-ip"];
const WARN_EVERY_SECONDS: i64 = 600;

/// Returns the client's address. It follows `X-Forwarded-For` from the right, for as long as the
/// hop that reported each entry is trusted.
pub fn client(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().map(HeaderValue::as_bytes);
    // A proxy appends to whatever the client sent, which need not be text.
    let mut hops = lines.flat_map(|line| line.split(|byte| *byte == b',')).rev().map_while(parse);
    if PROXY_HEADERS.iter().any(|name| headers.contains_key(*name)) && !is_trusted(peer, trusted) {
        warn_of_proxy(peer.to_canonical());
    }
    let mut address = peer;
    while is_trusted(address, trusted)
        && let Some(hop) = hops.next()
    {
        address = hop;
    }
    subscriber(address)
}

pub fn is_trusted(address: IpAddr, trusted: &[IpNet]) -> bool {
    trusted.iter().any(|range| range.contains(&address.to_canonical()))
}

/// Returns the address that rate limits count by. IPv6 is cut to its /64 prefix, since one
/// subscriber has a whole /64.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

fn warn_of_proxy(peer: IpAddr) {
    static WARNED_IN: AtomicI64 = AtomicI64::new(0);
    let period = jiff::Timestamp::now().as_second() / WARN_EVERY_SECONDS;
    if WARNED_IN.fetch_max(period, Ordering::Relaxed) < period {
        tracing::warn!(
            "{peer} sends forwarded headers, which are ignored. If it is your proxy, add it to \
             DIBS_TRUSTED_PROXIES, or all who come through it share one address's limits"
        );
    }
}

fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forwarded_addresses_count_only_behind_trusted_proxies() {
        let trusted = ["192.0.2.0/24".parse().unwrap()];
        for (peer, forwarded, expected) in [
            ("203.0.113.9", "198.51.100.1", "203.0.113.9"),
            ("192.0.2.1", "198.51.100.7, 198.51.100.1", "198.51.100.1"),
            ("::ffff:192.0.2.1", "198.51.100.1:443, 192.0.2.2", "198.51.100.1"),
            ("192.0.2.1", "nonsense", "192.0.2.1"),
            ("192.0.2.1", "北京, 198.51.100.1", "198.51.100.1"),
            ("192.0.2.1", "2001:db8::1:2:3:4", "2001:db8::"),
        ] {
            let mut headers = HeaderMap::new();
            let line = HeaderValue::from_bytes(forwarded.as_bytes()).unwrap();
            headers.insert("x-forwarded-for", line);
            assert_eq!(client(peer.parse().unwrap(), &headers, &trusted).to_string(), expected);
        }
    }
}
