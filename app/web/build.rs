//! Rebuilds the crate when its translations change.

fn main() {
    // The translations are embedded by a macro that cannot tell cargo when a file is added.
    println!("cargo::rerun-if-changed=locales");
}
