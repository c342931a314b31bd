//! Tells the public internet from everything else.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, LazyLock},
};

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

pub const REFUSAL: &str = "the address is private or loopback";

/// The ranges that are not public: IANA's special-purpose ranges, multicast, and all of IPv6 that
/// is outside 2000::/3.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
                  192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 \
                  198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
                  ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
    ranges.split(' ').map(|range| range.parse().expect("each is a range")).collect()
});

/// Allows public addresses, and the private ranges that it holds, which the operator chose.
#[derive(Clone)]
pub struct Filter(pub Arc<[IpNet]>);

pub fn is_public(address: IpAddr) -> bool {
    !is_in(&NOT_PUBLIC, address)
}

fn is_in(ranges: &[IpNet], address: IpAddr) -> bool {
    ranges.iter().any(|range| range.contains(&address.to_canonical()))
}

impl Filter {
    fn allows(&self, address: IpAddr) -> bool {
        is_in(&self.0, address) || is_public(address)
    }

    /// Checks a URL's host without resolving it. This is needed because a literal address never
    /// reaches the resolver.
    pub fn allows_host(&self, url: &Url) -> bool {
        match url.host() {
            Some(Host::Ipv4(address)) => self.allows(address.into()),
            Some(Host::Ipv6(address)) => self.allows(address.into()),
            Some(Host::Domain(name)) => {
                name.trim_end_matches('.').rsplit('.').next() != Some("localhost")
                    || self.allows(Ipv4Addr::LOCALHOST.into())
            }
            None => false,
        }
    }

    /// Keeps the allowed ones among a name's addresses, and fails if there are none.
    fn keep(
        &self,
        found: impl Iterator<Item = SocketAddr>,
    ) -> Result<Vec<SocketAddr>, &'static str> {
        let kept: Vec<SocketAddr> = found.filter(|address| self.allows(address.ip())).collect();
        if kept.is_empty() { Err(REFUSAL) } else { Ok(kept) }
    }
}

/// Resolves a name to its allowed addresses. The client connects only to these, so a name cannot
/// change its answer between the check and the connection.
impl Resolve for Filter {
    fn resolve(&self, name: Name) -> Resolving {
        let filter = self.clone();
        Box::pin(async move {
            let kept = filter.keep(tokio::net::lookup_host((name.as_str(), 0)).await?)?;
            Ok(Box::new(kept.into_iter()) as Addrs)
        })
    }
}

/// These only ask the filter. Nothing is resolved, and nothing connects.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_hosts_pass_however_the_others_are_spelled() {
        let allows =
            |host: &str| Filter([].into()).allows_host(&format!("http://{host}/").parse().unwrap());
        let private = "127.0.0.1 127.1 2130706433 0x7f.0.0.1 0177.0.0.1 0.0.0.0 10.1.2.3 172.31.0.1 \
                       192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 localhost \
                       LOCALHOST. a.localhost [::1] [::] [::ffff:10.0.0.1] [fd00::1] [fe80::1] \
                       [64:ff9b::a00:1] [2002:a00:1::] site.example@127.0.0.1";
        assert_eq!(private.split(' ').filter(|host| allows(host)).collect::<Vec<_>>(), [""; 0]);
        for public in ["site.example", "172.32.0.1", "[2600::1]", "[::ffff:172.32.0.1]"] {
            assert!(allows(public), "{public}");
        }
    }

    #[test]
    fn a_name_keeps_only_its_public_and_allowed_addresses() {
        let keep = |found: &[&str]| {
            let found = found.iter().map(|address| SocketAddr::new(address.parse().unwrap(), 0));
            let kept = Filter(["10.1.0.0/16".parse().unwrap()].into()).keep(found)?;
            Ok(kept.iter().map(|address| address.ip().to_string()).collect::<Vec<_>>().join(" "))
        };
        assert_eq!(keep(&["10.2.0.1", "172.32.0.1", "10.1.0.1"]), Ok("172.32.0.1 10.1.0.1".into()));
        assert_eq!(keep(&["10.2.0.1", "::1"]), Err(REFUSAL));
    }

    #[tokio::test]
    async fn the_resolver_itself_refuses_what_it_finds() {
        let outcome = Filter([].into()).resolve("127.0.0.1".parse().unwrap()).await;
        assert_eq!(outcome.err().unwrap().to_string(), REFUSAL);
    }
}
