//! Tests of the code's form, as a browser without JavaScript posts it.

use super::{REFUSED, account_of, wrong};
use crate::support::{Answer, Client, Inbox};

const TO: &str = "kai@x.example";
/// The length of a code's id without its form's part.
const PLAIN_ID_CHARS: usize = 48;

/// Posts the first step, and returns the hidden `code_id` of the second.
async fn send(browser: &Client) -> String {
    let page = browser.submit("/sign-in", &[("step", "send"), ("to", " Kai@X.example")]).await;
    let text = page.expect(200).text;
    assert!(text.contains("one-time-code") && text.contains(TO), "{text}");
    let (_, rest) = text.split_once("name=\"code_id\" value=\"").unwrap();
    rest.split('"').next().unwrap().to_owned()
}

async fn check(browser: &Client, id: &str, code: &str) -> Answer {
    let fields = [("step", "check"), ("to", TO), ("code_id", id), ("code", code)];
    browser.submit("/sign-in", &fields).await
}

#[tokio::test]
async fn a_double_tap_sends_one_code_and_signs_in_but_no_other_form_can_use_the_code_again() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (guest, stranger) = (app.guest().await, app.visitor());
    let guest_id = account_of(&guest).await;
    let mistyped = guest.submit("/sign-in", &[("step", "send"), ("to", "kai@x")]).await;
    assert!(mistyped.expect(422).text.contains("value=\"kai@x\""));

    let (discarded, id) = tokio::join!(send(&guest), send(&guest));
    assert_eq!(discarded[..PLAIN_ID_CHARS], id[..PLAIN_ID_CHARS]);
    app.finish_jobs().await;
    assert_eq!(inbox.tries(TO), 1);

    // Asking again later sends the same digits, so the slower mail works too.
    app.age_login_code(&id, 31).await;
    let (id, code) = (send(&guest).await, app.code_with_id(&id).await);
    for _ in 0..2 {
        assert!(inbox.take(TO).await.subject.starts_with(&code));
    }
    let missed = check(&guest, &id, &wrong(&code)).await.expect(401).text;
    assert!(missed.contains("That code isn’t right") && missed.contains(&id));

    // Two posts race, and a third comes when the guest's cookie has ended.
    let (first, second) = tokio::join!(check(&guest, &id, &code), check(&guest, &id, &code));
    let mut browser = guest.clone();
    for answer in [first, second, check(&guest, &id, &code).await] {
        browser = guest.with_cookie(&answer.expect(303).cookie());
        assert_eq!(account_of(&browser).await, guest_id);
    }
    let sessions = format!("SELECT COUNT(*) FROM sessions WHERE account_id = {guest_id}");
    assert_eq!(app.count(&sessions).await, 1);

    for other in [discarded.as_str(), &id[..PLAIN_ID_CHARS]] {
        check(&stranger, other, &code).await.expect(401);
    }
    check(&stranger, &id, &wrong(&code)).await.expect(401);
    assert_eq!(stranger.submit_login_code(&id, &code).await.gist(), REFUSED);

    // At a shared computer, Back does not undo signing out.
    browser.delete("/session").await.expect(204);
    check(&stranger, &id, &code).await.expect(401);

    let id = send(&stranger).await;
    let code = app.code_with_id(&id).await;
    check(&stranger, &id, &code).await.expect(303);
    app.age_login_code(&id, 30).await;
    check(&stranger, &id, &code).await.expect(401);
}
