//! Tests of changing and deleting an account with a code as the proof.

use reqwest::Method;
use serde_json::{Value, json};

use super::{by_code, hidden, type_code};
use crate::support::{Answer, App, Client, Inbox, PASSWORD};

const FIRST: &str = "+12125550134";
const SECOND: &str = "+12125550135";

async fn delete(who: &Client, path: &str, proof: Value) -> Answer {
    Answer::to(who.api(Method::DELETE, path).json(&proof)).await
}

#[tokio::test]
async fn an_account_with_only_a_number_changes_it_and_never_loses_its_last_way_in() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let drop = app.shop().await.publish(json!({})).await;
    let sent = drop.give(&format!("phone:{SECOND}")).await.field("code");
    let kai = app.sign_in_by_code(&app.visitor(), &format!("phone:{FIRST}")).await;
    let confirm = async |path: &str, to: &str| {
        hidden(&by_code(&app, &kai, path, to).await.expect(200), "confirmation")
    };

    // A borrowed browser proves nothing with a code to the borrower's own number.
    by_code(&app, &kai, "/account/phone", SECOND).await.expect(422);
    kai.submit("/account/phone", &[("phone", SECOND)]).await.expect(422);

    let confirmation = confirm("/account/phone", FIRST).await;
    let fields = [("confirmation", confirmation.as_str()), ("phone", "(212) 555-0135")];
    let asked = kai.submit("/account/phone", &fields).await.expect(200);
    for _ in 0..2 {
        let done = type_code(&app, &kai, "/account/phone", &asked).await;
        assert_eq!(done.header("location"), "/account?done=phone-set");
    }
    assert_eq!(kai.get("/account/export").await.json["account"]["phone"], SECOND);
    assert_eq!(kai.get("/wallet").await.items()[0]["code"], sent);
    assert_eq!(app.count("SELECT COUNT(*) FROM verified_phones").await, 1);

    let remove = "/account/phone/remove";
    let confirmation = confirm(remove, SECOND).await;
    let fields = [("confirmation", confirmation.as_str()), ("email", "kai@x.example")];
    assert!(kai.submit(remove, &fields).await.expect(409).text.contains("only way to sign in"));
    kai.submit("/account/email", &fields).await.expect(303);
    kai.submit(remove, &fields).await.expect(409);
    let mail = inbox.take("kai@x.example").await;
    assert!(mail.body.contains("…0135") && !mail.body.contains(SECOND));
    kai.submit(&mail.link("/verify/"), &[]).await.expect(303);
    let confirmation = confirm(remove, "kai@x.example").await;
    kai.submit(remove, &[("confirmation", confirmation.as_str())]).await.expect(303);
    assert_eq!(kai.get("/account").await.json["phone"], Value::Null);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_api_takes_a_code_wherever_it_takes_a_password() {
    let app = App::start().await;
    app.shop().await;
    let (first, second) = (format!("phone:{FIRST}"), format!("phone:{SECOND}"));
    let kai = app.sign_in_by_code(&app.visitor(), &first).await;
    let account = kai.get("/account").await.json;
    assert_eq!((&account["kind"], &account["phone"]), (&json!("full"), &json!(FIRST)));
    assert!(account["username"].is_string() && account["has_password"] == false);
    assert_eq!(app.guest().await.get("/account").await.field("kind"), "guest");

    let (id, code) = app.new_login_code(&kai, &first).await;
    let body = json!({ "new_password": PASSWORD, "proof": { "code": code, "code_id": id } });
    kai.put("/account/password", body.clone()).await.expect(204);
    assert_eq!(kai.put("/account/password", body).await.gist(), "422 invalid code");
    app.visitor().sign_in("+1 (212) 555-0134", PASSWORD).await.expect(200);
    let password = json!({ "password": PASSWORD });
    assert_eq!(delete(&kai, "/account/phone", password.clone()).await.gist(), "409 conflict");
    let body = json!({ "email": "kai@x.example", "proof": password });
    assert_eq!(kai.put("/account/email", body).await.field("link"), "no_mail_server");

    let ana = app.visitor().register("ana").await;
    for (number, gist) in [(&first, "409 conflict"), (&second, "204")] {
        let (id, code) = app.new_login_code(&ana, number).await;
        let body = json!({ "code_id": id, "code": code, "proof": password });
        assert_eq!(ana.put("/account/phone", body).await.gist(), gist);
    }
    let (_, foreign) = app.new_login_code(&kai, &second).await;
    assert_eq!(
        delete(&kai, "/account", json!({ "code": foreign })).await.gist(),
        "422 invalid code"
    );
    assert_eq!(delete(&kai, "/account", json!({})).await.gist(), "422 invalid password");
    delete(&ana, "/account/phone", password).await.expect(204);

    let (_, code) = app.new_login_code(&kai, &first).await;
    delete(&kai, "/account", json!({ "code": code })).await.expect(204);
    assert!(!kai.is_signed_in().await);
    let traces =
        "SELECT (SELECT COUNT(phone) FROM accounts) + (SELECT COUNT(*) FROM verified_phones)";
    assert_eq!(app.count(traces).await, 0);
}
