//! Runs the example configuration from `docs/` in a real nginx, with only its addresses, paths and
//! one rate changed.

use std::{fs, process::Stdio};

use futures_util::future::join_all;
use reqwest::Method;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;
use tokio::{io::AsyncWriteExt, net::TcpStream};

use crate::support::{Answer, App, Authority, Client, PASSWORD, eventually, free_port};

#[tokio::test]
async fn nginx_caches_limits_routes_and_shows_a_busy_page() {
    let (app, scratch) = (App::start().await, tempfile::tempdir().unwrap());
    let (folder, port) = (scratch.path(), free_port());
    let (at, url) = (folder.display().to_string(), format!("https://127.0.0.1:{port}"));
    let [web_port, grab_port] = [free_port(), free_port()].map(|port| format!("127.0.0.1:{port}"));
    let settings = ["--public-url", &url, "--trusted-proxies=127.0.0.1", "--listen"];
    let _web = app.process(folder, &[&settings[..], &[&web_port]].concat()).await;
    let grab = app.process(folder, &[&settings[..], &[&grab_port, "--roles=grab"]].concat()).await;

    let authority = Authority::new(folder);
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {at}/{it};"))
        .concat();
    let mut example = include_str!("../../../../docs/nginx.conf").to_owned();
    for (from, to) in [
        ("127.0.0.1:3000", web_port),
        ("127.0.0.1:3001", grab_port),
        ("listen 443", format!("listen 127.0.0.1:{port}")),
        ("/etc/ssl/dibs", at.clone()),
        // Debian's package makes these folders, and nginx would not make a missing parent.
        ("/var/lib/nginx", at.clone()),
        ("/var/log/nginx", at.clone()),
        ("/etc/nginx", at.clone()),
        ("/run/nginx.pid", format!("{at}/pid")),
        ("user www-data;", "user root; daemon off; master_process off;".into()),
        ("http {", format!("http {{ {temporary}")),
        ("/var/www/dibs", at.clone()),
        ("rate=5000r/s", "rate=1r/s".into()),
        ("burst=20000", "burst=200".into()),
    ] {
        assert!(example.contains(from), "{from}");
        example = example.replace(from, &to);
    }
    fs::write(folder.join("nginx.conf"), example).unwrap();
    fs::write(folder.join("mime.types"), "types { text/html html; }").unwrap();
    fs::write(folder.join("busy.html"), include_str!("../../../../docs/busy.html")).unwrap();
    let files = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
    let mut nginx = tokio::process::Command::new("nginx");
    nginx
        .args(["-e", &format!("{at}/error.log"), "-c", &format!("{at}/nginx.conf")])
        .stdin(Stdio::null());
    let _nginx = nginx.kill_on_drop(true).spawn().unwrap();
    let visitor = Client::trusting(&url, &authority.pem);
    eventually("nginx listens", async || {
        Answer::try_to(visitor.request(Method::GET, "/healthz")).await.is_ok()
    })
    .await;

    // More clients than Debian's nginx has connections for are in the middle of a TLS handshake.
    let mut crowd = Vec::new();
    for _ in 0..1_000 {
        let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).await.unwrap();
        stream.write_all(b"\x16").await.unwrap();
        crowd.push(stream);
    }
    Client::trusting(&url, &authority.pem).page("/healthz").await.expect(200);
    assert!(!fs::read_to_string(folder.join("error.log")).unwrap().contains("not enough"));
    drop(crowd);

    let (shop, ana) = (app.shop().await, visitor.register("ana").await);
    let lunch = shop.publish(json!({})).await;
    let (page, stock) =
        (format!("/drops/{}", lunch.id), format!("/fn/drop?drop={}&language=en", lunch.id));
    let style = format!("{}/dibs.css", dibs::http::assets::PATH);
    for (caller, path) in [(&visitor, &page), (&ana, &stock), (&ana, &style)] {
        eventually(&format!("{path} is cached"), async || {
            caller.page(path).await.expect(200).header("x-cache") == "HIT"
        })
        .await;
    }
    let code = lunch.grab(&ana).await.expect(201).field("code");
    assert!(
        ana.page(&page).await.text.contains(&code)
            && !visitor.page(&page).await.text.contains(&code)
    );
    assert!(
        visitor.with_cookie("dibs_language=zh-CN").page(&page).await.text.contains("登录后抢券")
    );
    let form = visitor.request(Method::POST, "/sign-in").header("origin", &url);
    Answer::to(form.form(&[("login", "ana"), ("password", PASSWORD)])).await.expect(303);

    // With the grab node gone, cached pages, the busy page and the merchant's pages still work.
    drop(grab);
    visitor.page(&page).await.expect(200);
    assert!(ana.submit(&page, &[]).await.expect(503).text.contains("We’re very busy"));
    let refused = lunch.ask_ticket(&ana).await;
    assert_eq!((refused.gist().as_str(), refused.header("retry-after")), ("503 busy", "1"));

    let mut flood = Vec::new();
    for _ in 0..10 {
        flood.extend(join_all((0..30).map(|_| visitor.page("/healthz"))).await);
    }
    assert!(flood.iter().any(|answer| answer.status == 503 && answer.text.contains("very busy")));
    visitor.with_cookie(&shop.owner.cookie).page(&shop.path).await.expect(200);
}
