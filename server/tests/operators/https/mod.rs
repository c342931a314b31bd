//! Tests of HTTPS with `DIBS_DOMAIN`, against pebble on loopback.

mod failures;
mod issuing;
mod node;
mod pebble;
