//! Tests that a form that is posted twice reports what the first post did.

use futures_util::future::join;

use super::{by_code, hidden};
use crate::support::{Answer, App, Client, Inbox, PASSWORD};

/// Posts a form twice at once and then once more, always with the cookie from before. It checks that
/// all three lead to `place`, and returns the last answer.
async fn tap(browser: &Client, path: &str, fields: &[(&str, &str)], place: &str) -> Answer {
    let (first, second) = join(browser.submit(path, fields), browser.submit(path, fields)).await;
    let last = browser.submit(path, fields).await;
    for answer in [&first, &second, &last] {
        assert_eq!(answer.header("location"), place, "{path}: {}", answer.text);
    }
    last
}

#[tokio::test]
async fn registering_verifying_changing_resetting_and_deleting_all_bear_a_double_tap() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let fields = [("username", "ana"), ("password", PASSWORD), ("email", "a@x.example")];
    let ana =
        app.visitor().with_cookie(&tap(&app.visitor(), "/register", &fields, "/").await.cookie());
    let link = inbox.take("a@x.example").await.link("/verify/");
    tap(&ana, &link, &[], "/wallet?done=verified").await;
    ana.page(&link).await.expect(303);

    let change = |new| [("current_password", PASSWORD), ("new_password", new)];
    tap(&ana, "/account", &change("battery staple"), "/account?done=password").await;
    ana.submit("/account", &change("something else")).await.expect(422);
    let other = app.visitor().sign_in("ana", "battery staple").await.expect(200).cookie();
    ana.with_cookie(&other).submit("/account", &change("battery staple")).await.expect(422);

    app.visitor().submit("/forgot", &[("email", "a@x.example")]).await.expect(303);
    let (link, chosen) = (inbox.take("a@x.example").await.link("/reset/"), "a third password");
    let reset = tap(&app.visitor(), &link, &[("password", chosen)], "/account?done=password").await;
    let ana = ana.with_cookie(&reset.cookie());
    let spent = app.visitor().submit(&link, &[("password", "a fourth one")]).await.expect(404);
    assert!(spent.text.contains("Ask for a new link"));

    let receipt = hidden(&ana.page("/account/delete").await.expect(200), "receipt");
    let fields = |password| [("receipt", receipt.as_str()), ("password", password)];
    let stranger = app.visitor().submit("/account/delete", &fields(chosen)).await;
    assert!(stranger.header("location").starts_with("/sign-in"));
    ana.submit("/account/delete", &fields("a wrong guess")).await.expect(422);
    tap(&ana, "/account/delete", &fields(chosen), "/?done=account-deleted").await;
    app.visitor().sign_in("ana", chosen).await.expect(401);
}

#[tokio::test]
async fn a_first_password_bears_a_double_tap_and_then_voids_its_confirmation() {
    let app = App::start().await;
    let kai = app.sign_in_by_code(&app.visitor(), "email:kai@x.example").await;
    let other = app.sign_in_by_code(&app.visitor(), "email:kai@x.example").await;
    let path = "/account/password";
    let confirmation = hidden(&by_code(&app, &kai, path, "kai@x.example").await, "confirmation");
    let fields = |new| [("confirmation", confirmation.as_str()), ("new_password", new)];
    app.shopper().await.submit(path, &fields(PASSWORD)).await.expect(409);
    kai.at(&app.node(16).await.url).submit(path, &fields(PASSWORD)).await.expect(409);
    kai.submit(path, &fields("short")).await.expect(422);

    tap(&kai, path, &fields(PASSWORD), "/account?done=password-set").await;
    assert_eq!((kai.is_signed_in().await, other.is_signed_in().await), (true, false));
    kai.submit(path, &fields("battery staple")).await.expect(409);
    kai.submit("/account/delete", &fields("")).await.expect(409);
    app.visitor().sign_in("kai@x.example", PASSWORD).await.expect(200);
}
