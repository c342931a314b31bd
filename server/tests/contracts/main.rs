//! Tests of what outside clients rely on: who may call what, the API's document, and earlier releases.

#![allow(clippy::unwrap_used)]

mod authorization;
mod documents;
mod reference;
mod release;
mod tables;

#[path = "../support/mod.rs"]
mod support;
