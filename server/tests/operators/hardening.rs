//! Tests of web security: CSRF, headers, body limits, escaping, error pages and redirects.

use axum::routing::get;
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, PASSWORD};

#[tokio::test]
async fn a_post_from_another_site_does_nothing() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({})).await;
    for (name, value) in [("origin", "https://other.example"), ("sec-fetch-site", "cross-site")] {
        for path in [
            format!("/api/v1{}/end", drop.path),
            drop.path.clone(),
            "/fn/grab".into(),
            "/sign-out".into(),
        ] {
            let request = drop.owner.request(Method::POST, &path).header(name, value);
            Answer::to(request.form(&[("command", "end")])).await.expect(403);
        }
    }
    assert_eq!(drop.stored().await["state"], "published");
}

#[tokio::test]
async fn every_answer_carries_the_security_headers() {
    let app = App::start().await;
    for path in
        ["/", "/nowhere", "/api/v1/wallet", &format!("{}/dibs.css", dibs::http::assets::PATH)]
    {
        let answer = app.visitor().page(path).await;
        assert!(
            answer.header("content-security-policy").starts_with("default-src 'self'"),
            "{path}"
        );
        assert_eq!(answer.header("x-content-type-options"), "nosniff");
        assert_eq!(answer.header("referrer-policy"), "same-origin");
    }
}

#[tokio::test]
async fn assets_come_compressed_and_may_be_kept_for_good() {
    let app = App::start().await;
    for name in ["dibs.css", "islands.js", "islands_bg.wasm"] {
        let path = format!("{}/{name}", dibs::http::assets::PATH);
        let ask = || app.visitor().request(Method::GET, &path);
        let plain = ask().send().await.unwrap().bytes().await.unwrap();
        let packed = ask().header("accept-encoding", "br, gzip").send().await.unwrap();
        assert_eq!(packed.headers()["cache-control"], "public, max-age=31536000, immutable");
        assert_eq!(packed.headers()["content-encoding"], "gzip");
        assert_eq!(packed.headers()["vary"], "Accept-Encoding");
        let mut unpacked = flate2::write::GzDecoder::new(Vec::new());
        std::io::copy(&mut &*packed.bytes().await.unwrap(), &mut unpacked).unwrap();
        assert!(unpacked.finish().unwrap() == plain, "{name}");
    }
}

#[tokio::test]
async fn oversized_and_broken_bodies_are_refused_at_every_door() {
    let app = App::start().await;
    let post = |path, body: String| {
        let request = app.visitor().request(Method::POST, path).body(body);
        Answer::to(request.header("content-type", "application/x-www-form-urlencoded"))
    };
    for path in ["/api/v1/accounts", "/register", "/fn/grab"] {
        post(path, "x".repeat((1 << 20) + 1)).await.expect(413);
        post(path, "[{".into()).await.expect(422);
    }
    assert_eq!(app.visitor().get("/accounts").await.gist(), "405 method_not_allowed");
}

#[tokio::test]
async fn what_people_type_stays_text_on_every_page() {
    let app = App::start().await;
    let nasty = r#"</textarea></title>"'><img src=x>&lt;"#;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "name": nasty, "terms": nasty, "skus": [nasty] })).await;
    let link = drop.grab(&shop.owner).await.field("link").replace(&app.url, "");
    let (public, edit) = (format!("/drops/{}", drop.id), format!("{}/edit", drop.path));
    for path in [
        "/",
        "/wallet",
        &link,
        &public,
        &shop.path,
        &drop.path,
        &edit,
        &format!("{}/activity", shop.path),
        &format!("{}/offers", shop.path),
        &format!("{}/search?q=textarea", shop.path),
        &format!("{}/give", shop.path),
        &format!("{}/poster?template={}", shop.path, drop.id),
    ] {
        let page = shop.owner.page(path).await.expect(200).text;
        assert!(
            page.contains("&lt;img src=x&gt;&amp;lt;") && !page.contains("<img src=x"),
            "{path}"
        );
    }
}

#[tokio::test]
async fn a_failure_or_a_panic_shows_a_request_id_and_nothing_else() {
    async fn explode() -> &'static str {
        panic!("the launch codes")
    }
    let routes =
        dibs::http::routes().route("/explode", get(explode)).route("/api/explode", get(explode));
    let app = App::serve(App::start().await.options, routes).await;
    let (drop, ana) = (app.shop().await.publish(json!({})).await, app.shopper().await);
    let ticket = drop.ticket(&ana).await;
    app.sql("RENAME TABLE coupons TO elsewhere").await;

    for path in ["/explode", "/api/explode", "/wallet", "/api/v1/wallet"] {
        let answer = ana.page(path).await.expect(500);
        assert!(
            answer.text.contains(&format!("quote request {}.", answer.header("x-request-id"))),
            "{path}"
        );
        assert!(
            !answer.text.contains("launch") && !answer.text.contains("coupons"),
            "{}",
            answer.text
        );
    }
    let grab = ana.submit("/fn/grab", &[("drop", &drop.id), ("ticket", &ticket)]).await;
    assert!(
        grab.json["Err"]["code"] == "internal" && !grab.text.contains("coupons"),
        "{}",
        grab.text
    );
    let plain = ana.submit(&format!("/drops/{}", drop.id), &[("ticket", &ticket)]).await;
    assert!(plain.expect(500).text.contains(&ticket), "the next press must carry the same ticket");
    app.sql("RENAME TABLE elsewhere TO coupons").await;
    drop.claim(&ana, &ticket).await.expect(201);
}

#[tokio::test]
async fn signed_out_visitors_share_one_cacheable_page_in_each_language() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({})).await;
    let path = format!("/drops/{}", drop.id);
    let (first, second) = (app.visitor().page(&path).await, app.visitor().page(&path).await);
    assert_eq!((&first.text, first.header("set-cookie")), (&second.text, ""));
    assert!(
        first.header("cache-control").starts_with("public")
            && !first.text.contains("name=\"ticket\"")
    );
    assert_eq!(drop.owner.page(&path).await.header("cache-control"), "private, no-store");

    for (accepted, cookie, word) in [
        ("fr, zh-TW;q=0.8, en;q=0.5", "", "用验证码登录即可参加"),
        ("zh;q=0.1, en-GB", "", "Sign in with a code to take part"),
        ("zh-CN", "dibs_language=en", "Sign in with a code to take part"),
    ] {
        let request = app.visitor().with_cookie(cookie).request(Method::GET, &path);
        assert!(
            Answer::to(request.header("accept-language", accepted)).await.text.contains(word),
            "{accepted}"
        );
    }
}

#[tokio::test]
async fn signing_in_leads_only_to_this_site() {
    let app = App::start().await;
    app.visitor().register("ana").await;
    for (next, location) in [
        ("/drops/1", "/drops/1"),
        ("https://other.example", "/"),
        ("//other.example", "/"),
        ("/%5Cother.example", "/"),
        ("/%09/other.example", "/"),
    ] {
        let fields = [("login", "ana"), ("password", PASSWORD)];
        assert_eq!(
            app.visitor()
                .submit(&format!("/sign-in?next={next}"), &fields)
                .await
                .header("location"),
            location
        );
    }
}
