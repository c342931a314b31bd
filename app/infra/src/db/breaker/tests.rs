use futures_util::FutureExt;

use super::*;

fn lone(name: &str) -> Server {
    Server { name: name.into(), is_in_group: false }
}

fn member(name: &str) -> Server {
    Server { name: name.into(), is_in_group: true }
}

/// Gives the times of health checks that take no time and are `apart` from each other.
fn checks(mut at: Instant, apart: Duration) -> impl FnMut() -> Range<Instant> {
    move || {
        at += apart;
        at..at
    }
}

#[tokio::test]
async fn work_ends_with_an_outage_or_a_new_primary_and_does_not_come_back() {
    let (breaker, mut check) = (CircuitBreaker::default(), checks(Instant::now(), LEASE));
    let may_run = |since| breaker.while_up(since, async {}).now_or_never().flatten().is_some();
    let first = breaker.up_since().unwrap();
    for _ in 0..2 {
        assert!(!breaker.confirm(lone("a"), check()) && may_run(first));
    }
    assert!(breaker.confirm(lone("b"), check()) && !may_run(first));
    let second = breaker.up_since().unwrap();
    assert!(breaker.set(false) && breaker.confirm(lone("b"), check()) && !may_run(second));
    let third = breaker.up_since().unwrap();
    assert!(may_run(third));
    assert!(!breaker.confirm(member("c"), check()) && !may_run(third));
    assert!(breaker.confirm(member("c"), check()) && !may_run(third));
    assert!(may_run(breaker.up_since().unwrap()));
}

#[test]
fn a_groups_primary_is_used_only_once_every_lease_on_an_earlier_one_has_run_out() {
    let (breaker, mut check) = (CircuitBreaker::default(), checks(Instant::now(), LEASE / 2));
    // The first primary is waited for too, and so is one that returns.
    for (name, is_up_after_each_check) in [
        ("a", [false, false, true, true].as_slice()),
        ("b", &[false, false]),
        ("c", &[false, false, true]),
        ("b", &[false]),
        ("c", &[false, false, true]),
    ] {
        for &is_up in is_up_after_each_check {
            breaker.confirm(member(name), check());
            assert_eq!((breaker.is_up(), breaker.primary()), (is_up, Some(member(name))));
        }
    }
}

#[test]
fn the_wait_lasts_from_the_end_of_one_check_to_the_start_of_another() {
    let (breaker, now) = (CircuitBreaker::default(), Instant::now());
    breaker.confirm(member("a"), now..now + LEASE);
    breaker.confirm(member("a"), now + LEASE..now + LEASE * 2);
    assert!(!breaker.is_up());
    breaker.confirm(member("a"), now + LEASE * 2..now + LEASE * 2);
    assert!(breaker.is_up());
}

#[tokio::test]
async fn a_group_whose_primary_was_checked_long_ago_waits_for_the_next_check() {
    let breaker = CircuitBreaker::default();
    let mut check_long_ago = checks(Instant::now() - LEASE * 5, LEASE);
    breaker.confirm(lone("a"), check_long_ago());
    assert!(breaker.wait_for_lease().now_or_never().is_some());
    breaker.confirm(member("a"), check_long_ago());
    breaker.confirm(member("a"), check_long_ago());
    let mut waiting = Box::pin(breaker.wait_for_lease());
    assert!(breaker.is_up() && (&mut waiting).now_or_never().is_none());
    breaker.confirm(member("a"), Instant::now()..Instant::now());
    assert!(waiting.now_or_never().is_some());
}
