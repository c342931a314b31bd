//! The items that wait for each key, and the task that runs them in batches.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use futures_util::FutureExt;
use tokio::sync::oneshot;

use super::{answers::Answers, turn::Turn};
use crate::Result;

pub const MAX_BATCH: usize = 1_000;

pub(super) type Queue<I, O> = VecDeque<(I, oneshot::Sender<Result<O>>)>;

/// The waiting items by key. A key has a queue exactly while a task is running its batches.
pub(super) type Queues<K, I, O> = Arc<Mutex<HashMap<K, Queue<I, O>>>>;

/// Runs one key's batches, one after another, until its queue is empty.
pub(super) async fn run_batches<K, I, O, C, F, A>(
    name: &'static str,
    (queues, small_batches): (Queues<K, I, O>, Option<(usize, Turn)>),
    context: C,
    key: K,
    run: fn(C, K, Vec<I>) -> F,
) where
    K: Copy + Hash + Eq,
    C: Clone,
    O: Send + 'static,
    F: Future<Output = Result<A>>,
    A: Into<Answers<O>>,
{
    loop {
        if let Some((max_items, turn)) = &small_batches
            && lock(&queues).get(&key).is_some_and(|queue| (1..=*max_items).contains(&queue.len()))
        {
            turn.wait().await;
        }
        let Some((items, replies)) = next_batch(&queues, key) else { return };
        let began = Instant::now();
        metrics::histogram!("dibs_batch_items", "queue" => name).record(items.len() as u32);
        match AssertUnwindSafe(run(context.clone(), key, items)).catch_unwind().await {
            Ok(Ok(answers)) => answers.into().send(replies),
            Ok(Err(error)) => {
                replies.into_iter().for_each(|reply| _ = reply.send(Err(error.clone())))
            }
            // The replies go unsent, which fails this batch alone. The queue goes on.
            Err(_panic) => {}
        }
        metrics::histogram!("dibs_batch_seconds", "queue" => name).record(began.elapsed());
    }
}

type Batch<I, O> = (Vec<I>, Vec<oneshot::Sender<Result<O>>>);

/// Takes the next batch from a key's queue. If the queue is empty, it removes it.
fn next_batch<K: Hash + Eq, I, O>(queues: &Queues<K, I, O>, key: K) -> Option<Batch<I, O>> {
    let mut queues = lock(queues);
    let queue = queues.get_mut(&key)?;
    // Drop the items at the front whose callers have timed out or hung up.
    let abandoned = queue.iter().take_while(|(_, reply)| reply.is_closed()).count();
    if queue.drain(..abandoned).count() > 0 {
        tracing::error!("{abandoned} requests waited too long for a batch, and were told busy");
    }
    if queue.is_empty() {
        queues.remove(&key);
        return None;
    }
    Some(queue.drain(..queue.len().min(MAX_BATCH)).unzip())
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
