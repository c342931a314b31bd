//! Every list pages by key, never by offset.

use dibs_domain::{
    refusal::{At, Refusal},
    text,
};
use sqlx::{Row, mysql::MySqlRow};

use crate::unless_damaged;

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1_000;

/// A request for one page of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// The key of the previous page's last item, or `None` for the first page.
    pub after: Option<u64>,
    pub limit: u32,
}

/// One page of a list.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    /// The `after` of the following page, or `None` if this is the last.
    pub next: Option<u64>,
}

impl Page {
    pub fn new(after: Option<u64>, limit: Option<i64>) -> Result<Self, Refusal> {
        let limit = limit.map_or(Ok(DEFAULT_LIMIT), |n| text::within(n, 1..=MAX_LIMIT));
        Ok(Self { after, limit: limit.at("limit")? })
    }

    /// Returns the bound that the page's keys are below, in a list that runs newest first.
    pub fn below(self) -> u64 {
        self.after.unwrap_or(u64::MAX)
    }

    /// Returns how many rows to fetch. One more than the page shows tells whether another page
    /// follows.
    pub fn rows(self) -> u32 {
        self.limit + 1
    }

    /// Takes the page, newest first, from a short list that is all in memory.
    pub fn of<T>(self, mut all: Vec<T>, key: impl Fn(&T) -> u64) -> Paged<T> {
        all.retain(|item| key(item) < self.below());
        all.sort_by_key(|item| std::cmp::Reverse(key(item)));
        self.cut(all, key)
    }

    /// Converts the fetched rows with `read`, and makes a page of them as [`Self::cut`] does.
    pub fn read<R, T>(
        self,
        rows: &[R],
        read: impl Fn(&R) -> crate::Result<T>,
        key: impl Fn(&T) -> u64,
    ) -> crate::Result<Paged<T>> {
        Ok(self.cut(rows.iter().map(read).collect::<crate::Result<_>>()?, key))
    }

    /// Makes a page of rows from many shops, keyed by their `id` column. A damaged row is left
    /// out, so a page may be short and still have another after it.
    pub fn read_undamaged<T>(
        self,
        rows: &[MySqlRow],
        read: impl Fn(&MySqlRow) -> crate::Result<T>,
    ) -> crate::Result<Paged<T>> {
        let keyed = |row: &MySqlRow| {
            let id = row.try_get("id")?;
            Ok((id, unless_damaged(id, read(row))?))
        };
        let Paged { items, next } = self.read(rows, keyed, |(id, _)| *id)?;
        Ok(Paged { items: items.into_iter().filter_map(|(_, item)| item).collect(), next })
    }

    /// Makes a page from items that were fetched with a limit of [`Self::rows`].
    pub fn cut<T>(self, mut items: Vec<T>, key: impl Fn(&T) -> u64) -> Paged<T> {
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
