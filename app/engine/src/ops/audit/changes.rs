//! The audit's check that the record of changes has kept up with the rows that it finds.

macro_rules! is_current {
    ($table:literal) => {
        concat!(
            "SELECT CONCAT('record ', ch.id, ': its last change is missing from the changes') \
             FROM changes ch STRAIGHT_JOIN ",
            $table,
            " it ON it.id = ch.id WHERE ch.kind = '",
            $table,
            "' AND it.updated_at > ch.changed_at LIMIT ?"
        )
    };
}

pub const CHECKS: &[&str] =
    &[is_current!("coupons"), is_current!("orders"), is_current!("redemptions")];
