//! `dibs verify-draw`: recomputes a draw from its public data.

use std::{
    io::{Write, stdout},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use dibs_domain::{
    draw::{Hash, MAX_ENTRIES, Outcome, RankedEntry},
    id::EntryId,
};
use reqwest::{Client, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(30);
/// How often each page is requested, a second apart, while the site is busy or rate limits us.
const MAX_TRIES: u32 = 30;

#[derive(Args)]
pub struct VerifyDraw {
    /// The address of the draw's page, or of its drop or its offer
    url: Url,
    /// The commitment that you noted before it closed. Without it, the one that the site shows now is trusted
    #[arg(long, value_name = "HEX", value_parser = hash)]
    commitment: Option<Hash>,
}

#[derive(Deserialize)]
struct Draw {
    commitment: String,
    seed: Option<String>,
    entries_hash: Option<String>,
    winners: Option<u32>,
    #[serde(default)]
    entries_deleted: bool,
}

#[derive(Deserialize)]
struct List {
    items: Vec<Line>,
    next: Option<String>,
}

/// One line of the public list. A site of release 1 sends neither `excluded` nor `state`.
#[derive(Deserialize)]
struct Line {
    id: EntryId,
    rank: u32,
    won: bool,
    #[serde(default)]
    excluded: bool,
    #[serde(default)]
    state: String,
}

impl VerifyDraw {
    pub async fn run(self) -> Result<ExitCode> {
        dibs_engine::use_ring_for_tls();
        let (client, url) = (Client::builder().timeout(TIMEOUT).build()?, api_address(&self.url)?);
        let draw: Draw = fetch(&client, url.clone()).await?;
        ensure!(
            !draw.entries_deleted,
            "it can no longer be checked: the site has deleted its entries for their age"
        );
        let Some((seed, entries_hash)) = draw.seed.zip(draw.entries_hash) else {
            bail!(
                "it has not been drawn. Its commitment, to keep for later, is {}",
                draw.commitment
            );
        };
        let outcome = Outcome { seed: hash(&seed)?, entries_hash: hash(&entries_hash)? };
        let committed = self.commitment.map_or_else(|| hash(&draw.commitment), Ok)?;
        let (list, excluded) = entries(&client, url.join("draw/entries")?).await?;
        let winners =
            draw.winners.unwrap_or_else(|| list.iter().filter(|it| it.won).count() as u32);
        if let Err(flaw) = outcome.verify(committed, winners, &list) {
            writeln!(stdout(), "The draw does NOT check out: {flaw}.")?;
            return Ok(ExitCode::FAILURE);
        }
        if let Some(line) = excluded.iter().find(|line| line.state != "passed_over") {
            let id = line.id;
            writeln!(
                stdout(),
                "The draw does NOT check out: the excluded entry {id} was not passed over."
            )?;
            return Ok(ExitCode::FAILURE);
        }
        let (commitment, count) = (hex::encode(committed), list.len());
        writeln!(
            stdout(),
            "The draw checks out. Entries: {count}. Winners: {winners}.\nCommitment: {commitment}"
        )?;
        if !excluded.is_empty() {
            writeln!(stdout(), "Excluded by the shop, and passed over: {}", excluded.len())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn hash(text: &str) -> Result<Hash> {
    hex::FromHex::from_hex(text.trim()).context("a hash is 64 hexadecimal digits")
}

fn api_address(url: &Url) -> Result<Url> {
    let parts: Vec<&str> = url.path_segments().into_iter().flatten().collect();
    let claimable = parts
        .windows(2)
        .find(|pair| ["drops", "offers"].contains(&pair[0]) && pair[1].parse::<u64>().is_ok());
    let claimable = claimable
        .context("give the address of a draw, such as https://coupons.example/drops/123/draw")?;
    Ok(url.join(&format!("/api/v1/{}/draw", claimable.join("/")))?)
}

/// Fetches all the draw's entries, and sorts them by rank. It also returns the excluded ones' lines.
async fn entries(client: &Client, mut url: Url) -> Result<(Vec<RankedEntry>, Vec<Line>)> {
    let (mut all, mut excluded, mut after) = (Vec::new(), Vec::new(), Some(String::new()));
    while let Some(key) = after {
        url.query_pairs_mut().clear().append_pair("limit", "1000").append_pair("after", &key);
        let List { items, next } = fetch(client, url.clone()).await?;
        after = next.filter(|_| !items.is_empty());
        all.extend(items.iter().map(|it| RankedEntry { id: it.id, rank: it.rank, won: it.won }));
        excluded.extend(items.into_iter().filter(|line| line.excluded));
        ensure!(all.len() <= MAX_ENTRIES as usize, "the list has more entries than a draw can");
    }
    all.sort_by_key(|entry: &RankedEntry| entry.rank);
    Ok((all, excluded))
}

async fn fetch<T: DeserializeOwned>(client: &Client, url: Url) -> Result<T> {
    for _ in 0..MAX_TRIES {
        let answer = client.get(url.clone()).send().await?;
        match answer.status() {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                tokio::time::sleep(Duration::from_secs(1)).await
            }
            StatusCode::NOT_FOUND => bail!("there is no draw at {url}"),
            _ => {
                return answer
                    .error_for_status()?
                    .json()
                    .await
                    .with_context(|| format!("{url} is no draw"));
            }
        }
    }
    bail!("{url} stays busy")
}
