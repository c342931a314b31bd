//! Links the till into a wasm of its own, which shoppers never load.

extern crate dibs_till;
