//! Tests of nightly backups and audits, of disks that fill, and of a MySQL that commits nothing.

mod disks;
mod nightly;
mod writes;

use std::{fs, path::Path};

/// Lists the names in a folder, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().flatten().map(name));
    names.sort();
    names
}
