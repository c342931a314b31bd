//! Tests that every card payment ends as one paid order or one refund, whatever goes wrong. The one
//! that kills a node is in `operators/slow`.

mod events;
mod late;
mod outages;
mod stand_in;
