//! Serves one connection, and closes it if it is slow or idle.

use std::{convert::Infallible, io, net::IpAddr, sync::Arc, time::Duration};

use axum::Router;
use dibs_web::Peer;
use futures_util::FutureExt;
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::Watcher,
};
use tokio::{net::TcpStream, time::timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::{
    direct::{DirectCalls, Function},
    hang_up::{self, WatchedStream},
    min_rate_body::MinRateBody,
};

const MAX_HEADER_BYTES: usize = 32 << 10;

/// What a port serves.
#[derive(Clone)]
pub struct Service {
    pub router: Router,
    pub(super) direct: Option<Arc<DirectCalls>>,
}

impl From<Router> for Service {
    fn from(router: Router) -> Self {
        Self { router, direct: None }
    }
}

pub struct Connection {
    pub peer: IpAddr,
    pub service: Service,
    pub idle_timeout: Duration,
    pub shutdown: Watcher,
}

impl Connection {
    /// Makes the TLS handshake, all of which must fit in the idle timeout, and then serves.
    pub async fn serve_tls(self, stream: TcpStream, tls: TlsAcceptor, stopping: CancellationToken) {
        let handshake = Box::pin(timeout(self.idle_timeout, tls.accept(stream)));
        let stream = match stopping.run_until_cancelled(handshake).await {
            Some(Ok(Ok(stream))) => WatchedStream::new(stream),
            _ => return,
        };
        self.serve(stream).await;
    }

    pub fn serve(self, watched: WatchedStream) -> impl Future<Output = ()> + Send {
        let Self { peer, service: Service { router, direct }, idle_timeout, shutdown } = self;
        let mut stream = TimeoutWriter::new(watched.clone());
        stream.set_timeout(Some(idle_timeout));
        let service = service_fn(move |request: Request<Incoming>| {
            let mut request = request.map(|body| MinRateBody::new(body, idle_timeout));
            if let Some((function, direct)) = Function::called_by(&request).zip(direct.as_ref()) {
                return direct.clone().serve(function, Peer(peer), request).map(Ok).left_future();
            }
            request.extensions_mut().insert(Peer(peer));
            let hung_up =
                hang_up::is_for_report(&request).then(|| Box::pin(watched.clone().hung_up()));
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
            }.right_future()
        });
        let mut http = http1::Builder::new();
        // Allow half-closing, so that a client that hangs up cannot cancel its request between a
        // commit and the work that must follow it. Only a report is given up: see `hang_up`.
        http.timer(TokioTimer::new())
            .half_close(true)
            .header_read_timeout(idle_timeout)
            .max_buf_size(MAX_HEADER_BYTES);
        let serving =
            shutdown.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
        serving.map(drop)
    }
}
