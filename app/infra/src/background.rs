//! Tasks that run beside requests. A node that is stopping waits for them.

use std::{panic::AssertUnwindSafe, time::Duration};

use futures_util::FutureExt;
use tokio::runtime::Handle;
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};

use crate::{Error, Result};

/// Spawns and tracks a node's background tasks. Clones share them.
#[derive(Clone)]
pub struct Background {
    tasks: TaskTracker,
    stopping: CancellationToken,
    runtime: Handle,
}

impl Background {
    pub(crate) fn new() -> Self {
        let (tasks, stopping) = (TaskTracker::new(), CancellationToken::new());
        Self { tasks, stopping, runtime: Handle::current() }
    }

    /// Returns a handle to the same set of tasks that spawns on another runtime.
    pub(crate) fn on(&self, runtime: &Handle) -> Self {
        Self { runtime: runtime.clone(), ..self.clone() }
    }

    /// Returns the token that is cancelled when the node begins to stop.
    pub fn stopping(&self) -> &CancellationToken {
        &self.stopping
    }

    /// Spawns a task that must end by itself once the node is stopping.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn_on(task, &self.runtime);
    }

    /// Runs `work` on a copy of `context` now, and again after each pause, until the node stops.
    pub fn repeat<C, F>(&self, pause: Duration, context: C, work: impl Fn(C) -> F + Send + 'static)
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let rounds = async move {
            loop {
                // A panic has been logged already, and must not end the loop.
                let round = AssertUnwindSafe(work(context.clone())).catch_unwind();
                if let Ok(Err(Error::Failed(error))) = round.await {
                    tracing::error!("background work failed: {error:#}");
                }
                tokio::time::sleep(pause).await;
            }
        };
        // The loop also ends with the caller's runtime, as it does at the end of a test.
        let rounds = self.runtime.spawn(self.stopping.clone().run_until_cancelled_owned(rounds));
        self.tasks.spawn(AbortOnDropHandle::new(rounds));
    }

    /// Tells every task to stop, and waits until they have.
    pub(crate) async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
