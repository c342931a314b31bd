//! Builds the islands and the till for the browser, and embeds them with the style sheet and `public/`.

use std::{
    env,
    fmt::Write as _,
    fs,
    io::Write as _,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Each wasm's name, and what starts it. That is appended to wasm-bindgen's
/// module, so that pages need no inline script.
const BUNDLES: [(&str, &str); 2] = [
    (
        "islands",
        "own.hydrate();
    for (const island of document.querySelectorAll('leptos-island')) own[island.dataset.component](island);",
    ),
    ("till", "own.enhance();"),
];

fn main() -> Result<()> {
    let (root, out) = (Path::new("../..").canonicalize()?, PathBuf::from(env::var("OUT_DIR")?));
    // Clippy runs no code, and keeps this script's output apart from that of a real build.
    if env::var_os("CLIPPY_ARGS").is_some() {
        println!("cargo::rerun-if-changed=build.rs");
        return embed(&[], &out, false);
    }
    for input in ["app/islands", "style", "public", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let is_release = env::var("PROFILE")? == "release";
    let mut assets = files(&root.join("public"))?;
    let style = files(&root.join("style"))?.into_iter().flat_map(|(_, bytes)| bytes).collect();
    assets.push(("dibs.css".into(), style));
    let built = build_wasm(&root, &out, is_release)?;
    for (name, start) in BUNDLES {
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(built.join(name).with_extension("wasm")).out_name(name).web(true)?;
        bindgen.omit_default_module_path(false).remove_producers_section(true).generate(&out)?;
        let (script, wasm) = (format!("{name}.js"), format!("{name}_bg.wasm"));
        let module = fs::read_to_string(out.join(&script))?;
        let module = format!(
            "{module}
import * as own from './{script}';
__wbg_init().then(() => {{
    {start}
    document.documentElement.dataset.hydrated = '';
}}, (error) => console.warn('This page goes on without its wasm.', error));
"
        );
        assets.push((script, module.into_bytes()));
        assets.push((wasm.clone(), fs::read(out.join(wasm))?));
    }
    embed(&assets, &out, is_release)
}

/// Returns the folder that holds the wasm files.
fn build_wasm(root: &Path, out: &Path, is_release: bool) -> Result<PathBuf> {
    // The outer cargo has its own folder locked. OUT_DIR is target/PROFILE/build/PACKAGE/out.
    let target_dir = out.ancestors().nth(4).context("OUT_DIR is too shallow")?.join("wasm");
    let profile = if is_release { "wasm-release" } else { "wasm-dev" };
    // scripts/setup.sh puts a second toolchain here if the first cannot get the wasm target.
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    let toolchain = cache.map(|cache| cache.join("dibs/wasm/bin")).filter(|bin| bin.exists());
    let tool = |name: &str| match &toolchain {
        Some(bin) => bin.join(name),
        None => env::var_os(name.to_uppercase()).unwrap_or(name.into()).into(),
    };
    // Both sides of hydration must agree on this flag; the host's other flags don't belong here.
    let is_erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
    let status = Command::new(tool("cargo"))
        .current_dir(root)
        .args(["build", "--locked", "--package", "dibs-islands", "--features", "hydrate"])
        .args(["--examples", "--target", WASM_TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(&target_dir)
        .env("RUSTC", tool("rustc"))
        .env("CARGO_ENCODED_RUSTFLAGS", if is_erased { "--cfg\x1ferase_components" } else { "" })
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "the browser code did not build. If the target is missing, run \
         `rustup target add {WASM_TARGET}`, or use `make build`, which gets it"
    );
    Ok(target_dir.join(WASM_TARGET).join(profile).join("examples"))
}

/// In name order.
fn files(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.push((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?));
    }
    files.sort();
    Ok(files)
}

/// Writes the table that `src/lib.rs` includes.
fn embed(assets: &[(String, Vec<u8>)], out: &Path, is_release: bool) -> Result<()> {
    let (mut table, mut hash) = (String::new(), Sha256::new());
    for (name, bytes) in assets {
        let (plain, gzipped) = (out.join(format!("{name}.plain")), out.join(format!("{name}.gz")));
        fs::write(&plain, bytes)?;
        gzip(bytes, fs::File::create(&gzipped)?, is_release)?;
        hash.update(bytes);
        writeln!(table, "({name:?}, include_bytes!({plain:?}), include_bytes!({gzipped:?})),")?;
    }
    println!("cargo::rustc-env=DIBS_ASSETS_HASH={}", hex::encode(&hash.finalize()[..8]));
    Ok(fs::write(out.join("assets.rs"), format!("&[{table}]"))?)
}

/// Compresses a file. A release takes seconds longer over it, for a wasm that is 4% smaller.
fn gzip(bytes: &[u8], file: fs::File, is_release: bool) -> Result<()> {
    if is_release {
        return Ok(zopfli::compress(
            zopfli::Options::default(),
            zopfli::Format::Gzip,
            bytes,
            file,
        )?);
    }
    let mut encoder = GzEncoder::new(file, Compression::fast());
    encoder.write_all(bytes)?;
    Ok(encoder.try_finish()?)
}
