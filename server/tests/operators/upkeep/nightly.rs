//! Tests of the nightly backup and audit.

use std::{fs, os::unix::fs::PermissionsExt};

use dibs_domain::place;
use dibs_engine::ops::nightly::Schedule;
use jiff::{SignedDuration, Timestamp, civil::Time};

use super::names_in;
use crate::support::{App, Client};

const PAGE: &str = "/operator/backups";

#[test]
fn each_night_starts_once_even_when_the_clocks_change() {
    let zone = place::time_zone("America/New_York").unwrap();
    for (hour, now, start) in [
        (3, "2030-01-31T07:59:59Z", "2030-01-30T08:00:00Z"),
        (3, "2030-01-31T08:00:00Z", "2030-01-31T08:00:00Z"),
        // 02:00 is skipped on this day, and 01:00 comes twice on the next one.
        (2, "2030-03-10T12:00:00Z", "2030-03-10T07:00:00Z"),
        (1, "2030-11-03T06:30:00Z", "2030-11-03T05:00:00Z"),
    ] {
        let schedule = Schedule { time: Time::constant(hour, 0, 0, 0), ..Schedule::default() };
        assert_eq!(schedule.last_start(&zone, now.parse().unwrap()).to_string(), start);
    }
}

#[tokio::test]
async fn two_nodes_take_one_backup_a_night_and_keep_the_newest_whole_ones() {
    let app = App::start().await.with_workers();
    let (boss, other) = (app.operator().await, app.node(0).await.with_workers());
    let (folder, elsewhere) = (&app.options.nightly.folder, boss.at(&other.url));
    // The next start is half a day away, so it cannot come during the test.
    let time = (Timestamp::now() + SignedDuration::from_hours(12)).strftime("%H.%M").to_string();
    let save = async |client: &Client, keep: &str| {
        let fields = [("backs_up", "on"), ("audits", "on"), ("time", &*time), ("keep", keep)];
        client.submit(PAGE, &fields).await
    };
    let audits = async || app.count("SELECT COUNT(*) FROM audits").await;
    let refused = save(&boss, "0").await.expect(422).text;
    assert!(refused.contains(&time) && refused.contains("No backup is on record"));

    fs::create_dir_all(folder).unwrap();
    let old = ["nightly-2020-01-01-030000.backup", "nightly-2020-01-02-030000.backup"];
    for name in [".dibs-partial-killed", "mine.backup", old[0], old[1]] {
        fs::write(folder.join(name), "x").unwrap();
    }
    let run_on_both_nodes = async || {
        let (first, second) = tokio::join!(save(&boss, " ２"), save(&elsewhere, "2"));
        assert_eq!([first.status, second.status], [303, 303]);
        app.finish_jobs().await;
        names_in(folder)
    };
    let first_night = run_on_both_nodes().await;
    assert_eq!(first_night[..2], ["mine.backup", old[1]]);
    assert_eq!((first_night.len(), audits().await), (3, 1));
    assert_eq!((run_on_both_nodes().await, audits().await), (first_night.clone(), 1));

    app.sql("UPDATE nightly_tasks SET queued_at = queued_at - INTERVAL 1 DAY").await;
    let next_night = run_on_both_nodes().await;
    assert_eq!((next_night.len(), &next_night[1], audits().await), (3, &first_night[2], 2));
    boss.submit(PAGE, &[("now", "on")]).await.expect(303);
    app.finish_jobs().await;
    let kept = names_in(folder);
    assert_eq!((kept.len(), &kept[1]), (3, &next_night[2]));
    let status = boss.page("/operator").await.text;
    for text in [&*kept[2], "The books balanced", "Data folder", "Temporary folder"] {
        assert!(status.contains(text), "{text}");
    }
    assert!(boss.page(PAGE).await.text.contains(&kept[1]));

    // The backup holds the job that wrote it, which must not run where it is restored.
    let (newest, empty) = (folder.join(&kept[2]), App::start().await);
    assert_eq!(fs::metadata(&newest).unwrap().permissions().mode() & 0o777, 0o600);
    let (code, said) = empty.command(&["restore", newest.to_str().unwrap()]).await;
    assert_eq!((code, empty.count("SELECT COUNT(*) FROM accounts").await), (0, 1), "{said}");
    assert_eq!(empty.count("SELECT COUNT(*) FROM jobs WHERE queue = 'backups'").await, 1);
    empty.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3)").await;
    let restored = empty.with_workers();
    restored.finish_jobs().await;
    assert!(!restored.options.nightly.folder.exists());
}
