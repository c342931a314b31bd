//! The SQL for the codes themselves, which the shop's lock on its uploads guards.

use std::collections::{BTreeSet, HashSet};

use dibs_domain::{
    code::CouponCode,
    id::{ShopId, TemplateId},
    own_code,
};
use dibs_infra::{
    Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use sqlx::{Row, mysql::MySqlRow};

use super::uploads::LockedUpload;

/// A code as it was written, with what it is found by.
pub struct KeyedCode<'a> {
    pub code: &'a str,
    key: String,
}

impl<'a> KeyedCode<'a> {
    pub fn new(code: &'a str) -> Self {
        Self { code, key: own_code::key(&CouponCode::read(code)) }
    }
}

pub struct StoredCode {
    pub code: String,
    pub template: TemplateId,
    /// Its place among its template's codes, or `None` if it was taken out of the stock.
    pub number: Option<u32>,
}

/// Reads the shop's codes that differ from one of these in nothing but case, spaces or dashes.
pub async fn alike(
    conn: &mut Conn,
    shop: ShopId,
    codes: &[KeyedCode<'_>],
) -> Result<Vec<StoredCode>> {
    let select = with_keys(shop, codes.iter().map(|it| it.key.as_str()).collect());
    let read = |row: &MySqlRow| -> Result<StoredCode> {
        Ok(StoredCode {
            code: row.text("code")?.to_owned(),
            template: TemplateId(row.try_get("template_id")?),
            number: row.try_get("number")?,
        })
    };
    select.fetch(conn).await?.iter().map(read).collect()
}

/// Returns those of the typed codes that are among the shop's own codes.
pub async fn known_among(
    conn: &mut Conn,
    shop: ShopId,
    typed: &[&CouponCode],
) -> Result<HashSet<CouponCode>> {
    if typed.is_empty() {
        return Ok(HashSet::new());
    }
    let keys = Vec::from_iter(typed.iter().map(|code| own_code::key(code)));
    let select = with_keys(shop, keys.iter().map(String::as_str).collect());
    let rows = select.fetch(conn).await?;
    let found = rows.iter().map(|row| row.text("code_key")).collect::<Result<HashSet<_>>>()?;
    let known = typed.iter().zip(&keys).filter(|(_, key)| found.contains(key.as_str()));
    Ok(known.map(|(code, _)| CouponCode::clone(code)).collect())
}

fn with_keys(shop: ShopId, keys: Vec<&str>) -> Sql {
    let select = Sql::new("SELECT * FROM own_codes FORCE INDEX (PRIMARY) WHERE shop_id = ");
    select.value(shop.0).then(" AND code_key").among(keys)
}

/// Numbers new codes on from the template's last one, and inserts them in deferred statements.
pub async fn append(tx: &mut Tx, upload: &LockedUpload, codes: &[&KeyedCode<'_>]) -> Result<()> {
    let (shop, template) = (upload.held_by(tx).shop, upload.template);
    let first = last_number(tx, template).await? + 1;
    Sql::defer_insert(
        tx,
        "INSERT INTO own_codes (shop_id, code_key, code, template_id, number) VALUES ",
        codes.iter().zip(first..).map(|(it, n)| (shop.0, it.key.as_str(), it.code, template.0, n)),
        "",
    );
    Ok(())
}

/// Takes codes that nobody has been given out of the sequence, and fills their places with its last
/// ones. The caller must hold the stock row's lock too.
pub async fn withdraw(tx: &mut Tx, upload: &LockedUpload, numbers: &BTreeSet<u32>) -> Result<()> {
    let template = upload.held_by(tx).template;
    let last = last_number(tx, template).await?;
    let new_last = last - numbers.len() as u32;
    let update = || Sql::new("UPDATE own_codes FORCE INDEX (by_number) SET number = ");
    let of_template = Sql::new(" WHERE template_id = ").value(template.0).then(" AND number");
    update().then("NULL").part(&of_template).among(numbers).defer(tx);
    let moving = Vec::from_iter((new_last + 1..=last).filter(|number| !numbers.contains(number)));
    if !moving.is_empty() {
        let mut moves = update().then("CASE number");
        // There are as many gaps as codes to move, and they are the lowest of the numbers.
        for (from, to) in moving.iter().zip(numbers) {
            moves = moves.then(" WHEN ").value(from).then(" THEN ").value(to);
        }
        moves.then(" END").part(&of_template).among(&moving).defer(tx);
    }
    Ok(())
}

async fn last_number(conn: &mut Conn, template: TemplateId) -> Result<u32> {
    let select = sqlx::query_scalar("SELECT MAX(number) FROM own_codes WHERE template_id = ?");
    let last: Option<u32> = select.bind(template.0).fetch_one(conn).await?;
    Ok(last.unwrap_or(0))
}
