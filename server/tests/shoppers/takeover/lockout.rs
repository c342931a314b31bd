//! Tests that an owner who changes a way in locks out whoever else had it.

use serde_json::{Value, json};

use super::{KAI, account_of, delete};
use crate::support::{App, Client, Inbox, PASSWORD};

const NEW: &str = "new@x.example";
const FIRST: &str = "phone:+12125550134";
const SECOND: &str = "phone:+12125550135";

/// Has a code sent, and returns it as the API takes a proof.
async fn proof(app: &App, who: &Client, to: &str) -> Value {
    let (id, code) = app.new_login_code(who, to).await;
    json!({ "code_id": id, "code": code })
}

/// Waits for a link that begins with `start`, passing over the mails with codes.
async fn link(inbox: &Inbox, to: &str, start: &str) -> String {
    loop {
        let mail = inbox.take(to).await;
        if mail.body.contains(start) {
            return mail.link(start);
        }
    }
}

async fn reset_link(app: &App, inbox: &Inbox) -> String {
    app.visitor().submit("/forgot", &[("email", KAI)]).await.expect(303);
    link(inbox, KAI, "/reset/").await
}

#[tokio::test]
async fn an_address_or_number_that_is_given_up_takes_its_sessions_and_links_with_it() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    app.shop().await;
    let enter = async |to: &str| app.sign_in_by_code(&app.visitor(), to).await;
    let (kai, by_mail) = (enter(KAI).await, enter(KAI).await);
    let (id, reset) = (account_of(&kai).await, reset_link(&app, &inbox).await);
    let change = json!({ "email": NEW, "proof": proof(&app, &kai, KAI).await });
    kai.put("/account/email", change).await.expect(200);
    let verify = link(&inbox, NEW, "/verify/").await;

    // Whoever reads a mistyped new address gets nothing from its link.
    app.shopper().await.submit(&verify, &[]).await.expect(403);
    assert!(by_mail.is_signed_in().await);
    kai.submit(&verify, &[]).await.expect(303);
    assert!(!by_mail.is_signed_in().await);
    app.visitor().submit(&reset, &[("password", PASSWORD)]).await.expect(404);

    let set_phone = async |number: &str| {
        let mut change = proof(&app, &kai, number).await;
        change["proof"] = proof(&app, &kai, NEW).await;
        kai.put("/account/phone", change).await.expect(204);
        let by_text = enter(number).await;
        assert_eq!(account_of(&by_text).await, id);
        by_text
    };
    let (by_first, by_second) = (set_phone(FIRST).await, set_phone(SECOND).await);
    assert!(!by_first.is_signed_in().await);
    delete(&kai, "/account/phone", proof(&app, &kai, NEW).await).await.expect(204);
    assert!(!by_second.is_signed_in().await);
    for former in [KAI, FIRST, SECOND] {
        assert_ne!(account_of(&enter(former).await).await, id, "{former}");
    }
    assert_eq!(account_of(&kai).await, id);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn mails_say_what_they_open_and_a_reset_cancels_the_address_that_an_intruder_left_waiting() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let visitor = app.visitor();
    let (id, code) = app.new_login_code(&visitor, KAI).await;
    assert!(inbox.take(KAI).await.body.contains("sign in as you at 127.0.0.1"));
    let kai = visitor.with_cookie(&visitor.submit_login_code(&id, &code).await.cookie());
    assert_eq!(kai.get("/account").await.json["has_password"], false);
    let first = json!({ "new_password": PASSWORD, "proof": proof(&app, &kai, KAI).await });
    kai.put("/account/password", first).await.expect(204);
    assert_eq!(kai.get("/account").await.json["has_password"], true);

    let intruder = visitor.with_cookie(&visitor.sign_in(KAI, PASSWORD).await.expect(200).cookie());
    let change = json!({ "email": NEW, "proof": { "password": PASSWORD } });
    intruder.put("/account/email", change).await.expect(200);
    let (verify, reset) = (link(&inbox, NEW, "/verify/").await, reset_link(&app, &inbox).await);
    let short = visitor.submit(&reset, &[("password", "short")]).await.expect(422);
    assert!(short.text.contains(KAI) && visitor.page(&reset).await.text.contains(KAI));
    let done = visitor.submit(&reset, &[("password", "battery staple")]).await.expect(303);
    assert!(!intruder.is_signed_in().await);

    // A borrowed browser cannot finish the change, with the old link or with a new one.
    let borrowed = visitor.with_cookie(&done.cookie());
    borrowed.submit(&verify, &[]).await.expect(404);
    assert_eq!(borrowed.post("/account/pending-email", json!({})).await.field("link"), "needless");
    assert_eq!(borrowed.get("/account").await.field("email"), KAI);
}
