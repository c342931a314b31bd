//! Generates load over many connections, and measures its throughput and latency.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use hyper::body::Bytes;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::{
    task::unconstrained,
    time::{sleep_until, timeout},
};

use crate::{crowd_client::CrowdConnection, http::Connection};

/// How many times the benchmark that is running measures each alternative.
pub static ROUNDS: AtomicUsize = AtomicUsize::new(3);
/// A round that takes longer than this is stuck.
const ROUND_TIMEOUT: Duration = Duration::from_secs(600);

/// A load profile says where requests go, over how many connections, and how fast.
#[derive(Clone, Copy)]
pub struct LoadProfile<'a> {
    /// Connections alternate between these two addresses, which may be the same.
    pub addresses: [&'a str; 2],
    pub connections: usize,
    /// A rate makes the load open-loop: each request has a scheduled time, and its latency counts
    /// from then. With `None`, a connection sends its next request as soon as it has an answer.
    pub per_second: Option<u32>,
}

impl<'a> LoadProfile<'a> {
    pub fn at(address: &'a str, connections: usize) -> Self {
        Self { addresses: [address; 2], connections, per_second: None }
    }
}

/// A measurement holds the throughput and latency of one round of load.
pub struct Measurement {
    /// The response bodies are in the order of the requests.
    pub answers: Vec<Bytes>,
    pub per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
}

impl Measurement {
    /// Computes the figures for `count` operations done since `began`, from their latencies.
    pub fn from_latencies(mut latencies: Vec<Duration>, count: usize, began: Instant) -> Self {
        let per_second = count as f64 / began.elapsed().as_secs_f64();
        latencies.sort();
        let [p50_ms, p99_ms] =
            [50, 99].map(|percent| latencies[latencies.len() * percent / 100].as_secs_f64() * 1e3);
        Self { answers: Vec::new(), per_second, p50_ms, p99_ms }
    }

    /// Combines two steps that the same people took, one after the other. Their times add up, and so
    /// do their percentiles, which only estimate those of the whole.
    pub fn followed_by(self, next: Self) -> Self {
        Self {
            answers: next.answers,
            per_second: (self.per_second.recip() + next.per_second.recip()).recip(),
            p50_ms: self.p50_ms + next.p50_ms,
            p99_ms: self.p99_ms + next.p99_ms,
        }
    }

    /// Prints one line of figures. `unit` names what was counted, such as "claims".
    pub fn report(&self, name: &str, unit: &str) {
        let Self { per_second, p50_ms, p99_ms, .. } = self;
        println!(
            "  {name:<28}{per_second:>6.0} {unit}/s   p50 {p50_ms:.2} ms   p99 {p99_ms:.1} ms"
        );
    }

    /// Measures several alternatives ("sides", each a name and a unit) by calling `round` with the
    /// index of each in turn. Prints every round, the medians, and the ratio of the first side to
    /// each other. Each round starts with a different side, because the tables grow meanwhile.
    /// Returns each side's median rate.
    pub async fn compare<const SIDES: usize>(
        sides: [(&str, &str); SIDES],
        mut round: impl AsyncFnMut(usize) -> Result<Self>,
    ) -> Result<[f64; SIDES]> {
        let (rounds, mut measurements) =
            (ROUNDS.load(Ordering::Relaxed), sides.map(|_| Vec::new()));
        for number in 1..=rounds {
            let order = sides.into_iter().enumerate().cycle();
            for (side, (name, unit)) in
                order.skip((number - 1) * SIDES.div_ceil(rounds)).take(SIDES)
            {
                let measurement = round(side).await?;
                measurement.report(&format!("{name}, round {number}"), unit);
                measurements[side].push(Self { answers: Vec::new(), ..measurement });
            }
        }
        for (measurements, (name, unit)) in measurements.iter_mut().zip(sides) {
            measurements.sort_by(|a, b| a.per_second.total_cmp(&b.per_second));
            measurements[rounds / 2].report(&format!("{name}, median"), unit);
        }
        for (other, (name, _)) in measurements.iter().zip(sides).skip(1) {
            let ratio = measurements[0][rounds / 2].per_second / other[rounds / 2].per_second;
            println!("  {} is {ratio:.2} times {name}", sides[0].0);
        }
        Ok(measurements.map(|side| side[rounds / 2].per_second))
    }

    /// Measures a single workload several times, and prints every round and the median.
    pub async fn rounds(
        name: &str,
        unit: &str,
        mut round: impl AsyncFnMut() -> Result<Self>,
    ) -> Result<()> {
        Self::compare([(name, unit)], async |_| round().await).await.map(drop)
    }
}

/// Shuffles with a fixed seed. Real shoppers do not arrive in the order that they signed up in, and
/// that order would be unrealistically easy on MySQL's indexes.
pub fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.shuffle(&mut StdRng::seed_from_u64(1));
    items
}

/// Posts each form to `path` once, with the cookie that is paired with it.
pub async fn post(
    profile: LoadProfile<'_>,
    path: &str,
    forms: &[(&str, String)],
) -> Result<Measurement> {
    let post = async |connection: &mut CrowdConnection, index: usize| {
        let (cookie, form) = &forms[index];
        Ok(connection.post(path, cookie, form).await?.body)
    };
    let open = async |address: &str| CrowdConnection::open(address, None).await;
    measure(profile, connect(profile, open).await?, forms.len(), post).await
}

/// Calls `exchange` once for each index below `count`, spread over the profile's connections, and
/// measures the calls.
pub async fn repeat(
    profile: LoadProfile<'_>,
    count: usize,
    exchange: impl AsyncFn(&mut Connection, usize) -> Result<Bytes>,
) -> Result<Measurement> {
    // The answer is copied, so that it does not keep the connection's whole buffer alive.
    let exchange = async |connection: &mut Connection, index| {
        Ok(Bytes::copy_from_slice(&exchange(connection, index).await?))
    };
    measure(profile, connect(profile, Connection::open).await?, count, exchange).await
}

pub async fn connect<C>(
    profile: LoadProfile<'_>,
    open: impl AsyncFn(&str) -> Result<C>,
) -> Result<Vec<C>> {
    let opening = stream::iter(0..profile.connections).map(|n| open(profile.addresses[n % 2]));
    opening.buffered(500).try_collect().await
}

/// Does as [`repeat`], on connections of any kind that are already open.
pub async fn measure<C>(
    profile: LoadProfile<'_>,
    connections: Vec<C>,
    count: usize,
    exchange: impl AsyncFn(&mut C, usize) -> Result<Bytes>,
) -> Result<Measurement> {
    let began = Instant::now();
    let next = std::cell::Cell::new(0);
    let work = async |mut connection: C| {
        let mut done = Vec::new();
        while next.get() < count {
            let (index, mut sent) = (next.replace(next.get() + 1), Instant::now());
            if let Some(rate) = profile.per_second {
                sent = began + Duration::from_secs(1) * index as u32 / rate;
                sleep_until(sent.into()).await;
            }
            let answer = exchange(&mut connection, index).await?;
            done.push((index, sent.elapsed(), answer));
        }
        anyhow::Ok(done)
    };
    // Once a task has spent its budget, tokio turns its every read away. This one has thousands of
    // connections, and would poll each of them in vain.
    let all = unconstrained(try_join_all(connections.into_iter().map(work)));
    let mut done = timeout(ROUND_TIMEOUT, all).await??.concat();
    let measurement = Measurement::from_latencies(
        done.iter().map(|(_, latency, _)| *latency).collect(),
        count,
        began,
    );
    done.sort_by_key(|(index, ..)| *index);
    Ok(Measurement {
        answers: done.into_iter().map(|(.., answer)| answer).collect(),
        ..measurement
    })
}
