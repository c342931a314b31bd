//! `dibs backup`, `dibs restore` and `dibs rotate-secret`.

use std::{
    fs::File,
    io::{Write, stderr},
    path::{self, Path},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use dibs_engine::{
    Secret,
    ops::{
        backup::{self, Backup, Written},
        nightly,
    },
};

use super::resealing;
use crate::{config::Config, private::Sockets};

const PROGRESS_EVERY: Duration = Duration::from_secs(2);
/// No audit can find a payment whose row is not in the backup, so a restore says who must look.
const CARD_PAYMENTS: &str = " Card payments that began after the backup are at Stripe, but not here: \
    have each shop that takes cards compare its Stripe dashboard with its orders. Once it serves, \
    this installation can refund through their keys, so run no second copy of it.";

/// Writes a backup to `file`. The file appears only once it is complete, and only its owner can
/// read it.
pub async fn backup(config: &Config, sockets: &Sockets, file: &Path) -> Result<String> {
    let (name, path) = (file.display(), path::absolute(file)?);
    ensure!(!path.exists(), "{name} is already there; give a new name");
    let (database, secret) = (config.database(sockets)?, config.secret()?);
    // The reserve applies only on the data folder's disk. The operator who names another disk may
    // fill it.
    let disks = config.data_dir().ok().map(|folder| config.upkeep.disks(folder.path()));
    let disks = disks.filter(|disks| disks.is_on_data_disk(&path));
    let Written { rows, bytes } =
        backup::write_file(&database, &secret, &path, disks.as_ref(), &mut progress()).await?;
    nightly::note_backup(&database, &path, bytes).await;
    Ok(format!(
        "Backed up {rows} rows to {name}. It holds the secret and every coupon's code: keep it private."
    ))
}

pub fn open(file: &Path) -> Result<Backup<File>> {
    Backup::open(File::open(file).with_context(|| format!("could not read {}", file.display()))?)
}

pub async fn restore(config: &Config, sockets: &Sockets, backup: Backup<File>) -> Result<String> {
    let database = config.database(sockets)?;
    // Adopt the backup's secret only if no node is running, since a running node cannot change its
    // secret.
    let takes_secret = !backup.prepare(&database).await? && config.secret.is_none();
    let secret = if takes_secret { backup.secret().to_owned() } else { config.secret()? };
    let note = match secret == backup.secret() {
        true => "",
        false => " This installation keeps its own secret, so everyone must sign in again.",
    };
    let keep_secret = || match takes_secret {
        true => config.data_dir()?.replace_secret(&secret),
        false => Ok(()),
    };
    let parsed = secret.parse().context("DIBS_SECRET")?;
    let old = Vec::from_iter(backup.secret().parse::<Secret>().ok());
    let limit = backup::transaction_limit(&database).await?;
    let rows = backup.restore(&database, (&parsed, keep_secret), limit, &mut progress()).await?;
    let resealed = resealing::reseal(&database, &old, &parsed).await?;
    let (keys, cards) = (resealed.text, if resealed.takes_cards { CARD_PAYMENTS } else { "" });
    let place = match config.database_url {
        Some(_) => "the database at DIBS_DATABASE_URL".to_owned(),
        None => config.data_dir()?.path().display().to_string(),
    };
    Ok(format!(
        "Restored {rows} rows to {place}.{note}{keys}{cards} `dibs audit` checks the books."
    ))
}

/// Changes the installation's secret. It needs the old one only to keep the sealed credentials, so it
/// also recovers from a lost secret, and can be run again if it is interrupted.
pub async fn rotate(config: &Config, sockets: &Sockets, old: Option<&str>) -> Result<String> {
    let secret = config.secret.clone().unwrap_or_else(Secret::generate);
    let parsed: Secret = secret.parse().context("DIBS_SECRET")?;
    let old = resealing::old_secrets(config, old).context("DIBS_OLD_SECRET")?;
    let database = config.database(sockets)?;
    let is_changed = parsed.take_over(&database).await?;
    let outcome: String = if config.secret.is_some() {
        "The secret is now the one in DIBS_SECRET. Give it to every node, and restart them.".into()
    } else {
        let folder = config.data_dir()?;
        folder.replace_secret(&secret)?;
        format!(
            "The new secret is in {}. Restart Dibs, and give it to any other node.",
            folder.path().join("secret").display()
        )
    };
    // Nothing is sealed under the new secret until that is safely stored.
    let resealed = resealing::reseal(&database, &old, &parsed).await?;
    ensure!(
        is_changed || resealed.count > 0,
        "DIBS_SECRET is already this installation's secret; set it to the new one first"
    );
    dibs_engine::coupons::start_new_code_key(&database).await?;
    Ok(format!("{outcome}{}", resealed.text))
}

fn progress() -> impl FnMut(&str, u64) + Send {
    let mut told_at: Option<Instant> = None;
    move |table, rows| {
        if told_at.is_none_or(|time| time.elapsed() > PROGRESS_EVERY) {
            told_at = Some(Instant::now());
            _ = writeln!(stderr(), "At {table}. Rows so far: {rows}");
        }
    }
}
