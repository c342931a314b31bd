//! A batch's answers, which may have to wait for Redis while the next batch runs.

use tokio::sync::oneshot;

use crate::{Result, db::Invalidation};

pub struct Answers<O> {
    /// One answer for each item, in order.
    pub items: Vec<Result<O>>,
    /// The answers are sent once this is done.
    pub after: Invalidation,
}

impl<O> From<Vec<Result<O>>> for Answers<O> {
    fn from(items: Vec<Result<O>>) -> Self {
        Self { items, after: Invalidation::default() }
    }
}

impl<O: Send + 'static> Answers<O> {
    pub(super) fn send(self, replies: Vec<oneshot::Sender<Result<O>>>) {
        let Self { items, after } = self;
        let send = || replies.into_iter().zip(items).for_each(|(reply, item)| _ = reply.send(item));
        if after.is_empty() {
            return send();
        }
        tokio::spawn(async move {
            after.done().await;
            send();
        });
    }
}
