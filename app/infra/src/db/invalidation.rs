//! Lets a commit's callers wait for its cache invalidation, while its connection goes on to other work.

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};

/// A commit's cache invalidation, which is running in a task of its own.
#[derive(Clone, Default)]
#[must_use = "nobody may be told of the commit until this is done"]
pub struct Invalidation(Option<Shared<BoxFuture<'static, ()>>>);

impl Invalidation {
    pub(super) fn start(work: Option<BoxFuture<'static, ()>>) -> Self {
        Self(work.map(|work| tokio::spawn(work).map(drop).boxed().shared()))
    }

    /// True if there was nothing to invalidate.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub async fn done(self) {
        if let Some(running) = self.0 {
            running.await;
        }
    }
}
