//! Keep-alive connections, and a closed-loop load over many of them.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use http::{Request, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper::{body::Bytes, client::conn::http1};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::{net::TcpStream, time::timeout};

const ROUNDS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Connection {
    sender: http1::SendRequest<Full<Bytes>>,
    host: String,
}

impl Connection {
    pub async fn open(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let (sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self { sender, host: address.to_owned() })
    }

    pub async fn send(
        &mut self,
        method: &str,
        path: &str,
        cookie: &str,
        content: (&str, Bytes),
    ) -> Result<Bytes> {
        let (status, body) = self.exchange(method, path, cookie, content).await?;
        ensure!(status.is_success(), "{path} answered {status}: {body:?}");
        Ok(body)
    }

    pub async fn exchange(
        &mut self,
        method: &str,
        path: &str,
        cookie: &str,
        (kind, body): (&str, Bytes),
    ) -> Result<(StatusCode, Bytes)> {
        let request = Request::builder().method(method).uri(path).header("host", &self.host);
        let proof = if cookie.starts_with("Bearer ") { "authorization" } else { "cookie" };
        let request = request.header(proof, cookie).header("content-type", kind);
        self.sender.ready().await?;
        let response =
            timeout(PATIENCE, self.sender.send_request(request.body(Full::new(body))?)).await??;
        Ok((response.status(), response.collect().await?.to_bytes()))
    }

    pub async fn json(
        &mut self,
        method: &str,
        path: &str,
        cookie: &str,
        body: &Value,
    ) -> Result<Value> {
        let body = ("application/json", body.to_string().into());
        Ok(serde_json::from_slice(&self.send(method, path, cookie, body).await?)?)
    }
}

pub struct Load {
    /// In the order of the requests.
    pub answers: Vec<Bytes>,
    pub per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
}

impl Load {
    /// `unit` is what was counted.
    pub fn report(&self, name: &str, unit: &str) {
        let Self { per_second, p50_ms, p99_ms, .. } = self;
        println!(
            "  {name:<28}{per_second:>6.0} {unit}/s   p50 {p50_ms:.1} ms   p99 {p99_ms:.1} ms"
        );
    }

    /// Runs each side, a name and a unit, in turn. Reports each round, the medians, and how the
    /// first side stands to the others.
    pub async fn compare<const SIDES: usize>(
        sides: [(&str, &str); SIDES],
        mut round: impl AsyncFnMut(usize) -> Result<Self>,
    ) -> Result<()> {
        let mut loads = sides.map(|_| Vec::new());
        for number in 1..=ROUNDS {
            for (side, (name, unit)) in sides.into_iter().enumerate() {
                let load = round(side).await?;
                load.report(&format!("{name}, round {number}"), unit);
                loads[side].push(Self { answers: Vec::new(), ..load });
            }
        }
        for (loads, (name, unit)) in loads.iter_mut().zip(sides) {
            loads.sort_by(|a, b| a.per_second.total_cmp(&b.per_second));
            loads[ROUNDS / 2].report(&format!("{name}, median"), unit);
        }
        for (other, (name, _)) in loads.iter().zip(sides).skip(1) {
            let ratio = loads[0][ROUNDS / 2].per_second / other[ROUNDS / 2].per_second;
            println!("  {} is {ratio:.2} times {name}", sides[0].0);
        }
        Ok(())
    }

    pub async fn rounds(
        name: &str,
        unit: &str,
        mut round: impl AsyncFnMut() -> Result<Self>,
    ) -> Result<()> {
        Self::compare([(name, unit)], async |_| round().await).await
    }
}

/// Posts each cookie's form once.
pub async fn load(
    address: &str,
    connections: usize,
    path: &str,
    forms: &[(&str, String)],
) -> Result<Load> {
    let post = async |connection: &mut Connection, index: usize| {
        let (cookie, form) = &forms[index];
        let form = ("application/x-www-form-urlencoded", Bytes::from(form.clone()));
        connection.send("POST", path, cookie, form).await
    };
    repeat(address, connections, forms.len(), post).await
}

/// Runs `exchange` for each index below `count`. A connection starts its next as soon as it has
/// an answer.
pub async fn repeat(
    address: &str,
    connections: usize,
    count: usize,
    exchange: impl AsyncFn(&mut Connection, usize) -> Result<Bytes>,
) -> Result<Load> {
    let connections = try_join_all((0..connections).map(|_| Connection::open(address))).await?;
    let next = std::cell::Cell::new(0);
    let work = async |mut connection: Connection| {
        let mut done = Vec::new();
        while next.get() < count {
            let (index, sent) = (next.replace(next.get() + 1), Instant::now());
            let answer = exchange(&mut connection, index).await?;
            // A copy, so that the answer does not hold on to the connection's whole buffer.
            done.push((index, sent.elapsed(), Bytes::copy_from_slice(&answer)));
        }
        anyhow::Ok(done)
    };
    let began = Instant::now();
    let mut done = try_join_all(connections.into_iter().map(work)).await?.concat();
    let per_second = count as f64 / began.elapsed().as_secs_f64();

    done.sort_by_key(|(_, latency, _)| *latency);
    let [p50_ms, p99_ms] =
        [50, 99].map(|percent| done[done.len() * percent / 100].1.as_secs_f64() * 1e3);
    done.sort_by_key(|(index, ..)| *index);
    Ok(Load {
        answers: done.into_iter().map(|(.., answer)| answer).collect(),
        per_second,
        p50_ms,
        p99_ms,
    })
}
