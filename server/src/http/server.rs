//! Accepts connections, up to the node's limits. `axum::serve` has no limits, closes no slow
//! connection, and does not set TCP_NODELAY.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use dibs_engine::certificates;
use dibs_web::Site;
use futures_util::{
    FutureExt, StreamExt,
    stream::{self, BoxStream},
};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream, lookup_host},
    sync::Semaphore,
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{
    connection::{Connection, Service},
    hang_up::WatchedStream,
};

/// The listen backlog is large because a crowd connects in the same second. The system may cap it
/// lower.
const BACKLOG: u32 = 16_384;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\n\
    content-type: application/problem+json\r\ncontent-length: 141\r\n\r\n\
    {\"status\":503,\"title\":\"Service Unavailable\",\"code\":\"busy\",\"request_id\":\"\",\
    \"detail\":\"Too many connections.\",\"message\":\"Too many connections.\"}";

#[derive(Clone, Copy, Debug)]
pub struct Connections {
    pub most: u32,
    /// The idle timeout. It bounds a TLS handshake, and the wait for a request's headers, for the
    /// start of its body, and for a client that has stopped reading.
    pub idle_timeout: Duration,
}

/// A port, and what is served on it.
pub struct Listener {
    pub socket: TcpListener,
    pub service: Service,
    pub is_tls: bool,
}

pub async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves plain HTTP on one port, as [`serve_all`] does.
pub async fn serve(
    socket: TcpListener,
    service: Service,
    limits: Connections,
    site: &Site,
    stopping: &CancellationToken,
) {
    serve_all(vec![Listener { socket, service, is_tls: false }], limits, site, stopping).await;
}

/// Serves until `stopping`, then lets the requests in flight finish. The ports share the limits, and
/// a connection counts from before its handshake.
pub async fn serve_all(
    listeners: Vec<Listener>,
    limits: Connections,
    site: &Site,
    stopping: &CancellationToken,
) {
    let mut arrivals = stream::select_all(listeners.into_iter().map(arrivals_at));
    let (connections, places) =
        (GracefulShutdown::new(), Arc::new(Semaphore::new(limits.most as usize)));
    let mut shares = HashMap::<IpAddr, Arc<()>>::new();
    while let Some(Some(arrival)) = stopping.run_until_cancelled(arrivals.next()).await {
        let Arrival { accepted, service, is_tls } = arrival;
        let (stream, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::error!("could not accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        if shares.len() > limits.most as usize * 2 {
            shares.retain(|_, share| Arc::strong_count(share) > 1);
        }
        // Each connection holds a clone of its address's `Arc`, which therefore counts them. No
        // address may have over half of all connections.
        let share =
            site.direct_client(peer.ip()).map(|address| shares.entry(address).or_default().clone());
        let is_fair = share
            .as_ref()
            .is_none_or(|share| Arc::strong_count(share) - 1 <= limits.most.div_ceil(2) as usize);
        let Some(place) = places.clone().try_acquire_owned().ok().filter(|_| is_fair) else {
            metrics::counter!("dibs_refusals_total", "code" => "busy").increment(1);
            // Over TLS an answer would cost a handshake, which is the work that the limit bounds.
            if !is_tls {
                tokio::spawn(timeout(Duration::from_secs(1), reject_busy(stream)));
            }
            continue;
        };
        _ = stream.set_nodelay(true);
        let (idle_timeout, shutdown) = (limits.idle_timeout, connections.watcher());
        let connection = Connection { peer: peer.ip(), service, idle_timeout, shutdown };
        let release = move |()| drop((place, share));
        if !is_tls {
            tokio::spawn(connection.serve(WatchedStream::new(stream)).map(release));
        } else if let Some(tls) = certificates::tls_config(&site.engine.certificates) {
            tokio::spawn(connection.serve_tls(stream, tls.into(), stopping.clone()).map(release));
        }
    }
    drop(arrivals);
    _ = timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
}

/// A new connection, with what its port serves.
struct Arrival {
    accepted: io::Result<(TcpStream, SocketAddr)>,
    service: Service,
    is_tls: bool,
}

fn arrivals_at(listener: Listener) -> BoxStream<'static, Arrival> {
    let Listener { socket, service, is_tls } = listener;
    Box::pin(stream::poll_fn(move |cx| {
        let arrival = |accepted| Some(Arrival { accepted, service: service.clone(), is_tls });
        socket.poll_accept(cx).map(arrival)
    }))
}

/// Answers `busy` on a connection that is over the limit, and then drains it. Closing with the
/// request unread would reset the connection, and could lose the response.
async fn reject_busy(mut stream: TcpStream) -> io::Result<u64> {
    stream.read_u8().await?;
    stream.write_all(FULL).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
