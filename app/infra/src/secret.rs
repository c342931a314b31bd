//! The installation's one secret, from which a key is derived for each purpose.

use anyhow::ensure;
use hkdf::Hkdf;
use sha2::Sha256;
use sqlx::{MySqlConnection, mysql::MySqlConnectOptions};
use std::{fmt, str::FromStr, sync::Arc};

use crate::{
    db::{self, CircuitBreaker, Conn, Db},
    migrate, settings,
};

const MIN_CHARS: usize = 32;
const FINGERPRINT: &str = "secret_fingerprint";
const LASTING: &str = "lasting_secret";

#[derive(Clone)]
pub struct Secret {
    keys: Hkdf<Sha256>,
    text: Arc<str>,
}

impl Secret {
    /// Makes the text of a new, random secret.
    pub fn generate() -> String {
        hex::encode(rand::random::<[u8; 32]>())
    }

    /// Returns the secret as it was given, for a backup to carry.
    pub fn reveal(&self) -> &str {
        &self.text
    }

    /// Derives the key for a purpose.
    pub fn key<const BYTES: usize>(&self, purpose: &str) -> [u8; BYTES] {
        let mut key = [0; BYTES];
        self.keys.expand(purpose.as_bytes(), &mut key).expect("keys are far below HKDF's limit");
        key
    }

    /// Derives a key as hexadecimal text, for a link or a password.
    pub fn token<const BYTES: usize>(&self, purpose: &str) -> String {
        hex::encode(self.key::<BYTES>(purpose))
    }

    /// Derives a credential that is shown once and stored only as a hash. A repeat of its request,
    /// which brings the same idempotency key, is given the same one. With no key, it is random.
    pub fn token_for(&self, id: u64, idempotency_key: Option<&str>) -> String {
        let idempotency_key = idempotency_key.map_or_else(Self::generate, str::to_owned);
        self.token::<24>(&format!("credential {id} {idempotency_key}"))
    }

    /// Returns a second secret, which MySQL holds and which is made on first use. It is for
    /// low-risk links that must outlive a rotation of the main secret.
    pub async fn lasting(conn: &mut Conn) -> crate::Result<Self> {
        loop {
            match settings::get(conn, LASTING).await? {
                Some(text) => return Ok(text.parse()?),
                None => settings::set_once(conn, LASTING, &Self::generate()).await?,
            };
        }
    }

    /// Rotates the installation to this secret. Sessions and sealed tokens, such as links to verify
    /// or reset, end with the old secret. Nothing else rests on it. Returns `false` if this one was
    /// in force already.
    pub async fn take_over(&self, database: &MySqlConnectOptions) -> anyhow::Result<bool> {
        migrate::check(database).await?;
        let mut conn = Db::new(database.clone(), CircuitBreaker::default()).conn().await?;
        let old = settings::get(&mut conn, FINGERPRINT).await?;
        self.adopt(&mut db::connect(database).await?).await?;
        Ok(old != Some(self.token::<16>("fingerprint")))
    }

    /// Stores this secret's fingerprint, so that from now on only nodes with this secret can start.
    pub async fn adopt(&self, conn: &mut MySqlConnection) -> sqlx::Result<()> {
        settings::replace(conn, FINGERPRINT, &self.token::<16>("fingerprint")).await
    }

    /// Fails if the database was set up with another secret. This node would then turn away every
    /// session and sealed token, so it must not start. The first node to start stores its
    /// fingerprint.
    pub async fn check_fingerprint(&self, db: &Db) -> anyhow::Result<()> {
        let (mut conn, ours) = (db.conn().await?, self.token::<16>("fingerprint"));
        settings::set_once(&mut conn, FINGERPRINT, &ours).await?;
        ensure!(
            settings::get(&mut conn, FINGERPRINT).await? == Some(ours),
            "this database was set up with another secret; set DIBS_SECRET to that one \
             (if it was generated, it is in the file `secret` in the first node's data folder), \
             or change to this one with `dibs rotate-secret`"
        );
        Ok(())
    }
}

impl FromStr for Secret {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        ensure!(text.chars().count() >= MIN_CHARS, "a secret needs {MIN_CHARS} characters or more");
        Ok(Self { keys: Hkdf::new(Some(b"dibs"), text.as_bytes()), text: text.into() })
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}
