//! Tests of warming up the Redis gates, and of the lease that the warm-up runs under.

use std::time::Duration;

use dibs_engine::claims::warm_up;
use serde_json::json;

use crate::support::{App, eventually, in_minutes};

const LONG: Duration = Duration::from_secs(600);

#[tokio::test]
async fn gates_that_open_within_three_days_are_warmed_and_a_live_one_is_never_reset() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.node(0).await);
    let in_days = |days: i64| json!({ "opens_at": in_minutes(days * 1440 - 5), "closes_at": in_minutes(9000) });
    let ids = [
        shop.publish(in_days(3)).await.id,
        shop.sale(&[("A", 7, 1)], in_days(3)).await.offers.remove(0),
        shop.publish(in_days(4)).await.id,
        shop.sale(&[("B", 7, 1)], in_days(4)).await.offers.remove(0),
        shop.draft(in_days(1)).await.id,
    ];
    let key = |index: usize| format!("~gate:{{{}}}:stock", ids[index]);
    let gates = async || {
        app.redis::<Vec<Option<i64>>>(&["MGET", &key(0), &key(1), &key(2), &key(3), &key(4)]).await
    };
    assert!(warm_up::run(&app.engine.claims).await.unwrap());
    assert_eq!(gates().await, [Some(10), Some(7), None, None, None]);
    assert!(app.redis::<i64>(&["TTL", &key(1)]).await > 3 * 86_400);

    app.redis::<()>(&["DECRBY", &key(1), "3"]).await;
    let (here, there) =
        tokio::join!(warm_up::run(&app.engine.claims), warm_up::run(&other.engine.claims));
    assert!(here.unwrap() | there.unwrap());
    assert_eq!(gates().await[1], Some(4));
    let while_held = app
        .engine
        .leases()
        .hold("warm-up", LONG, |_| {
            tokio::spawn(async move { warm_up::run(&other.engine.claims).await })
        })
        .await;
    assert!(!while_held.unwrap().unwrap().unwrap());
}

#[tokio::test]
async fn a_task_nests_leases_and_re_enters_its_own_which_others_cannot_take() {
    let app = App::start().await;
    let leases = app.engine.leases();
    let is_free = async |name: &'static str| {
        let leases = leases.clone();
        tokio::spawn(async move { leases.hold(name, LONG, async |_| ()).await })
            .await
            .unwrap()
            .is_some()
    };
    let token = async || app.redis::<Option<String>>(&["GET", "~lease:a"]).await;
    let first = leases.hold("a", LONG, async |a| {
        let under_a = a.leases();
        let inner = under_a.hold("b", LONG, async |b| {
            b.leases().hold("a", LONG, async |_| is_free("b").await).await
        });
        assert_eq!(inner.await, Some(Some(false)));
        assert_eq!([is_free("a").await, is_free("b").await], [false, true]);
        token().await.unwrap()
    });
    let first = first.await.unwrap();
    assert_eq!(token().await, None);
    assert_ne!(leases.hold("a", LONG, async |_| token().await.unwrap()).await.unwrap(), first);
}

#[tokio::test]
async fn a_lease_is_renewed_while_work_goes_on_and_its_loss_is_noticed() {
    let app = App::start().await;
    let leases = app.engine.leases();
    let work = leases.hold("a", Duration::from_secs(8), async |lease| {
        // Only a renewal of the lease can bring this TTL back down.
        app.redis::<()>(&["EXPIRE", "~lease:a", "600"]).await;
        eventually("it was renewed", async || app.redis::<i64>(&["TTL", "~lease:a"]).await <= 8)
            .await;
        assert!(!lease.is_lost());
        app.redis::<()>(&["SET", "~lease:a", "another's", "EX", "600"]).await;
        eventually("the loss was noticed", async || lease.is_lost()).await;
    });
    work.await.unwrap();
    assert_eq!(app.redis::<String>(&["GET", "~lease:a"]).await, "another's");
    assert!(app.redis::<i64>(&["TTL", "~lease:a"]).await > 8);
}
