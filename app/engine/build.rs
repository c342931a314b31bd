fn main() {
    // `sqlx::migrate!` embeds the folder, but cannot tell cargo when a file is added to it.
    println!("cargo::rerun-if-changed=../../migrations");
}
