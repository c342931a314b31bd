//! What a release stored, handed out or offered must work with today's binary.
//!
//! Each release has a folder here, which `scripts/capture-release.sh` wrote with that release's own
//! binary. It is never edited: when one of these tests fails, an upgrade would have failed too.

mod accounts;
mod coupons;
mod goods;
mod jobs;
mod loading;
mod migrated;
mod openapi;
mod reading;
mod upgraded;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

const RELEASES: [&str; 1] = ["v1"];

fn path(release: &str, file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/contracts/release").join(release).join(file)
}

fn read(release: &str, file: &str) -> String {
    fs::read_to_string(path(release, file)).unwrap()
}

fn read_json(release: &str, file: &str) -> Value {
    serde_json::from_str(&read(release, file)).unwrap()
}
