use jiff::{SignedDuration, Timestamp};

/// This node's idea of the time. What decides a claim is MySQL's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    skew: SignedDuration,
}

impl Clock {
    /// A clock that is wrong by `skew`, to show that nothing rests on it.
    pub fn skewed(skew: SignedDuration) -> Self {
        Self { skew }
    }

    /// In whole milliseconds, as MySQL stores it.
    pub fn now(self) -> Timestamp {
        let now = Timestamp::now() + self.skew;
        now - SignedDuration::from_nanos((now.subsec_nanosecond() % 1_000_000).into())
    }
}
