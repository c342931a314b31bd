use std::future::ready;

use futures_util::FutureExt;
use tokio::sync::oneshot;

use super::*;

const LONG: Duration = Duration::from_secs(3_600);

#[tokio::test]
async fn a_load_that_an_invalidation_overtook_is_not_served_to_later_callers() {
    let (cache, (finish, slow)) = (LocalCache::new(LONG), oneshot::channel());
    let mut first = Box::pin(cache.get(1, slow.map(|value| Ok(value.unwrap()))));
    let mut second = Box::pin(cache.get(1, ready(Ok("never loaded"))));
    assert!((&mut first).now_or_never().is_none() && (&mut second).now_or_never().is_none());
    cache.invalidate(&1);
    finish.send("old").unwrap();
    assert_eq!([first.await.unwrap(), second.await.unwrap()], ["old", "old"]);
    assert_eq!(cache.get(1, ready(Ok("new"))).await.unwrap(), "new");
    assert_eq!(cache.get(1, ready(Ok("newer"))).await.unwrap(), "new");
}

#[tokio::test]
async fn an_expired_value_is_served_only_in_an_outage_and_only_to_callers_who_allow_it() {
    let cache = LocalCache::with_stale_fallback(Duration::ZERO);
    let get = async |in_outage, loaded: Result<u8, Code>| {
        cache.get_or(in_outage, (), ready(loaded.map_err(Into::into))).await.ok()
    };
    assert_eq!(get(InOutage::Fail, Ok(1)).await, Some(1));
    assert_eq!(get(InOutage::ServeStale, Ok(2)).await, Some(2));
    assert_eq!(get(InOutage::Fail, Err(Code::Busy)).await, None);
    assert_eq!(get(InOutage::ServeStale, Err(Code::Busy)).await, Some(2));
    assert_eq!(get(InOutage::ServeStale, Err(Code::NotFound)).await, None);
    assert_eq!(get(InOutage::ServeStale, Err(Code::Busy)).await, None);
}
