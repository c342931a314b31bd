//! The pages set a second factor up, and every way of signing in then stops at it.

use dibs_engine::identity::{accounts, sessions};
use serde_json::json;

use super::{Authenticator, EMAIL, second_step, verified_ana};
use crate::support::{Answer, App, Client, Inbox, PASSWORD};

/// Returns the text between `start` and the next `end`.
fn between<'a>(page: &'a str, start: &str, end: char) -> &'a str {
    page.split_once(start).unwrap().1.split(end).next().unwrap()
}

fn hidden(page: &Answer, name: &str) -> String {
    let tag = page.text.split("<input").find(|tag| tag.contains(&format!("name=\"{name}\"")));
    between(tag.unwrap(), "value=\"", '"').to_owned()
}

/// Checks that an answer leads to the second step with no session. Returns that step's address, and
/// the browser with the step's cookie beside the one that it had.
fn detour(browser: &Client, answer: Answer) -> (String, Client) {
    let answer = answer.expect(303);
    let cookies = Vec::from_iter(answer.headers.get_all("set-cookie"));
    assert!(
        cookies.len() == 1 && answer.cookie().starts_with("dibs_second_factor="),
        "{cookies:?}"
    );
    let both = format!("{}; {}", answer.cookie(), browser.cookie);
    (answer.header("location").to_owned(), browser.with_cookie(&both))
}

/// Types the code that the page `sent` waits for, with a double tap, and returns the second answer.
async fn type_code(app: &App, browser: &Client, path: &str, sent: &Answer) -> Answer {
    let id = hidden(sent, "code_id");
    let code = app.code_with_id(&id).await;
    let fields =
        [("step", "check"), ("to", EMAIL), ("code_id", id.as_str()), ("code", code.as_str())];
    detour(browser, browser.submit(path, &fields).await);
    browser.submit(path, &fields).await
}

#[tokio::test]
async fn no_way_of_signing_in_skips_the_second_factor() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (ana, visitor) = (verified_ana(&app, &inbox).await, app.visitor());
    let id = ana.get("/account").await.field("id");
    let sessions_of_ana = format!("SELECT COUNT(*) FROM sessions WHERE account_id = {id}");
    let early = accounts::sign_in(&app.engine.identity, "ana", PASSWORD, None).await.unwrap();

    let (path, proof) = ("/account/second-factor", [("password", PASSWORD), ("once", "1")]);
    ana.submit(path, &[("password", "a guess")]).await.expect(422);
    let shown = ana.submit(path, &proof).await.expect(200);
    let key = between(&shown.text, "secret=", '&');
    assert!(shown.text.contains("<svg") && ana.submit(path, &proof).await.text.contains(key));
    let (phone, setup) = (Authenticator::with_key(key), hidden(&shown, "setup"));
    let wrong = ana.submit(path, &[("setup", &setup), ("app_code", &phone.wrong_code())]).await;
    assert!(wrong.expect(422).text.contains(key));
    let added = ana.submit(path, &[("setup", &setup), ("app_code", &phone.code(0))]).await;
    let recovery_code = between(&added.text, "data:text/plain,", '%');
    assert!(ana.page("/account").await.text.contains("10 recovery codes left"));

    let opened = sessions::open(&app.engine.identity, [7; 16], early, Default::default()).await;
    assert!(opened.is_err(), "a sign-in that raced with the set-up gets no session");
    let again = visitor.submit("/register", &[("username", "ana"), ("password", PASSWORD)]).await;
    assert_eq!((again.status, again.header("set-cookie")), (409, ""));
    let password = [("login", "ana"), ("password", PASSWORD)];
    let (step, by_password) =
        detour(&visitor, visitor.submit("/sign-in?next=/wallet", &password).await);
    assert_eq!(step, "/sign-in/second-factor?next=%2Fwallet");
    let sent = visitor.submit("/sign-in", &[("step", "send"), ("to", EMAIL)]).await;
    detour(&visitor, type_code(&app, &visitor, "/sign-in", &sent).await);
    let (code_id, digits) = app.new_login_code(&visitor, &format!("email:{EMAIL}")).await;
    let by_api = visitor.submit_login_code(&code_id, &digits).await;
    second_step(&visitor, &by_api, &phone.wrong_code()).await.expect(401);

    // A guest keeps its session and its win until the second step is passed.
    let (shop, guest) = (app.shop().await, app.guest().await);
    let drop = shop.publish(json!({ "who": "anyone" })).await;
    let (won, page) = (drop.grab(&guest).await.field("code"), format!("/drops/{}", drop.id));
    detour(&guest, guest.submit("/sign-in", &password).await);
    let asked = guest.submit(&page, &[("step", "send"), ("to", EMAIL)]).await.expect(303);
    let waiting = guest.with_cookie(&format!("{}; {}", guest.cookie, asked.cookie()));
    let sent = waiting.page(asked.header("location")).await;
    let (step, browser) = detour(&guest, type_code(&app, &guest, &page, &sent).await);
    assert!(guest.is_signed_in().await && ana.get("/wallet").await.items().is_empty());
    assert_eq!(app.count(&sessions_of_ana).await, 1);
    assert!(browser.page(&step).await.expect(200).text.contains("one-time-code"));
    browser.submit(&step, &[("code", &phone.wrong_code())]).await.expect(401);
    let code = phone.code(1);
    for _tap in 0..2 {
        let done = browser.submit(&step, &[("code", &code)]).await.expect(303);
        assert_eq!(done.header("location"), page);
        assert_eq!(
            visitor.with_cookie(&done.cookie()).get("/wallet").await.items()[0]["code"],
            won
        );
    }
    assert_eq!((guest.is_signed_in().await, app.count(&sessions_of_ana).await), (false, 2));

    visitor.submit("/forgot", &[("email", EMAIL)]).await.expect(303);
    let link = loop {
        let mail = inbox.take(EMAIL).await;
        if mail.body.contains("/reset/") {
            break mail.link("/reset/");
        }
    };
    let (step, browser) =
        detour(&visitor, visitor.submit(&link, &[("password", "battery staple")]).await);
    assert_eq!(app.count(&sessions_of_ana).await, 0);
    let recovery = [("recovery_code", recovery_code)];
    let stale = by_password.submit(&step, &recovery).await.expect(401);
    assert!(stale.text.contains("has expired"), "the new password voids an earlier first step");
    let done = browser.submit(&step, &recovery).await.expect(303);
    assert!(visitor.with_cookie(&done.cookie()).is_signed_in().await);
    app.assert_books_balance().await;
}
