//! Tests of the mail and the text that carry a code.

use serde_json::json;

use crate::support::{App, Inbox};

fn runs_of_six_or_more_digits(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| run.len() >= 6).collect()
}

#[tokio::test]
async fn a_code_is_the_only_long_number_in_a_branded_message_that_tells_of_no_account() {
    let (inbox, app) = Inbox::with_idle_app(|_| {}).await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let look = json!({ "name": "Hotline 4008123123", "colour": "#ffee00" });
    let shop_id = shop.owner.patch(&shop.path, look).await.expect(200).field("id");
    let ask = async |to: &str| {
        visitor.post("/login-codes", json!({ "to": to, "shop_id": shop_id })).await
    };
    let known = app.email_of(&shop.owner).await;
    let mut ids = Vec::new();
    for to in [known.as_str(), " Email: New@X.example ", "phone:(202) 555-0143", "late@x.example"] {
        ids.push(ask(to).await.expect(202).field("id"));
    }
    for to in ["", "kai", "email:kai@", "phone:12", "customer:7", "phone:+8613800138000"] {
        assert_eq!(ask(to).await.gist(), "422 invalid to", "{to}");
    }
    app.age_login_code(&ids[3], 600).await;
    let stored = format!(
        "SELECT COUNT(*) FROM jobs WHERE payload LIKE '%\"{}\"%' OR payload LIKE '%new@x%'",
        app.code_with_id(&ids[1]).await
    );
    assert_eq!(app.count(&stored).await, 0);
    let app = app.with_workers();
    app.finish_jobs().await;
    assert_eq!(inbox.tries("late@x.example"), 0);

    let mut wordings = Vec::new();
    for (to, id) in [known.as_str(), "new@x.example"].into_iter().zip(&ids) {
        let (mail, code) = (inbox.take(to).await, app.code_with_id(id).await);
        assert_eq!(runs_of_six_or_more_digits(&mail.subject), [code.as_str()]);
        assert!(mail.html.contains("background:#ffee00") && mail.html.contains(&code));
        // The minutes that are left may differ.
        wordings.push(format!("{}{}", mail.subject, mail.body).replace(char::is_numeric, ""));
    }
    assert_eq!(wordings[0], wordings[1]);

    let (text, code) = (app.nth_text_to("+12025550143", 1).await, app.code_with_id(&ids[2]).await);
    assert_eq!(runs_of_six_or_more_digits(&text), [code.as_str()]);
    assert!(text.starts_with("Hotline") && text.ends_with(&format!("\n@127.0.0.1 #{code}")));
    let cookie = visitor.submit_login_code(&ids[2], &code).await.expect(200).cookie();
    assert_eq!(visitor.with_cookie(&cookie).get("/account").await.field("phone"), "+12025550143");
}

#[tokio::test]
async fn without_a_mail_server_the_code_is_in_the_folder() {
    let app = App::start().await.with_workers();
    let (_, code) = app.new_login_code(&app.visitor(), super::KAI).await;
    app.finish_jobs().await;
    let file = app.options.mail.folder.read_dir().unwrap().next().unwrap().unwrap();
    let mail = std::fs::read_to_string(file.path()).unwrap();
    assert!(mail.contains(&format!("Subject: {code} is your code for Dibs")), "{mail}");
}
