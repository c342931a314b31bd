//! What a run prints, the limits on its times, and what it keeps when it fails.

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
    history::{Attempt, Intent, Kind},
    inject::{Fault, Window},
};

/// The longest that a node which was not hit may take to answer, and may go on answering `busy`.
fn limits(fault: Fault) -> (f64, f64) {
    match fault {
        Fault::KillRedis | Fault::FlushRedis | Fault::FreezeRedis | Fault::StaleRedis => (2.0, 0.0),
        Fault::KillMaster | Fault::SwitchMaster => (2.0, 0.0),
        Fault::LagReplica | Fault::KillReplica => (5.0, 0.0),
        Fault::KillNode | Fault::FreezeNode | Fault::HangUps => (5.0, 5.0),
        Fault::KillMysql | Fault::FreezeMysql | Fault::CutCommits => (5.0, f64::INFINITY),
    }
}

/// Returns the limits that a full run broke.
pub fn faults(run: &Run<'_>, windows: &[Window], took: Duration) -> Vec<String> {
    println!("  {} faults in {:.0} s", windows.len(), took.as_secs_f64());
    println!(
        "  Fault           Seconds   Success   Refused      Busy   Silence   Slowest  Busy until"
    );
    let (intents, mut broken) = (run.history.all(), Vec::new());
    for fault in Fault::iter().filter(|fault| fault.suits(run)) {
        let (mut counts, mut seconds, mut slowest, mut busy_until) = ([0; 4], 0.0, 0_f64, 0_f64);
        for Window { victim, began, ended, .. } in windows.iter().filter(|it| it.fault == fault) {
            seconds += (*ended - *began).as_secs_f64();
            let mut note = |it: &Attempt| {
                counts[match it.answer {
                    Answer::Success(..) => 0,
                    Answer::Refused(_) => 1,
                    Answer::Busy => 2,
                    Answer::Silence => 3,
                }] += 1;
                if Some(it.node) != *victim {
                    slowest = slowest.max((it.ended - it.sent).as_secs_f64());
                    if it.answer == Answer::Busy {
                        busy_until = busy_until.max((it.ended - *began).as_secs_f64());
                    }
                }
            };
            for intent in &intents {
                intent
                    .attempts
                    .borrow()
                    .iter()
                    .filter(|it| it.ended > *began && it.sent < *ended)
                    .for_each(&mut note);
            }
        }
        let counts = counts.map(|count| format!("{count:>10}")).concat();
        println!("  {fault:<14}{seconds:>9.1}{counts}{slowest:>8.2} s{busy_until:>10.2} s");
        if !run.plan.short && (slowest > limits(fault).0 || busy_until > limits(fault).1) {
            broken.push(format!("{fault}: the limits are {:?} seconds", limits(fault)));
        }
    }
    broken
}

/// It also fails a run whose faults never made an outcome doubtful, which would prove nothing.
pub async fn totals(run: &Run<'_>) -> Result<()> {
    let replica_reads = run.cluster.metric(&run.client, "dibs_replica_reads_total").await;
    let replica_reads = replica_reads.into_iter().flatten().sum::<u64>() as usize;
    let intents = run.history.all();
    let count =
        |is_counted: &dyn Fn(&Intent) -> bool| intents.iter().filter(|it| is_counted(it)).count();
    let done =
        |is_kind: fn(&Kind) -> bool| count(&|it| is_kind(&it.kind) && it.success().is_some());
    let was_doubtful = |it: &Intent| {
        it.is_repeatable() && it.attempts.borrow().iter().any(|one| !one.answer.is_known())
    };
    let was_won_unseen = |it: &Intent| {
        let is_first = |one: &Attempt| matches!(one.answer, Answer::Success(201, _));
        matches!(it.kind, Kind::Grab { .. })
            && it.success().is_some()
            && !it.attempts.borrow().iter().any(is_first)
    };
    let stages = run.stages.borrow();
    let rows = stages
        .iter()
        .map(|it| it.lists.borrow().iter().map(|list| list.rows as usize).sum::<usize>());
    let mut totals = vec![
        ("answers recorded", intents.iter().map(|it| it.attempts.borrow().len()).sum()),
        ("coupons won", done(|kind| matches!(kind, Kind::Grab { is_order: false, .. }))),
        ("orders placed", done(|kind| matches!(kind, Kind::Grab { is_order: true, .. }))),
        ("redemptions confirmed", done(|kind| matches!(kind, Kind::Confirm { .. }))),
        ("deductions", done(|kind| matches!(kind, Kind::Deduct { .. }))),
        ("rows of lists", rows.sum()),
        ("sessions ended", count(&|it| it.kind == Kind::Ended)),
    ];
    if run.setup == Setup::Single {
        totals.push(("unknown outcomes resolved", count(&was_doubtful)));
        totals.push(("wins first heard of on asking again", count(&was_won_unseen)));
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

/// Each line must be JSON, and tell of no panic, no call that Redis refused, and no coupon's code.
pub fn check_logs(run: &Run<'_>) -> Result<Vec<String>> {
    let won = run.history.all().into_iter().filter(|it| matches!(it.kind, Kind::Grab { .. }));
    let codes: HashSet<String> =
        won.filter_map(|it| Some(it.success()?["code"].as_str()?.to_owned())).collect();
    let is_wrong = |line: &&str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        line.contains("Redis refused a call")
            || serde_json::from_str::<Value>(line).is_err()
            || words.any(|word| word == "panicked" || codes.contains(word))
    };
    let logs = fs::read_to_string(run.cluster.log(0))? + &fs::read_to_string(run.cluster.log(1))?;
    Ok(logs.lines().filter(is_wrong).map(|line| format!("in a log: {line}")).collect())
}

pub fn keep_evidence(run: &Run<'_>) -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("dibs-faults.").tempdir()?.keep();
    for node in 0..2 {
        fs::copy(run.cluster.log(node), folder.join(format!("node-{node}.log")))?;
    }
    let mut answers = BufWriter::new(File::create(folder.join("answers.jsonl"))?);
    for (number, intent) in run.history.all().iter().enumerate() {
        for Attempt { node, sent, ended, answer } in intent.attempts.borrow().iter() {
            let line = json!({
                "intent": number, "kind": format!("{:?}", intent.kind), "path": intent.call.path, "node": node,
                "sent": jiff::Timestamp::now() - sent.elapsed(), "ms": (*ended - *sent).as_millis(),
                "answer": format!("{answer:?}"),
            });
            writeln!(answers, "{line}")?;
        }
    }
    answers.flush()?;
    Ok(folder)
}
