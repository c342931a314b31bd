//! Links the islands into the wasm that pages load.

extern crate dibs_islands;
