use futures_util::future::join_all;
use tokio::{
    sync::{Semaphore, mpsc},
    time::timeout,
};

use super::*;

async fn sizes((): (), (): (), items: Vec<bool>) -> Result<Vec<Result<usize>>> {
    assert!(!items.contains(&true), "asked to panic");
    Ok(vec![Ok(items.len()); items.len()])
}

#[tokio::test]
async fn a_crowd_goes_in_full_batches_and_the_overflow_is_busy() {
    let batcher = Batcher::new("test", &Background::new());
    let crowd = (0..=MAX_QUEUED).map(|_| batcher.submit(&(), (), false, sizes));
    let mut crowd: Vec<_> = crowd.map(Box::pin).collect();
    let refused_at_once =
        crowd.iter_mut().filter_map(|request| request.now_or_never()).collect::<Vec<_>>();
    assert_eq!(refused_at_once.len(), 1);
    assert_eq!(refused_at_once[0].as_ref().unwrap_err().code(), Some(Code::Busy));
    crowd.pop();
    assert!(join_all(crowd).await.into_iter().all(|size| size.unwrap() == MAX_BATCH));
}

#[tokio::test]
async fn a_follow_up_gets_no_second_wait_and_still_runs() {
    type Gate = (Arc<Semaphore>, mpsc::UnboundedSender<Vec<u8>>);
    async fn held((gate, begun): Gate, (): (), items: Vec<u8>) -> Result<Vec<Result<()>>> {
        begun.send(items.clone()).unwrap();
        drop(gate.acquire().await);
        Ok(vec![Ok(()); items.len()])
    }
    let batcher = Batcher::new("test", &Background::new());
    let (begun, mut batches) = mpsc::unbounded_channel();
    let gate = (Arc::new(Semaphore::new(0)), begun);
    let mut first = Box::pin(batcher.submit(&gate, (), 1, held));
    assert!((&mut first).now_or_never().is_none());
    assert_eq!(batches.recv().await.unwrap(), [1]);

    let late = batcher.submit_follow_up(Instant::now() - MAX_WAIT, &gate, (), 2, held).await;
    assert_eq!(late.unwrap_err().code(), Some(Code::Busy));
    assert!((&mut first).now_or_never().is_none(), "it waited as long as a new request");

    gate.0.add_permits(1);
    assert_eq!(timeout(Duration::from_secs(30), batches.recv()).await.unwrap().unwrap(), [2]);
    batcher.submit_follow_up(Instant::now(), &gate, (), 3, held).await.unwrap();
}

#[test]
fn parts_keep_the_order_and_fill_up_to_their_limit() {
    let parts = split(vec![2, 3, 1, 9, 4, 1, 1], 5, |weight| *weight);
    assert_eq!(parts, [vec![2, 3], vec![1], vec![9], vec![4, 1], vec![1]]);
}

#[tokio::test]
async fn a_panic_fails_one_batch_and_the_next_runs() {
    let batcher = Batcher::new("test", &Background::new());
    assert!(batcher.submit(&(), (), true, sizes).await.is_err());
    assert_eq!(batcher.submit(&(), (), false, sizes).await.unwrap(), 1);
}

#[tokio::test]
async fn a_batch_that_never_waits_still_lets_another_task_run() {
    let (other, began) = (tokio::spawn(async {}), Instant::now());
    let mut slice = TimeSlice::start();
    while !other.is_finished() {
        assert!(began.elapsed().as_secs() < 30, "the other task never ran");
        slice.yield_if_spent().await;
    }
}
