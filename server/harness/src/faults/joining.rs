//! Checks what joining promises: the right account, every win in its wallet, and one limit for a
//! mailbox from the moment that a sign-in is acknowledged.

use std::{collections::BTreeSet, time::Duration};

use anyhow::{Context, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::{Instant, sleep};

use super::{
    Run,
    client::{Answer, Call},
    history::Operation,
    person::{Browser, Person},
};
use crate::node::text;

/// If a fault cuts a sign-in short after its commit, a job moves the guest's coupons 30 s later.
/// This leaves time for that job to be tried again, and for a cached wallet to expire.
const WALLET_TIMEOUT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(250);
const CONCURRENCY: usize = 32;

/// A win holds the times between which it was committed, and when its browser had signed in.
struct Win {
    first_sent: Instant,
    acknowledged: Instant,
    signed_in: Instant,
}

/// Returns a description of each broken promise. Every claim's outcome must be known by now.
pub async fn check(run: &Run<'_>) -> Result<Vec<String>> {
    let (people, deadline) = (run.people.borrow().clone(), Instant::now() + WALLET_TIMEOUT);
    let wallets = people.iter().flat_map(|person| {
        let [first, _, tagged] = &person.browsers;
        [first, tagged].map(|browser| check_wallet(run, person, browser, deadline))
    });
    let wallets: Vec<Option<String>> =
        stream::iter(wallets).buffer_unordered(CONCURRENCY).try_collect().await?;
    let mut violations = Vec::from_iter(wallets.into_iter().flatten());
    for person in &people {
        violations.extend(check_accounts(person));
        violations.extend(check_limit(person));
    }
    Ok(violations)
}

/// Checks that one address opened one account, which was one of its two guests, and that the tagged
/// address got an account of its own.
fn check_accounts(person: &Person) -> Option<String> {
    let [first, second, tagged] = &person.browsers;
    let is_right = first.account == second.account
        && first.has_joined() != second.has_joined()
        && !tagged.has_joined();
    let changes = person.browsers.each_ref().map(|browser| (&browser.guest, &browser.account));
    (!is_right).then(|| format!("the guests of {} became accounts so: {changes:?}", first.address))
}

/// Waits until the wallet of a browser's account holds exactly what the account and its guests won.
/// Describes the difference if there still is one at `deadline`.
async fn check_wallet(
    run: &Run<'_>,
    person: &Person,
    browser: &Browser,
    deadline: Instant,
) -> Result<Option<String>> {
    let own = person.browsers.iter().filter(|other| other.account == browser.account);
    let won = own.flat_map(|own| &own.claims).filter_map(|claim| claim.success());
    let won: BTreeSet<String> = won.map(|coupon| text(&coupon["id"])).collect::<Result<_>>()?;
    let (call, mut rng) = (Call::get("/api/v1/wallet?limit=200", &browser.cookie), run.rng());
    loop {
        let wallet = run.expect_success(call.clone(), None, &mut rng).await?;
        let coupons = wallet["items"].as_array().context("a wallet has no list")?;
        let held: BTreeSet<String> =
            coupons.iter().map(|coupon| text(&coupon["id"])).collect::<Result<_>>()?;
        if held == won {
            return Ok(None);
        }
        if Instant::now() > deadline {
            return Ok(Some(format!("{} won {won:?}, but holds {held:?}", browser.address)));
        }
        sleep(POLL).await;
    }
}

/// Checks that the mailbox won nothing past its limit once its browsers had signed in, and that it
/// was refused only when it may have been at that limit. The drop never sells out.
fn check_limit(person: &Person) -> Vec<String> {
    let (mut wins, mut refusals) = (Vec::new(), Vec::new());
    for browser in &person.browsers {
        for claim in &browser.claims {
            wins.extend(win_of(claim, browser));
            for attempt in claim.attempts.borrow().iter() {
                if let Answer::Refused(code) = &attempt.answer {
                    refusals.push((code.clone(), attempt.ended));
                }
            }
        }
    }
    let (address, limit) = (&person.browsers[0].address, person.per_person as usize);
    let mut violations = Vec::new();
    if is_past_limit(&wins, limit) {
        violations.push(format!("{address} won past its limit of {limit} after signing in"));
    }
    for (code, at) in refusals {
        let most = wins.iter().filter(|win| win.first_sent <= at).count();
        if code == "sold_out" || (code == "limit_reached" && most < limit) {
            violations.push(format!("{address}: {code}, with at most {most} of {limit} won"));
        }
    }
    violations
}

fn win_of(claim: &Operation, browser: &Browser) -> Option<Win> {
    let attempts = claim.attempts.borrow();
    let successes = attempts.iter().filter(|attempt| attempt.answer.body().is_some());
    let acknowledged = successes.map(|attempt| attempt.ended).min()?;
    let first_sent = attempts.iter().map(|attempt| attempt.sent).min()?;
    Some(Win { first_sent, acknowledged, signed_in: browser.signed_in_at })
}

/// Returns true if some win must have been decided with the limit already reached.
///
/// Joining takes nothing away, so a mailbox may end up past its limit. But take the moment at which
/// a signed-in browser first sent a winning claim, and the browsers that had signed in by then.
/// Whichever of their claims from then on won last had to count the others, and their wins that were
/// acknowledged before. A claim that was in flight at that moment proves nothing.
fn is_past_limit(wins: &[Win], limit: usize) -> bool {
    let after_sign_in = wins.iter().filter(|win| win.signed_in <= win.first_sent);
    after_sign_in.map(|win| win.first_sent).any(|moment| {
        let linked = wins.iter().filter(|win| win.signed_in <= moment);
        linked.filter(|win| win.acknowledged < moment || win.first_sent >= moment).count() > limit
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_win_that_had_to_count_the_others_is_past_the_limit() {
        let start = Instant::now();
        let win = |seconds: [u64; 3]| {
            let [first_sent, acknowledged, signed_in] =
                seconds.map(|second| start + Duration::from_secs(second));
            Win { first_sent, acknowledged, signed_in }
        };
        // Each win is when it was first sent, when it was acknowledged, and when its browser signed in.
        for (case, wins, is_wrong) in [
            ("both won as guests", [[1, 2, 5], [3, 4, 6]], false),
            ("a guest won after the other had signed in", [[1, 2, 3], [4, 5, 6]], false),
            ("the earlier winner had not joined yet", [[1, 2, 9], [4, 5, 3]], false),
            ("the guest's claim was still in flight", [[1, 9, 2], [4, 5, 3]], false),
            ("the guest's win had joined", [[1, 2, 3], [5, 6, 4]], true),
            ("both had signed in, and raced", [[3, 6, 1], [4, 5, 2]], true),
        ] {
            let wins = wins.map(win);
            assert_eq!(is_past_limit(&wins, 1), is_wrong, "{case}");
            assert!(!is_past_limit(&wins, 2), "{case}");
        }
    }
}
