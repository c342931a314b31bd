//! `dibs serve`: starts the engine, the workers and the HTTP server, and stops them on a signal or
//! when a newer Dibs migrates the database.

use std::{
    io::{IsTerminal, Write, stdout},
    net::SocketAddr,
};

use anyhow::{Context, Result};
use dibs_engine::{
    Engine, Options, certificates,
    identity::operator,
    notify::mail,
    ops::{demo::SignIn, status},
};
use dibs_web::{Site, Texts};
use rustix::{
    process::{Resource, Rlimit, getrlimit, setrlimit},
    system::uname,
};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;

use super::{https::Ports, pretend_stripe};
use crate::{
    config::Config,
    http::{self, Listener},
    private::Servers,
    telemetry::metrics,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Web,
    Grab,
    Worker,
}

pub async fn run(config: &Config, with_demo: bool, roles: &[Role]) -> Result<()> {
    let stopping = CancellationToken::new();
    // Closing the terminal also stops Dibs. Under nohup there is no terminal, so SIGHUP stays
    // ignored.
    let hangup = stdout().is_terminal().then(SignalKind::hangup);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup) {
        let (mut signal, stopping) = (signal(kind)?, stopping.clone());
        tokio::spawn(async move {
            signal.recv().await;
            tracing::info!("finishing what is in flight, then stopping");
            stopping.cancel();
        });
    }
    // A crowd needs more connections than the usual soft limit of 1,024 allows.
    let files = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });

    let mut servers = Servers::default();
    let outcome = serve(config, with_demo, roles, &mut servers, &stopping).await;
    servers.stop().await;
    outcome
}

async fn serve(
    config: &Config,
    with_demo: bool,
    roles: &[Role],
    servers: &mut Servers,
    stopping: &CancellationToken,
) -> Result<()> {
    let Some(sockets) = stopping.run_until_cancelled(servers.start(config)).await.transpose()?
    else {
        return Ok(());
    };
    let listener = listen(&config.listen, "DIBS_LISTEN").await?;
    let bound = listener.local_addr()?;
    let has_visitors = roles.iter().any(|role| *role != Role::Worker);
    let ports = if has_visitors { Ports::open(&config.https).await? } else { None };
    let settings = config.site(bound);
    let options =
        Options { messages: Texts::new(&settings.public_url), ..config.engine(&sockets)? };
    let starting = stopping.run_until_cancelled(Engine::start(options));
    let Some(engine) = starting.await.transpose()? else { return Ok(()) };
    let mut newer_schema = engine.stop_if_schema_is_newer(stopping.clone());
    let site = Site::new(engine.clone(), settings);
    let mut greeting = greeting(&site, with_demo).await?;
    if with_demo && !mail::is_set_up(&engine.notify) {
        let folder = config.data_dir()?.path().join("mail");
        greeting += &format!(
            "\nThe demo's emails, with their codes and links, are files in {}\n",
            folder.display()
        );
    }
    let demo_pages = pretend_stripe::start_for_demo(config, &site, with_demo).await?;
    certificates::start(&engine.certificates).await?;
    greeting += &about_https(&site, bound);
    if let Some(address) = &config.metrics_listen {
        let (listener, stopping) =
            (listen(address, "DIBS_METRICS_LISTEN").await?, stopping.clone());
        greeting += &format!("\nMetrics are at http://{}/metrics\n", listener.local_addr()?);
        let router = metrics::start(engine.clone())?;
        let (limits, site) = (config.limits.connections(), site.clone());
        tokio::spawn(async move {
            http::serve(listener, router.into(), limits, &site, &stopping).await
        });
    }
    // Standard output may be closed, which is no reason to stop.
    _ = writeln!(stdout(), "{greeting}");

    let name = format!("{}:{}", uname().nodename().to_string_lossy(), bound.port());
    let role_names = roles.iter().map(|role| role.to_string()).collect();
    status::start_monitor(&engine.ops, name, role_names);
    if roles.contains(&Role::Worker) {
        engine.start_workers();
    }
    // A node with only the worker role has no routes, but still answers health checks.
    let routes = match (roles.contains(&Role::Web), roles.contains(&Role::Grab)) {
        (true, _) => http::routes(),
        (false, true) => http::grab_routes(),
        (false, false) => axum::Router::new(),
    };
    let mut service = http::with_layers(&site, routes, config.limits.requests())?;
    service.router = service.router.merge(demo_pages);
    let mut listeners =
        Vec::from_iter(ports.into_iter().flat_map(|it| it.listeners(&site, &service)));
    listeners.push(Listener { socket: listener, service, is_tls: false });
    http::serve_all(listeners, config.limits.connections(), &site, stopping).await;
    engine.stop().await;
    newer_schema.try_recv().map_or(Ok(()), Err)
}

async fn listen(address: &str, setting: &str) -> Result<TcpListener> {
    let advice =
        || format!("could not listen on {address}; set {setting} to a free address and port");
    http::listen(address).await.with_context(advice)
}

/// Says what else to know about a node that has a domain.
fn about_https(site: &Site, bound: SocketAddr) -> String {
    let Some(status) = certificates::status(&site.engine.certificates) else {
        return String::new();
    };
    let mut text = format!("\nOn this machine it also answers at http://{bound}\n");
    if status.expires_at.is_none() {
        text += "HTTPS works once the certificate has come. This log says when, or why not.\n";
    }
    text
}

async fn greeting(site: &Site, with_demo: bool) -> Result<String> {
    let url = &site.settings.public_url;
    let mut greeting = format!("\nDibs is running at {url}\n");
    if with_demo {
        let demo = site.engine.seed_demo().await.context("could not set up the demo")?;
        greeting += &format!("\nSign in to the demo at {url}/sign-in\n");
        for (role, SignIn { username, password }) in
            [("Merchant", demo.merchant), ("Shopper ", demo.shopper)]
        {
            greeting += &format!("  {role}  username: {username:<13}  password: {password}\n");
        }
    }
    if let Some(token) = operator::setup_token(&site.engine.identity).await? {
        greeting += "\nThere is no operator yet. This link makes one, and works once:\n";
        greeting += &format!("  {url}/setup/{token}\n");
    }
    Ok(greeting)
}
