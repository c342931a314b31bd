//! Which network address a request comes from.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Walks `X-Forwarded-For` from the right for as long as the hop that reported it is trusted.
pub fn client(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
    let mut hops = lines.flat_map(|line| line.split(',')).rev().map_while(parse);
    let mut address = peer.to_canonical();
    while trusted.iter().any(|range| range.contains(&address))
        && let Some(hop) = hops.next()
    {
        address = hop.to_canonical();
    }
    match address {
        // One subscriber has a whole /64.
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

fn parse(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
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
            ("192.0.2.1", "2001:db8::1:2:3:4", "2001:db8::"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            assert_eq!(client(peer.parse().unwrap(), &headers, &trusted).to_string(), expected);
        }
    }
}
