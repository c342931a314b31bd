//! Accepts connections, and closes those that are slow or idle. `axum::serve` would not close them,
//! nor set TCP_NODELAY.

use std::{collections::HashMap, convert::Infallible, io, net::IpAddr, sync::Arc, time::Duration};

use axum::Router;
use dibs_web::{Peer, Site};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream, lookup_host},
    sync::Semaphore,
    time::timeout,
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::{
    hang_up::{self, WatchedStream},
    min_rate_body::MinRateBody,
};

/// The listen backlog is large because a crowd connects in the same second. The system may cap it
/// lower.
const BACKLOG: u32 = 16_384;
const MAX_HEADER_BYTES: usize = 32 << 10;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const FULL: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\n\
    content-type: application/problem+json\r\ncontent-length: 141\r\n\r\n\
    {\"status\":503,\"title\":\"Service Unavailable\",\"code\":\"busy\",\"request_id\":\"\",\
    \"detail\":\"Too many connections.\",\"message\":\"Too many connections.\"}";

#[derive(Clone, Copy, Debug)]
pub struct Connections {
    pub most: u32,
    /// The idle timeout. It bounds the wait for a request's headers, for the start of its body, and
    /// for a client that has stopped reading.
    pub idle_timeout: Duration,
}

pub async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until `stopping`, then lets the requests in flight finish.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    limits: Connections,
    site: &Site,
    stopping: &CancellationToken,
) {
    let mut http = http1::Builder::new();
    // Allow half-closing, so that a client that hangs up cannot cancel its request between a commit
    // and the work that must follow it. Only a report is given up: see `hang_up`.
    http.timer(TokioTimer::new())
        .half_close(true)
        .header_read_timeout(limits.idle_timeout)
        .max_buf_size(MAX_HEADER_BYTES);
    let (connections, places) =
        (GracefulShutdown::new(), Arc::new(Semaphore::new(limits.most as usize)));
    let mut shares = HashMap::<IpAddr, Arc<()>>::new();
    while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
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
            tokio::spawn(timeout(Duration::from_secs(1), reject_busy(stream)));
            continue;
        };
        _ = stream.set_nodelay(true);
        let watched = WatchedStream::new(stream);
        let mut stream = TimeoutWriter::new(watched.clone());
        stream.set_timeout(Some(limits.idle_timeout));
        let router = router.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(Peer(peer.ip()));
            let hung_up =
                hang_up::is_for_report(&request).then(|| Box::pin(watched.clone().hung_up()));
            let request = request.map(|body| MinRateBody::new(body, limits.idle_timeout));
            let answer = router.clone().oneshot(request);
            async move {
                let answered = match hung_up {
                    None => answer.await,
                    Some(hung_up) => tokio::select! {
                        answered = answer => answered,
                        () = hung_up => return Err(io::Error::from(io::ErrorKind::ConnectionAborted)),
                    },
                };
                answered.map_err(|never: Infallible| -> io::Error { match never {} })
            }
        });
        let serving =
            connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
        tokio::spawn(async move {
            _ = serving.await;
            drop((place, share));
        });
    }
    drop(listener);
    _ = timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
}

/// Answers `busy` on a connection that is over the limit, and then drains it. Closing with the
/// request unread would reset the connection, and could lose the response.
async fn reject_busy(mut stream: TcpStream) -> io::Result<u64> {
    metrics::counter!("dibs_refusals_total", "code" => "busy").increment(1);
    stream.read_u8().await?;
    stream.write_all(FULL).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
