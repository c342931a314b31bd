//! Turns many requests into few batches. A batch is whatever queued for a key while the previous
//! one ran, so a lone request waits for no timer. Each key runs one batch at a time: two would each
//! be half as large, and would only wait for the same row lock.

mod answers;
mod queues;
mod time_slice;
mod turn;

use anyhow::anyhow;
use dibs_domain::refusal::Code;
use futures_util::FutureExt;
use std::{
    collections::VecDeque,
    hash::Hash,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{sync::oneshot, time::timeout_at};

use self::queues::{Queue, Queues, lock, run_batches};
pub use self::{answers::Answers, queues::MAX_BATCH, time_slice::TimeSlice, turn::Turn};
use crate::{Result, background::Background, bulk_throttle::BulkThrottle};

/// The most items that may wait for one key. At the rates that MySQL commits, this is a wait of a
/// second or two.
const MAX_QUEUED: usize = 20_000;
/// How long a caller waits, in the queue and for its batch together, before it is told `busy`.
const MAX_WAIT: Duration = Duration::from_millis(4_500);

/// Queues items of type `I` by a key `K`, runs them in batches, and answers each with an `O`.
pub struct Batcher<K, I, O> {
    /// The queue's label in metrics.
    name: &'static str,
    queues: Queues<K, I, O>,
    background: Background,
    /// This is set if bulk work must slow down while this batcher has work.
    bulk_throttle: Option<BulkThrottle>,
    /// A batch of up to this many items waits for this turn before it takes them.
    small_batches: Option<(usize, Turn)>,
}

impl<K, I, O> Batcher<K, I, O>
where
    K: Copy + Hash + Eq + Send + 'static,
    I: Send + 'static,
    O: Send + 'static,
{
    pub fn new(name: &'static str, background: &Background) -> Self {
        Self {
            name,
            queues: Arc::default(),
            background: background.clone(),
            bulk_throttle: None,
            small_batches: None,
        }
    }

    /// Gives this batcher priority over bulk work.
    pub fn with_priority_over(self, bulk: &BulkThrottle) -> Self {
        Self { bulk_throttle: Some(bulk.clone()), ..self }
    }

    /// Says that a batch of up to `max_items` will have to wait for `turn`. It then waits first, and
    /// so also takes the items that come meanwhile.
    pub fn with_small_batches_after(self, turn: &Turn, max_items: usize) -> Self {
        Self { small_batches: Some((max_items, turn.clone())), ..self }
    }

    /// Counts the items that are queued and not yet in a batch.
    pub fn waiting(&self) -> usize {
        lock(&self.queues).values().map(Queue::len).sum()
    }

    /// Queues an item and waits for its answer, or for `busy` if the queue is full or too slow.
    ///
    /// `run` must return one answer for each item, in order. It runs in a task of its own, so a
    /// caller that hangs up cannot stop a batch that has begun. That task keeps the `context` and
    /// `run` of the caller who started it.
    pub async fn submit<C, F, A>(
        &self,
        context: &C,
        key: K,
        item: I,
        run: fn(C, K, Vec<I>) -> F,
    ) -> Result<O>
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<A>> + Send + 'static,
        A: Into<Answers<O>> + 'static,
    {
        let mut answer = self.enqueue(context, key, item, run)?;
        receive(&mut answer, Instant::now()).await
    }

    /// Does as [`Self::submit`], for work that follows a request's commit. It waits only for what
    /// is left of one wait since the request `began`. If that ends first, the item stays in the
    /// queue, and a failure of its batch is logged.
    pub async fn submit_follow_up<C, F, A>(
        &self,
        began: Instant,
        context: &C,
        key: K,
        item: I,
        run: fn(C, K, Vec<I>) -> F,
    ) -> Result<O>
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<A>> + Send + 'static,
        A: Into<Answers<O>> + 'static,
    {
        let mut answer = self.enqueue(context, key, item, run)?;
        let outcome = receive(&mut answer, began).await;
        if !answer.is_terminated() {
            let queue = self.name;
            self.background.spawn(answer.map(move |late| {
                if let Ok(Err(error)) = late {
                    tracing::warn!(queue, "a batch failed after its request had ended: {error}");
                }
            }));
        }
        outcome
    }

    fn enqueue<C, F, A>(
        &self,
        context: &C,
        key: K,
        item: I,
        run: fn(C, K, Vec<I>) -> F,
    ) -> Result<oneshot::Receiver<Result<O>>>
    where
        C: Clone + Send + 'static,
        F: Future<Output = Result<A>> + Send + 'static,
        A: Into<Answers<O>> + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let mut queues = lock(&self.queues);
        let queue = queues.entry(key).or_insert_with(|| {
            let urgent = self.bulk_throttle.as_ref().map(BulkThrottle::urgent_task);
            let batches = run_batches(
                self.name,
                (self.queues.clone(), self.small_batches.clone()),
                context.clone(),
                key,
                run,
            );
            self.background.spawn(batches.map(move |()| drop(urgent)));
            VecDeque::new()
        });
        if queue.len() >= MAX_QUEUED {
            return Err(Code::Busy.into());
        }
        queue.push_back((item, reply));
        Ok(answer)
    }
}

/// Waits for an item's answer, or gives `busy` once [`MAX_WAIT`] has passed since `began`.
async fn receive<O>(answer: &mut oneshot::Receiver<Result<O>>, began: Instant) -> Result<O> {
    let answer = timeout_at((began + MAX_WAIT).into(), answer).await.map_err(|_| Code::Busy)?;
    answer.unwrap_or_else(|_| Err(anyhow!("a batch ended without an answer").into()))
}

/// Separates one item's error from the batch's. A refusal becomes the inner error, which is that
/// item's answer. `busy` or a failure becomes the outer one and fails the batch, whose transaction
/// MySQL may have rolled back.
pub fn isolate_refusal<T>(outcome: Result<T>) -> Result<Result<T>> {
    match outcome {
        Err(error) if error.is_transient() => Err(error),
        outcome => Ok(outcome),
    }
}

/// Splits items, in order, into parts that weigh at most `max`. A heavier item gets a part of its
/// own.
pub fn split<T>(items: Vec<T>, max: usize, weigh: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut parts, mut load) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        let weight = weigh(&item);
        load += weight;
        match parts.last_mut().filter(|_| load <= max) {
            Some(part) => part.push(item),
            None => {
                parts.push(vec![item]);
                load = weight;
            }
        }
    }
    parts
}

#[cfg(test)]
mod tests;
