//! The task that empties one key's queue.

use std::{hash::Hash, panic::AssertUnwindSafe, time::Instant};

use futures_util::FutureExt;
use tokio::sync::oneshot;

use super::{Answers, MAX_BATCH, Queues, Turn, lock};
use crate::Result;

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
