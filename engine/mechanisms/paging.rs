//! Every list pages by key, never by offset.

use dibs_domain::{
    refusal::{At, Refusal},
    text,
};

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    pub(crate) after: Option<u64>,
    pub(crate) limit: u32,
}

#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    /// The `after` of the following page.
    pub next: Option<u64>,
}

impl Page {
    pub fn new(after: Option<u64>, limit: Option<i64>) -> Result<Self, Refusal> {
        let limit = limit.map_or(Ok(DEFAULT_LIMIT), |n| text::within(n, 1..=MAX_LIMIT));
        Ok(Self { after, limit: limit.at("limit")? })
    }

    /// In a list that runs newest first, the page's keys are below this.
    pub(crate) fn below(self) -> u64 {
        self.after.unwrap_or(u64::MAX)
    }

    /// One row more than the page shows tells whether another page follows.
    pub(crate) fn rows(self) -> u32 {
        self.limit + 1
    }

    pub(crate) fn cut<T>(self, mut items: Vec<T>, key: impl Fn(&T) -> u64) -> Paged<T> {
        let more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        Paged { next: items.last().filter(|_| more).map(key), items }
    }
}

impl<T> Paged<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Paged<U> {
        Paged { items: self.items.into_iter().map(change).collect(), next: self.next }
    }
}
