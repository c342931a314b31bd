//! Tests of the sign-in page, and of the ways on for someone who has forgotten their password.

use std::{net::Ipv4Addr, thread::available_parallelism};

use reqwest::Method;
use serde_json::json;

use super::by_code;
use crate::support::{Answer, App, Inbox, PASSWORD, Shop, eventually};

#[tokio::test]
async fn a_guest_signs_in_by_code_or_password_or_registers_and_keeps_the_win() {
    let (_inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "who": "anyone" })).await;
    let place = format!("/drops/{}", drop.id);
    let (sign_in, register) = (format!("/sign-in?next={place}"), format!("/register?next={place}"));
    app.visitor().register("ana").await;
    for way in ["code", "password", "register"] {
        let guest = app.guest().await;
        let won = drop.grab(&guest).await.expect(201).field("code");
        let page = guest.page(&sign_in).await.expect(200).text;
        assert!(page.find("name=\"to\"").unwrap() < page.find("name=\"login\"").unwrap());
        guest.page(&register).await.expect(200);
        let done = match way {
            "code" => by_code(&app, &guest, &sign_in, " Kai@X.example").await,
            "password" => guest.submit(&sign_in, &[("login", "ana"), ("password", PASSWORD)]).await,
            _ => guest.submit(&register, &[("username", "ben"), ("password", PASSWORD)]).await,
        };
        assert_eq!(done.header("location"), place, "{way}");
        let owner = guest.with_cookie(&done.cookie());
        assert_eq!(owner.get("/wallet").await.items()[0]["code"], won, "{way}");
        owner.page(&sign_in).await.expect(303);
    }
    shop.customer("7").await.page(&sign_in).await.expect(200);

    let invitations = format!("{}/invitations", shop.path);
    let link = shop.owner.post(&invitations, json!({ "role": "cashier" })).await.field("link");
    let (join, guest) = (link.strip_prefix(&app.url).unwrap(), app.guest().await);
    assert!(guest.page(join).await.expect(200).text.contains("Sign in with a code"));
    let done = by_code(&app, &guest, &format!("/sign-in?next={join}"), "cy@x.example").await;
    let cashier = guest.with_cookie(&done.cookie());
    cashier.submit(done.header("location"), &[]).await.expect(303);
    cashier.page(&format!("{}/till", shop.path)).await.expect(200);
}

#[tokio::test]
async fn a_site_that_can_deliver_no_code_offers_none() {
    let app = App::start_with(|options| options.sms.url = None).await;
    let page = app.visitor().page("/sign-in").await.text;
    assert!(page.contains("name=\"login\"") && !page.contains("name=\"to\""));
    assert!(!app.visitor().page("/forgot").await.text.contains("with a code"));
}

#[tokio::test]
async fn links_lead_back_to_the_drop_from_another_browser_and_an_unverified_account_stays_shut() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let place = format!("/drops/{}", app.shop().await.publish(json!({})).await.id);
    let register = async |name: &str| {
        let email = format!("{name}@x.example");
        let fields = [("username", name), ("password", PASSWORD), ("email", email.as_str())];
        app.visitor().submit(&format!("/register?next={place}"), &fields).await.expect(303);
        inbox.take(&email).await.link("/verify/")
    };
    let (link, unused_link) = (register("ana").await, register("ben").await);
    let sign_in = app.visitor().page(&link).await.expect(303).header("location").to_owned();
    assert!(app.visitor().page(&sign_in).await.text.contains("would make a separate account"));
    let done = app.visitor().submit(&sign_in, &[("login", "ana"), ("password", PASSWORD)]).await;
    let ana = app.visitor().with_cookie(&done.cookie());
    assert_eq!(ana.submit(done.header("location"), &[]).await.header("location"), place);
    assert!(ana.page(&unused_link).await.expect(403).text.contains("/sign-out?next="));

    let mut pages = Vec::new();
    for email in ["ben@x.example", "nobody@x.example", "ana@x.example"] {
        let asked =
            app.visitor().submit(&format!("/forgot?next={place}"), &[("email", email)]).await;
        pages.push(app.visitor().page(asked.header("location")).await.expect(200).text);
    }
    assert!(pages[0] == pages[1] && pages[1] == pages[2]);
    for words in
        ["If you never verified yours", "you get a new account", "its owner can also invite"]
    {
        assert!(pages[0].contains(words), "{words}");
    }
    let link = inbox.take("ana@x.example").await.link("/reset/");
    let reset = app.visitor().submit(&link, &[("password", "battery staple")]).await;
    assert_eq!(reset.header("location"), place);

    let anew = app.sign_in_by_code(&app.visitor(), "email:ben@x.example").await;
    assert_ne!(anew.get("/account").await.field("username"), "ben");
    assert_eq!(anew.page(&unused_link).await.header("location"), place);
}

#[tokio::test]
async fn an_owner_is_served_before_the_registrations_and_guesses_that_came_first() {
    let app = App::start().await;
    Shop::open(app.visitor().register("ana").await).await;
    let cores = (available_parallelism().unwrap().get() / 2).max(1) as u32;
    let crowd = |path: &str, name: &str| {
        let visitor = app.visitor();
        Vec::from_iter((0..60 * cores).map(|n| {
            let body = json!({ name: format!("someone-{name}-{n}"), "password": PASSWORD });
            let address = Ipv4Addr::from_bits((10 << 24) | n).to_string();
            let request = visitor.api(Method::POST, path).header("x-forwarded-for", address);
            tokio::spawn(Answer::to(request.json(&body)))
        }))
    };
    let crowds = [crowd("/accounts", "username"), crowd("/session", "login")];
    let is_served = async || crowds.iter().all(|crowd| crowd.iter().any(|it| it.is_finished()));
    eventually("both crowds were being served", is_served).await;
    app.visitor().sign_in("ana", PASSWORD).await.expect(200);
    assert!(crowds.iter().all(|crowd| crowd.iter().any(|it| !it.is_finished())));
    for (crowd, status) in crowds.into_iter().zip([201, 401]) {
        for request in crowd {
            request.await.unwrap().expect(status);
        }
    }
}
