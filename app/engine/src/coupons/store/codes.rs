//! Makes a coupon's code from its id, and finds the id again, so that codes need no index.
//!
//! A code is the id under a keyed permutation of all possible codes. Without the key, the codes that
//! were issued are as good as random ones, and a guess is no likelier to hit one. The keys are read
//! from MySQL whenever they are used, so no node can have the wrong ones after a rotation or a restore.

use std::{collections::HashSet, sync::Arc};

use anyhow::Context;
use dibs_domain::{
    code::{ALPHABET, CouponCode, LENGTH},
    coupon::Coupon,
    id::CouponId,
};
use dibs_infra::{
    Result,
    db::{self, Columns, Conn},
    permutation::Permutation,
    sql::Sql,
};
use sqlx::{
    Executor,
    mysql::{MySqlConnectOptions, MySqlRow},
};

/// One of the keys, which are the settings `code_key:000001` and on. The newest makes new codes.
#[derive(Clone)]
pub struct CodeKey(Arc<Permutation>);

impl CodeKey {
    /// The SQL expression for the newest key, which [`Self::parse`] reads.
    pub const NEWEST: &str =
        "(SELECT value FROM settings WHERE name LIKE 'code_key:%' ORDER BY name DESC LIMIT 1)";

    /// Reads every key, the newest first.
    pub async fn all(conn: &mut Conn) -> Result<Vec<Self>> {
        let select =
            Sql::new("SELECT value FROM settings WHERE name LIKE 'code_key:%' ORDER BY name DESC");
        select.fetch(conn).await?.iter().map(|row| Self::parse(row.text("value")?)).collect()
    }

    pub fn parse(stored: &str) -> Result<Self> {
        let mut key = [0; 32];
        hex::decode_to_slice(stored, &mut key).context("a key for codes is damaged")?;
        Ok(Self(Arc::new(Permutation::new(&key, ALPHABET.len() as u32, LENGTH as u32))))
    }

    pub fn code_of(&self, id: CouponId) -> CouponCode {
        CouponCode::from_number(self.0.apply(id.0.into()))
    }

    fn id_of(&self, code: &CouponCode) -> Option<CouponId> {
        self.0.invert(code.number()?).try_into().ok().map(CouponId)
    }
}

/// Adds a key, under which all later coupons get their codes. The older keys go on finding theirs.
pub async fn start_new_code_key(database: &MySqlConnectOptions) -> anyhow::Result<()> {
    let insert = sqlx::query(
        "INSERT INTO settings (name, value) SELECT CONCAT('code_key:', LPAD(COUNT(*) + 1, 6, '0')), ? \
         FROM settings WHERE name LIKE 'code_key:%'",
    );
    let key = hex::encode(rand::random::<[u8; 32]>());
    Ok(db::connect(database).await?.execute(insert.bind(key)).await.map(drop)?)
}

/// The coupons that may have some codes. Any code leads to some id, so a coupon is a match only if
/// its row has the code too.
pub struct CodeMatches {
    codes: HashSet<CouponCode>,
    ids: Vec<CouponId>,
}

impl CodeMatches {
    pub async fn read(conn: &mut Conn, codes: &[&CouponCode]) -> Result<Self> {
        let rows = match Self::select(codes) {
            Some(select) => select.fetch(conn).await?,
            None => Vec::new(),
        };
        Self::from_rows(&rows, codes)
    }

    /// Selects the keys, and the ids of those of the codes that release 1 drew at random. Returns `None`
    /// if no code has the form of a coupon's.
    pub fn select(codes: &[&CouponCode]) -> Option<Sql> {
        let random = Vec::from_iter(codes.iter().filter(|it| it.is_random()).map(|it| it.as_str()));
        (!random.is_empty()).then(|| {
            Sql::new("SELECT value AS code_key, 0 AS id FROM settings WHERE name LIKE 'code_key:%'")
                .then(" UNION ALL SELECT NULL, coupon_id FROM random_codes FORCE INDEX (PRIMARY) WHERE code")
                .among(random)
        })
    }

    /// Reads the rows of [`Self::select`].
    pub fn from_rows(rows: &[MySqlRow], codes: &[&CouponCode]) -> Result<Self> {
        let mut ids = Vec::new();
        for row in rows {
            match row.maybe_text("code_key")?.map(CodeKey::parse).transpose()? {
                Some(key) => ids.extend(codes.iter().filter_map(|code| key.id_of(code))),
                None => ids.push(row.number("id")?),
            }
        }
        Ok(Self { codes: codes.iter().copied().cloned().collect(), ids })
    }

    pub fn codes(&self) -> &HashSet<CouponCode> {
        &self.codes
    }

    /// Returns the ids that the codes lead to. Test their coupons with [`Self::accepts`].
    pub fn candidates(&self) -> &[CouponId] {
        &self.ids
    }

    /// Says whether a coupon has one of the codes.
    pub fn accepts(&self, coupon: &Coupon) -> bool {
        self.codes.contains(&coupon.code)
    }

    /// Returns the condition that the coupon `c` has one of the codes.
    pub fn condition(&self) -> Sql {
        let ids = Sql::new("c.id").among(self.ids.iter().map(|id| id.0));
        ids.then(" AND c.code").among(self.codes.iter().map(CouponCode::as_str))
    }
}
