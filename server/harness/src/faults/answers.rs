//! Checks that the recorded answers are consistent in themselves, without reading MySQL.

use super::{
    client::Answer,
    history::{Attempt, History, Kind, Operation},
};

/// After this long, `bad_ticket` is a fair answer. An unused ticket expires after ten minutes, and
/// the margin allows for the server's clock differing from the harness's.
const TICKET_SECONDS: u64 = 590;

/// Returns a description of each operation that got a wrong answer.
pub fn check(history: &History) -> Vec<String> {
    let describe = |operation: &Operation| {
        let wrong = find_violation(&operation.kind, &operation.attempts.borrow())?;
        Some(format!("{} {}: {wrong}", operation.call.method, operation.call.path))
    };
    history.all().iter().filter_map(|operation| describe(operation)).collect()
}

/// Describes the first thing that is wrong with one operation's answers, if anything is.
fn find_violation(kind: &Kind, attempts: &[Attempt]) -> Option<String> {
    let successes =
        || attempts.iter().filter_map(|attempt| Some((attempt, attempt.answer.body()?)));
    for attempt in attempts {
        let is_fine = match (kind, &attempt.answer) {
            (Kind::Page, Answer::Busy) | (Kind::EndedSession, Answer::Success(..)) => false,
            (Kind::Page | Kind::CouponList { .. }, Answer::Success(_, was_right)) => {
                was_right == true
            }
            (_, Answer::Refused(code)) if successes().any(|(won, _)| won.ended <= attempt.sent) => {
                return Some(format!("it was refused with {code} after it had succeeded"));
            }
            (Kind::Claim { .. }, Answer::Refused(code)) if code == "bad_ticket" => {
                (attempt.ended - attempts[0].sent).as_secs() > TICKET_SECONDS
            }
            // An attempt whose answer was lost may have used the code up.
            (Kind::SignIn, Answer::Refused(code)) if code == "unauthenticated" => {
                attempts.iter().any(|other| !other.answer.is_known())
            }
            (_, Answer::Refused(code)) => allowed_refusals(kind).contains(&code.as_str()),
            _ => true,
        };
        if !is_fine {
            return Some(format!(
                "{kind:?} at node {} answered {:?}",
                attempt.node, attempt.answer
            ));
        }
    }
    let created_count =
        attempts.iter().filter(|attempt| matches!(attempt.answer, Answer::Success(201, _))).count();
    let differs = successes().zip(successes().skip(1)).any(|((_, a), (_, b))| a["id"] != b["id"]);
    (created_count > 1 || differs).then(|| "it succeeded twice".to_owned())
}

/// Returns the codes that this kind of operation may be refused with. Any other code, such as
/// `not_found` or `internal`, is a violation.
fn allowed_refusals(kind: &Kind) -> &'static [&'static str] {
    match kind {
        Kind::Claim { .. } => &["sold_out", "limit_reached"],
        Kind::Hold => &["coupon_held", "coupon_used"],
        Kind::Deduct { .. } => &["sold_out"],
        Kind::EndedSession => &["unauthenticated"],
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
        let claim = Kind::Claim { claimable: "1".into(), is_order: false, quantity: 1 };
        let (won, refused) = (
            |status, id| Answer::Success(status, json!({ "id": id })),
            |code: &str| Answer::Refused(code.into()),
        );
        for (kind, answers, is_wrong) in [
            (
                &claim,
                vec![
                    refused("sold_out"),
                    Answer::Busy,
                    won(201, 1),
                    Answer::NoResponse,
                    won(200, 1),
                ],
                false,
            ),
            (&claim, vec![won(201, 1), refused("sold_out")], true),
            (&claim, vec![won(201, 1), won(200, 2)], true),
            (&claim, vec![won(201, 1), won(201, 1)], true),
            (&claim, vec![refused("unauthenticated")], true),
            (&claim, vec![refused("bad_ticket")], true),
            (&Kind::MustSucceed, vec![refused("not_found")], true),
            (&Kind::SignIn, vec![Answer::Busy, refused("unauthenticated")], false),
            (&Kind::SignIn, vec![refused("unauthenticated")], true),
            (&Kind::Page, vec![Answer::Busy], true),
            (
                &Kind::CouponList { coupon: "1".into() },
                vec![Answer::Success(200, false.into())],
                true,
            ),
            (&Kind::EndedSession, vec![refused("unauthenticated"), won(200, 1)], true),
        ] {
            let at = |second| Instant::now() + Duration::from_secs(second);
            let attempt = |(answer, n): (&Answer, u64)| Attempt {
                node: 0,
                sent: at(2 * n),
                ended: at(2 * n + 1),
                answer: answer.clone(),
            };
            let attempts = Vec::from_iter(answers.iter().zip(0..).map(attempt));
            assert_eq!(find_violation(kind, &attempts).is_some(), is_wrong, "{kind:?} {answers:?}");
        }
    }
}
