//! Prints the fault run's results, checks its time limits and the nodes' logs, and saves the
//! evidence of a failed run.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::{
    Run, Setup,
    client::Answer,
    history::{Attempt, Kind, Operation},
    inject::{Fault, Window},
};

/// Returns two limits, in seconds, for a node that the fault did not hit: how long one answer may
/// take, and how long after the fault began it may still answer `busy`.
fn time_limits(fault: Fault) -> (f64, f64) {
    match fault {
        Fault::KillRedis | Fault::FlushRedis | Fault::FreezeRedis | Fault::StaleRedis => (2.0, 0.0),
        Fault::KillMaster | Fault::SwitchMaster => (2.0, 0.0),
        Fault::LagReplica | Fault::KillReplica => (5.0, 0.0),
        Fault::KillNode | Fault::FreezeNode | Fault::HangUps => (5.0, 5.0),
        Fault::KillMysql | Fault::FreezeMysql | Fault::CutCommits => (5.0, f64::INFINITY),
    }
}

/// Prints a table of the answers during each fault, and returns the time limits that were exceeded.
/// A short run has no time limits.
pub fn print_faults(run: &Run<'_>, windows: &[Window], took: Duration) -> Vec<String> {
    println!("  {} faults in {:.0} s", windows.len(), took.as_secs_f64());
    println!(
        "  Fault           Seconds   Success   Refused      Busy   Silence   Slowest  Busy until"
    );
    let (operations, mut violations) = (run.history.all(), Vec::new());
    for fault in Fault::iter().filter(|fault| fault.applies_to(run)) {
        let (mut counts, mut seconds, mut slowest, mut busy_until) = ([0; 4], 0.0, 0_f64, 0_f64);
        for Window { victim, began, ended, .. } in
            windows.iter().filter(|window| window.fault == fault)
        {
            seconds += (*ended - *began).as_secs_f64();
            let mut count_attempt = |attempt: &Attempt| {
                counts[match attempt.answer {
                    Answer::Success(..) => 0,
                    Answer::Refused(_) => 1,
                    Answer::Busy => 2,
                    Answer::NoResponse => 3,
                }] += 1;
                if Some(attempt.node) != *victim {
                    slowest = slowest.max((attempt.ended - attempt.sent).as_secs_f64());
                    if attempt.answer == Answer::Busy {
                        busy_until = busy_until.max((attempt.ended - *began).as_secs_f64());
                    }
                }
            };
            for operation in &operations {
                operation
                    .attempts
                    .borrow()
                    .iter()
                    .filter(|attempt| attempt.ended > *began && attempt.sent < *ended)
                    .for_each(&mut count_attempt);
            }
        }
        let counts = counts.map(|count| format!("{count:>10}")).concat();
        println!("  {fault:<14}{seconds:>9.1}{counts}{slowest:>8.2} s{busy_until:>10.2} s");
        if !run.options.short
            && (slowest > time_limits(fault).0 || busy_until > time_limits(fault).1)
        {
            violations.push(format!("{fault}: the limits are {:?} seconds", time_limits(fault)));
        }
    }
    violations
}

/// Prints how much of each thing the run did, and fails if any total is zero. A run whose faults
/// never left an outcome unknown, for example, would prove nothing.
pub async fn print_totals(run: &Run<'_>) -> Result<()> {
    let replica_reads = run.cluster.metric(&run.client, "dibs_replica_reads_total").await;
    let replica_reads = replica_reads.into_iter().flatten().sum::<u64>() as usize;
    let operations = run.history.all();
    let count = |is_counted: &dyn Fn(&Operation) -> bool| {
        operations.iter().filter(|operation| is_counted(operation)).count()
    };
    let done = |is_kind: fn(&Kind) -> bool| {
        count(&|operation| is_kind(&operation.kind) && operation.success().is_some())
    };
    let had_unknown_outcome = |operation: &Operation| {
        operation.is_repeatable()
            && operation.attempts.borrow().iter().any(|attempt| !attempt.answer.is_known())
    };
    let lost_first_answer = |operation: &Operation| {
        let is_first = |attempt: &Attempt| matches!(attempt.answer, Answer::Success(201, _));
        matches!(operation.kind, Kind::Claim { .. })
            && operation.success().is_some()
            && !operation.attempts.borrow().iter().any(is_first)
    };
    let lost_sign_in =
        |operation: &Operation| operation.kind == Kind::SignIn && operation.success().is_none();
    let (fixtures, people) = (run.fixtures.borrow(), run.people.borrow());
    let browsers = people.iter().flat_map(|person| &person.browsers);
    let rows = fixtures
        .iter()
        .map(|fixture| fixture.lists.borrow().iter().map(|list| list.rows as usize).sum::<usize>());
    let mut totals = vec![
        (
            "answers recorded",
            operations.iter().map(|operation| operation.attempts.borrow().len()).sum(),
        ),
        ("coupons won", done(|kind| matches!(kind, Kind::Claim { is_order: false, .. }))),
        ("orders placed", done(|kind| matches!(kind, Kind::Claim { is_order: true, .. }))),
        ("redemptions confirmed", done(|kind| matches!(kind, Kind::Confirm { .. }))),
        ("deductions", done(|kind| matches!(kind, Kind::Deduct { .. }))),
        ("rows of lists", rows.sum()),
        ("sessions ended", count(&|operation| operation.kind == Kind::EndedSession)),
        ("sign-ins by code", done(|kind| *kind == Kind::SignIn)),
        ("guests joined", browsers.filter(|browser| browser.has_joined()).count()),
    ];
    if run.setup == Setup::Single {
        totals.push(("unknown outcomes resolved", count(&had_unknown_outcome)));
        totals.push(("wins first heard of on asking again", count(&lost_first_answer)));
        totals.push(("sign-ins whose answer was lost", count(&lost_sign_in)));
    }
    totals.extend(
        run.cluster.replica.as_ref().map(|_| ("lists read from the replica", replica_reads)),
    );
    for (name, total) in totals {
        println!("  {total:>9} {name}");
        ensure!(total > 0, "there were no {name}");
    }
    Ok(())
}

/// Returns each log line that is not JSON, reports a panic or a call that Redis refused, or
/// contains a coupon's code.
pub fn check_logs(run: &Run<'_>) -> Result<Vec<String>> {
    let won = run
        .history
        .all()
        .into_iter()
        .filter(|operation| matches!(operation.kind, Kind::Claim { .. }));
    let codes: HashSet<String> = won
        .filter_map(|operation| Some(operation.success()?["code"].as_str()?.to_owned()))
        .collect();
    let is_wrong = |line: &&str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        line.contains("Redis refused a call")
            || serde_json::from_str::<Value>(line).is_err()
            || words.any(|word| word == "panicked" || codes.contains(word))
    };
    let logs = fs::read_to_string(run.cluster.log(0))? + &fs::read_to_string(run.cluster.log(1))?;
    Ok(logs.lines().filter(is_wrong).map(|line| format!("in a log: {line}")).collect())
}

/// Saves the nodes' logs and every answer in a folder that outlives the run, and returns its path.
pub fn keep_evidence(run: &Run<'_>) -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("dibs-faults.").tempdir()?.keep();
    for node in 0..2 {
        fs::copy(run.cluster.log(node), folder.join(format!("node-{node}.log")))?;
    }
    let mut answers = BufWriter::new(File::create(folder.join("answers.jsonl"))?);
    for (number, operation) in run.history.all().iter().enumerate() {
        for Attempt { node, sent, ended, answer } in operation.attempts.borrow().iter() {
            let line = json!({
                "intent": number, "kind": format!("{:?}", operation.kind), "path": operation.call.path, "node": node,
                "sent": jiff::Timestamp::now() - sent.elapsed(), "ms": (*ended - *sent).as_millis(),
                "answer": format!("{answer:?}"),
            });
            writeln!(answers, "{line}")?;
        }
    }
    answers.flush()?;
    Ok(folder)
}
