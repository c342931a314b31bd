//! The parts that pages are made of.

// `cargo install` reads no .cargo/config.toml, so there the views keep their deeply nested types.
#![recursion_limit = "512"]

pub mod branches;
mod choices;
pub mod code_form;
mod field;
pub mod form;
pub mod fresh_proof;
pub mod goods;
pub mod heading;
pub mod icons;
pub mod layout;
pub mod links;
mod lists;
pub mod parcels;
pub mod parts;
pub mod rows;
pub mod setup_steps;
pub mod trouble;

/// What a page's handler returns.
pub type PageResult = Result<axum::response::Response, dibs_web::Failure>;
