//! A worker process is killed while it has a card payment at each step of its life.

use dibs_pretend_stripe::{
    Events,
    Moment::{After, Before},
    Operation::{CreateRefund, CreateSession, ExpireSession, ReadSession},
};
use rustix::process::Signal;
use sqlx::Executor;

use crate::support::{App, CardSale};

#[tokio::test]
async fn card_payments_and_refunds_survive_a_kill_between_any_two_steps() {
    let ((app, stripe), folder) = (App::with_idle_stripe().await, tempfile::tempdir().unwrap());
    let mut worker =
        app.process(folder.path(), &["--roles", "worker", "--stripe-url", stripe.url()]).await;
    // Each group is in a shop of its own, so that the calls that hang leave room for the rest.
    let (sale, refunds) =
        (CardSale::open(&app, &stripe, &[5]).await, CardSale::open(&app, &stripe, &[2]).await);
    let refunded = <[_; 2]>::from(tokio::join!(refunds.payer(0), refunds.payer(0)));
    let (closing, taken, read) = tokio::join!(sale.winner(0), sale.winner(0), sale.winner(0));
    let mut starting = [sale.order(0).await, sale.order(0).await];
    sale.stop_polling().await;

    // An event about a call that hangs would have another job finish its step.
    stripe.set_faults(|faults| faults.events = Events::Dropped);
    let mut pauses = Vec::new();
    for (index, moment) in [Before, After].into_iter().enumerate() {
        let mut pause = stripe.pause(CreateRefund, moment);
        refunds.settle(&refunded[index], "refund").await.expect(200);
        pause.reached().await;
        pauses.push(pause);

        let (winner, mut pause) = (&starting[index], stripe.pause(CreateSession, moment));
        tokio::select! {
            page = winner.buyer.payment_page(&winner.order) => panic!("{page} came through"),
            () = pause.reached() => {}
        }
        pauses.push(pause);
    }
    let mut expiring = stripe.pause(ExpireSession, After);
    sale.settle(&closing, "cancel").await.expect(200);
    expiring.reached().await;
    stripe.set_faults(|faults| faults.events = Events::Sent);
    let mut reading = stripe.pause(ReadSession, After);
    sale.pay(&read);
    reading.reached().await;
    // With its sale locked, a payment is recorded and can't yet pay for its order.
    let mut blocker = app.mysql().await;
    blocker.execute("BEGIN; SELECT id FROM flash_sales FOR UPDATE").await.unwrap();
    sale.pay(&taken);
    sale.reach(&taken, "unpaid: taken; 5000 kept").await;

    worker.signal(Signal::KILL);
    worker.wait();
    drop((pauses, expiring, reading));
    blocker.execute("ROLLBACK").await.unwrap();
    app.engine.start_workers();

    for winner in &mut starting {
        winner.page = winner.buyer.payment_page(&winner.order).await;
        sale.pay(winner);
    }
    for winner in starting.iter().chain([&taken, &read]) {
        sale.reach(winner, "paid: paid; 5000 kept").await;
    }
    for winner in &refunded {
        refunds.reach(winner, "refunded: refunded order_refunded; 0 kept").await;
        assert_eq!(stripe.session(&winner.page).unwrap().refunds().len(), 1);
    }
    sale.stop_polling().await;
    assert_eq!(sale.outcome(&closing).await, "cancelled: ; 0 kept");
    let statuses = Vec::from_iter(stripe.ledger().iter().map(|session| session.status()));
    assert!(statuses.len() == 7 && !statuses.contains(&"open"), "{statuses:?}");
    app.assert_books_balance().await;
}
