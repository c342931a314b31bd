//! The files that browsers load: the style sheet, the wasm and `public/`.
//!
//! They have a crate of their own so that cargo builds the wasm beside the pages, not after them.

/// The folder that they are served from, which is named by a hash of their content.
pub const PATH: &str = concat!("/assets/", env!("DIBS_ASSETS_HASH"));

/// Each file's name, its bytes, and its bytes gzipped.
pub static ASSETS: &[(&str, &[u8], &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));
