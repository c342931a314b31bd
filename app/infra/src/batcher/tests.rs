use futures_util::future::join_all;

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
