//! What the answers show by themselves, without a look at MySQL.

use super::{
    client::Answer,
    history::{Attempt, History, Intent, Kind},
};

/// An unused ticket lapses after ten minutes, by a clock that is not this one.
const TICKET_SECONDS: u64 = 590;

pub fn check(history: &History) -> Vec<String> {
    let named = |intent: &Intent| {
        let wrong = judge(&intent.kind, &intent.attempts.borrow())?;
        Some(format!("{} {}: {wrong}", intent.call.method, intent.call.path))
    };
    history.all().iter().filter_map(|intent| named(intent)).collect()
}

fn judge(kind: &Kind, attempts: &[Attempt]) -> Option<String> {
    let successes = || attempts.iter().filter_map(|it| Some((it, it.answer.body()?)));
    for attempt in attempts {
        let is_fine = match (kind, &attempt.answer) {
            (Kind::Page, Answer::Busy) | (Kind::Ended, Answer::Success(..)) => false,
            (Kind::Page | Kind::Wallet { .. }, Answer::Success(_, was_right)) => was_right == true,
            (_, Answer::Refused(code)) if successes().any(|(won, _)| won.ended <= attempt.sent) => {
                return Some(format!("it was refused with {code} after it had succeeded"));
            }
            (Kind::Grab { .. }, Answer::Refused(code)) if code == "bad_ticket" => {
                (attempt.ended - attempts[0].sent).as_secs() > TICKET_SECONDS
            }
            (_, Answer::Refused(code)) => refusals(kind).contains(&code.as_str()),
            _ => true,
        };
        if !is_fine {
            return Some(format!(
                "{kind:?} at node {} answered {:?}",
                attempt.node, attempt.answer
            ));
        }
    }
    let firsts = attempts.iter().filter(|it| matches!(it.answer, Answer::Success(201, _))).count();
    let differs = successes().zip(successes().skip(1)).any(|((_, a), (_, b))| a["id"] != b["id"]);
    (firsts > 1 || differs).then(|| "it succeeded twice".to_owned())
}

/// So `unauthenticated`, `not_found` and `internal` are wrong wherever they are not named.
fn refusals(kind: &Kind) -> &'static [&'static str] {
    match kind {
        Kind::Grab { .. } => &["sold_out", "limit_reached"],
        Kind::Hold => &["coupon_held", "coupon_used"],
        Kind::Deduct { .. } => &["sold_out"],
        Kind::Ended => &["unauthenticated"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use serde_json::json;
    use tokio::time::Instant;

    use super::*;

    #[test]
    fn each_kind_of_wrong_answer_is_noticed() {
        let grab = Kind::Grab { claimable: "1".into(), is_order: false, quantity: 1 };
        let (won, refused) = (
            |status, id| Answer::Success(status, json!({ "id": id })),
            |code: &str| Answer::Refused(code.into()),
        );
        for (kind, answers, is_wrong) in [
            (
                &grab,
                vec![refused("sold_out"), Answer::Busy, won(201, 1), Answer::Silence, won(200, 1)],
                false,
            ),
            (&grab, vec![won(201, 1), refused("sold_out")], true),
            (&grab, vec![won(201, 1), won(200, 2)], true),
            (&grab, vec![won(201, 1), won(201, 1)], true),
            (&grab, vec![refused("unauthenticated")], true),
            (&grab, vec![refused("bad_ticket")], true),
            (&Kind::Plain, vec![refused("not_found")], true),
            (&Kind::Page, vec![Answer::Busy], true),
            (&Kind::Wallet { coupon: "1".into() }, vec![Answer::Success(200, false.into())], true),
            (&Kind::Ended, vec![refused("unauthenticated"), won(200, 1)], true),
        ] {
            let at = |second| Instant::now() + Duration::from_secs(second);
            let attempt = |(answer, n): (&Answer, u64)| Attempt {
                node: 0,
                sent: at(2 * n),
                ended: at(2 * n + 1),
                answer: answer.clone(),
            };
            let attempts = Vec::from_iter(answers.iter().zip(0..).map(attempt));
            assert_eq!(judge(kind, &attempts).is_some(), is_wrong, "{kind:?} {answers:?}");
        }
    }
}
