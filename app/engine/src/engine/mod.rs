//! Puts the features together into one running node.

mod demo;
mod lifecycle;
mod node;
mod options;
mod wiring;

pub use self::{
    options::{Messages, Options},
    wiring::Engine,
};
