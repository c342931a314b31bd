//! The SQL for a shop's staff.

use dibs_domain::id::{AccountId, BranchId, ShopId};
use dibs_infra::{
    Error, Page, Paged, Result,
    db::{Columns, Conn, Tx},
    inserted,
};
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};
use utoipa::ToSchema;

use super::post::Post;
use crate::identity::accounts::{self, AccountKey};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Member {
    /// The account's.
    pub id: AccountId,
    pub username: String,
    #[serde(flatten)]
    pub post: Post,
    /// Send it back with an edit, which is then refused if the post has changed since.
    pub version: String,
}

impl Member {
    pub(super) fn new(id: AccountId, username: String, post: Post) -> Self {
        Self { id, username, version: post.version(), post }
    }
}

/// Adds an account to a shop's staff, by the invitation with this `token` if there is one. Returns
/// false if it already works there.
pub async fn add(
    tx: &mut Tx,
    shop: ShopId,
    account: AccountId,
    post: &Post,
    token: Option<&str>,
) -> Result<bool> {
    tx.invalidate(AccountKey(account));
    let insert = sqlx::query(
        "INSERT INTO staff (shop_id, account_id, role, branch_id, branch_ids, token_hash) \
         VALUES (?, ?, ?, ?, ?, ?)",
    );
    let insert = insert.bind(shop.0).bind(account.0).bind(<&str>::from(post.role));
    let insert = insert.bind(post.branch.map(|id| id.0)).bind(several_branches(post));
    let hash = token.map(|token| Sha256::digest(token).to_vec());
    inserted(insert.bind(hash).execute(&mut **tx).await)
}

pub async fn set_branches(
    tx: &mut Tx,
    shop: ShopId,
    account: AccountId,
    post: &Post,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE staff SET branch_id = ?, branch_ids = ? WHERE shop_id = ? AND account_id = ?",
    );
    let update = update.bind(post.branch.map(|id| id.0)).bind(several_branches(post));
    update.bind(shop.0).bind(account.0).execute(&mut **tx).await?;
    Ok(())
}

pub async fn joined_by(conn: &mut Conn, account: AccountId, token: &str) -> Result<Option<ShopId>> {
    let select =
        sqlx::query_scalar("SELECT shop_id FROM staff WHERE account_id = ? AND token_hash = ?");
    let select = select.bind(account.0).bind(Sha256::digest(token).to_vec());
    Ok(select.fetch_optional(conn).await?.map(ShopId))
}

pub async fn delete(tx: &mut Tx, shop: ShopId, account: AccountId) -> Result<()> {
    tx.invalidate(AccountKey(account));
    let delete = sqlx::query("DELETE FROM staff WHERE shop_id = ? AND account_id = ?");
    delete.bind(shop.0).bind(account.0).execute(&mut **tx).await?;
    Ok(())
}

/// Returns an account's role and branches in a shop, or `None` if it does not work there.
pub async fn post_of(conn: &mut Conn, shop: ShopId, account: AccountId) -> Result<Option<Post>> {
    let select = sqlx::query("SELECT * FROM staff WHERE shop_id = ? AND account_id = ?");
    select.bind(shop.0).bind(account.0).fetch_optional(conn).await?.as_ref().map(post).transpose()
}

/// Lists the staff, or only the cashiers `at` some branches.
pub async fn members(
    conn: &mut Conn,
    shop: ShopId,
    at: Option<&[BranchId]>,
    page: Page,
) -> Result<Paged<Member>> {
    let select = sqlx::query(
        "SELECT * FROM staff \
         WHERE shop_id = ? AND (? OR (role = 'cashier' AND FIND_IN_SET(branch_id, ?))) \
         AND account_id < ? ORDER BY account_id DESC LIMIT ?",
    );
    let select = select.bind(shop.0).bind(at.is_none()).bind(at.map(joined));
    let rows = select.bind(page.below()).bind(page.rows()).fetch_all(&mut *conn).await?;
    let id_of = |row: &MySqlRow| row.try_get("account_id").map(AccountId);
    let ids = rows.iter().map(id_of).collect::<Result<Vec<_>, _>>()?;
    let names = accounts::usernames(conn, &ids).await?;
    let member = |row: &MySqlRow| {
        let id = id_of(row)?;
        Ok(Member::new(id, names.get(&id).cloned().unwrap_or_default(), post(row)?))
    };
    page.read(&rows, member, |member| member.id.0)
}

pub async fn owners(conn: &mut Conn, shop: ShopId) -> Result<Vec<AccountId>> {
    let select =
        sqlx::query_scalar("SELECT account_id FROM staff WHERE shop_id = ? AND role = 'owner'");
    Ok(select.bind(shop.0).fetch_all(conn).await?.into_iter().map(AccountId).collect())
}

pub async fn has_owner(conn: &mut Conn, shop: ShopId) -> Result<bool> {
    let select = sqlx::query("SELECT 1 FROM staff WHERE shop_id = ? AND role = 'owner' LIMIT 1");
    Ok(select.bind(shop.0).fetch_optional(conn).await?.is_some())
}

/// Returns true if anyone is limited to the branch, or has an unexpired invitation to be.
pub async fn is_staffed(conn: &mut Conn, shop: ShopId, branch: BranchId) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM (SELECT branch_id, branch_ids FROM staff WHERE shop_id = ? UNION ALL \
         SELECT branch_id, branch_ids FROM invitations WHERE shop_id = ? AND expires_at > UTC_TIMESTAMP(3)) \
         AS posts WHERE branch_id = ? OR FIND_IN_SET(?, branch_ids) LIMIT 1",
    );
    let select = select.bind(shop.0).bind(shop.0).bind(branch.0).bind(branch.to_string());
    Ok(select.fetch_optional(conn).await?.is_some())
}

/// Reads the role and the branches from a row of `staff` or `invitations`.
pub(super) fn post(row: &MySqlRow) -> Result<Post> {
    let mut branches = Vec::from_iter(row.maybe_id("branch_id", BranchId)?);
    for id in row.maybe_text("branch_ids")?.into_iter().flat_map(|ids| ids.split(',')) {
        branches.push(id.parse::<BranchId>().map_err(Error::failed)?);
    }
    Ok(Post::new(row.word("role")?, branches))
}

/// Returns the value of `branch_ids`. A single branch is stored in `branch_id` instead.
pub(super) fn several_branches(post: &Post) -> Option<String> {
    (post.branches.len() > 1).then(|| joined(&post.branches))
}

pub(super) fn joined(branches: &[BranchId]) -> String {
    Vec::from_iter(branches.iter().map(BranchId::to_string)).join(",")
}

/// Returns the shops that an account works in, in the order in which to lock them.
pub async fn shops_of(conn: &mut Conn, account: AccountId) -> Result<Vec<ShopId>> {
    let select =
        sqlx::query_scalar("SELECT shop_id FROM staff WHERE account_id = ? ORDER BY shop_id");
    Ok(select.bind(account.0).fetch_all(conn).await?.into_iter().map(ShopId).collect())
}
