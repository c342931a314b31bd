//! Tells which email addresses are delivered to one mailbox.
//!
//! A mailbox's names are only for counting limits. Some providers give a tagged or dotted address to somebody
//! else, so they must never decide who gets mail, signs in or owns a coupon.

use url::quirks::{domain_to_ascii, domain_to_unicode};

/// Returns the names of a lower-case address's mailbox, without a `+tag` or Gmail's dots. There are
/// two if its domain is international. Addresses that share a name are one mailbox. MySQL stores
/// hashes of these, so a change needs a migration.
pub fn names(address: &str) -> Vec<String> {
    let Some((local, domain)) = address.rsplit_once('@') else { return Vec::new() };
    let untagged = local.split('+').next().unwrap_or(local);
    if matches!(domain, "gmail.com" | "googlemail.com") {
        return vec![format!("{}@gmail.com", untagged.replace('.', ""))];
    }
    let mut domains = vec![domain.to_owned(), domain_to_ascii(domain), domain_to_unicode(domain)];
    domains.retain(|domain| !domain.is_empty());
    domains.sort();
    domains.dedup();
    domains.iter().map(|domain| format!("{untagged}@{domain}")).collect()
}

/// Respells an address at an international domain in Punycode. Returns `None` if its domain is
/// ASCII already, or is not valid.
pub fn in_punycode(address: &str) -> Option<String> {
    let (local, domain) = address.rsplit_once('@').filter(|(_, domain)| !domain.is_ascii())?;
    let domain = domain_to_ascii(domain);
    (!domain.is_empty()).then(|| format!("{local}@{domain}"))
}
