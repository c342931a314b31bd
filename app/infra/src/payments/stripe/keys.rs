//! Stripe's secret keys, and what their prefixes say.

use std::time::Duration;

use dibs_domain::refusal::Reason;

const PREFIXES: [&str; 4] = ["sk_live_", "sk_test_", "rk_live_", "rk_test_"];
const MAX_CHARS: usize = 255;

/// Reads a pasted secret or restricted key, without any spaces, line breaks or quotes around it.
pub fn check_key(pasted: &str) -> Result<String, Reason> {
    let key = pasted.replace(|c: char| !c.is_ascii_graphic() || "\"'`".contains(c), "");
    let rest = PREFIXES.iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or_default();
    let is_plain = rest.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if pasted.trim().is_empty() {
        Err(Reason::Required)
    } else if rest.is_empty() || !is_plain || key.len() > MAX_CHARS {
        Err(Reason::NotStripeSecretKey)
    } else {
        Ok(key)
    }
}

/// True if the key is for test mode, in which no money moves.
pub fn is_test_key(key: &str) -> bool {
    key.split('_').nth(1) == Some("test")
}

/// Returns the least time between one node's calls. Stripe allows an account 25 a second in test
/// mode and 100 in live mode, of which the shop's other systems may need some.
pub fn gap_between_calls(key: &str) -> Duration {
    Duration::from_millis(if is_test_key(key) { 45 } else { 20 })
}
