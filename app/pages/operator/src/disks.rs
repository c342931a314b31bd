//! The status page's warnings and section about free disk space, and about writes that fail.

use dibs_engine::{
    Pressure, WriteFailure,
    ops::status::{FolderSpace, Status, one_per_disk},
};
use dibs_web::Language;
use leptos::prelude::*;

use crate::kit::parts;

/// Formats a number of bytes in the largest unit that fits.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} kB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MB", bytes >> 20),
        _ => format!("{:.1} GB", bytes as f64 / f64::from(1 << 30)),
    }
}

/// Returns the end of the message keys for a disk's state.
fn state(pressure: Pressure) -> &'static str {
    match pressure {
        Pressure::Normal => "normal",
        Pressure::Low => "low",
        Pressure::InReserve => "reserve",
        Pressure::Full => "full",
    }
}

fn name(language: Language, it: &FolderSpace) -> String {
    language.say(&format!("disk-folder-{}", <&str>::from(it.folder)))
}

pub fn warnings(language: Language, it: &Status) -> Vec<String> {
    let mut warnings = Vec::from_iter(it.write_failure.as_ref().map(|failure| match failure {
        WriteFailure::Stalled => language.say("writes-stalled"),
        WriteFailure::DiskFull => language.say("writes-disk-full"),
        WriteFailure::Refused(why) => {
            language.fill("writes-refused", &[("why", why.as_str().into())])
        }
    }));
    for (node, disks) in it.disks_by_node() {
        for disk in one_per_disk(disks) {
            let values = [
                ("node", node.into()),
                ("path", disk.space.path.as_str().into()),
                ("free", size(disk.space.free_bytes).into()),
                ("reserve", size(disk.space.reserve_bytes).into()),
            ];
            let pressure = disk.space.pressure();
            if pressure != Pressure::Normal {
                warnings.push(language.fill(&format!("disk-warn-{}", state(pressure)), &values));
            }
        }
    }
    warnings
}

pub fn section(language: Language, it: &Status) -> AnyView {
    let mut rows = Vec::new();
    for (node, disks) in it.disks_by_node() {
        rows.extend(disks.iter().map(|disk| row(language, node, disk)));
    }
    let headings = ["ops-name", "ops-state", "disk-free", "disk-reserve", "disk-path", "ops-node"];
    view! {
        <section id="disks">
            <h2>{language.say("disks")}</h2>
            <p class="hint">{language.say("disks-lead")}</p>
            {parts::table(language, "disks", &headings, rows)}
        </section>
    }
    .into_any()
}

fn row(language: Language, node: &str, disk: &FolderSpace) -> Vec<AnyView> {
    let (space, pressure) = (&disk.space, disk.space.pressure());
    let tone = if pressure == Pressure::Normal { "good" } else { "warning" };
    let sizes =
        [("free", size(space.free_bytes).into()), ("total", size(space.total_bytes).into())];
    vec![
        name(language, disk).into_any(),
        parts::badge(tone, language.say(&format!("disk-state-{}", state(pressure)))),
        language.fill("disk-free-of", &sizes).into_any(),
        size(space.reserve_bytes).into_any(),
        space.path.clone().into_any(),
        node.to_owned().into_any(),
    ]
}
