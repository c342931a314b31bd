//! Who works in a shop, and who has been invited to.

use dibs_domain::{
    id::{AccountId, BranchId, InvitationId, ShopId},
    refusal::{Code, Reason},
    staff::Role,
};
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};
use utoipa::ToSchema;

use crate::{
    Page, Paged, Result,
    error::inserted,
    mechanisms::{
        db::{Conn, Db},
        sql::{Columns, Sql},
    },
};

/// A job in a shop.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Post {
    pub role: Role,
    /// Only a cashier has one.
    pub branch: Option<BranchId>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Member {
    /// The account's.
    pub id: AccountId,
    pub username: String,
    #[serde(flatten)]
    pub post: Post,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Invitation {
    pub id: InvitationId,
    #[serde(skip)]
    pub shop: ShopId,
    #[serde(flatten)]
    pub post: Post,
    pub expires_at: Timestamp,
}

/// `false` if they already work there.
pub async fn add(tx: &mut Conn, shop: ShopId, account: AccountId, post: Post) -> Result<bool> {
    let insert =
        sqlx::query("INSERT INTO staff (shop_id, account_id, role, branch_id) VALUES (?, ?, ?, ?)");
    let insert = insert.bind(shop.0).bind(account.0).bind(<&str>::from(post.role));
    inserted(insert.bind(post.branch.map(|id| id.0)).execute(tx).await)
}

pub async fn remove(tx: &mut Conn, shop: ShopId, account: AccountId) -> Result<()> {
    let delete = sqlx::query("DELETE FROM staff WHERE shop_id = ? AND account_id = ?");
    delete.bind(shop.0).bind(account.0).execute(tx).await?;
    Ok(())
}

pub async fn post_of(conn: &mut Conn, shop: ShopId, account: AccountId) -> Result<Option<Post>> {
    let select = sqlx::query("SELECT * FROM staff WHERE shop_id = ? AND account_id = ?");
    select.bind(shop.0).bind(account.0).fetch_optional(conn).await?.as_ref().map(post).transpose()
}

pub async fn members(conn: &mut Conn, shop: ShopId, page: Page) -> Result<Paged<Member>> {
    let select = sqlx::query(
        "SELECT staff.*, username FROM staff JOIN accounts ON id = account_id \
         WHERE shop_id = ? AND account_id < ? ORDER BY account_id DESC LIMIT ?",
    );
    let rows = select.bind(shop.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    let member = |row: &MySqlRow| {
        let (id, username) = (AccountId(row.try_get("account_id")?), row.try_get("username")?);
        Ok(Member { id, username, post: post(row)? })
    };
    page.read(&rows, member, |member| member.id.0)
}

pub async fn has_owner(conn: &mut Conn, shop: ShopId) -> Result<bool> {
    let select = sqlx::query("SELECT 1 FROM staff WHERE shop_id = ? AND role = 'owner' LIMIT 1");
    Ok(select.bind(shop.0).fetch_optional(conn).await?.is_some())
}

/// Whether anyone works there, or is invited to.
pub async fn is_staffed(conn: &mut Conn, shop: ShopId, branch: BranchId) -> Result<bool> {
    let select = sqlx::query(
        "SELECT 1 FROM staff WHERE shop_id = ? AND branch_id = ? UNION SELECT 1 FROM invitations \
         WHERE shop_id = ? AND branch_id = ? AND expires_at > UTC_TIMESTAMP(3)",
    );
    let select = select.bind(shop.0).bind(branch.0).bind(shop.0).bind(branch.0);
    Ok(select.fetch_optional(conn).await?.is_some())
}

pub async fn invite(
    tx: &mut Conn,
    it: &Invitation,
    token: &str,
    inviter: Option<u64>,
) -> Result<()> {
    let (role, branch) = (<&str>::from(it.post.role), it.post.branch.map(|id| id.0));
    Sql::new("INSERT INTO invitations (id, shop_id, token_hash, role, branch_id, inviter_id, expires_at) VALUES ")
        .value((it.id.0, it.shop.0, &Sha256::digest(token)[..], role, branch, inviter, it.expires_at))
        .execute(tx)
        .await?;
    Ok(())
}

pub async fn invitation(conn: &mut Conn, token: &str) -> Result<Invitation> {
    let select = sqlx::query(
        "SELECT * FROM invitations WHERE token_hash = ? AND expires_at > UTC_TIMESTAMP(3)",
    );
    let row = select.bind(Sha256::digest(token).to_vec()).fetch_optional(conn).await?;
    read_invitation(&row.ok_or(Code::NotFound.because(Reason::BadLink))?)
}

pub async fn invitation_by_id(
    conn: &mut Conn,
    shop: ShopId,
    id: InvitationId,
) -> Result<Invitation> {
    let select = sqlx::query("SELECT * FROM invitations WHERE shop_id = ? AND id = ?");
    read_invitation(
        &select.bind(shop.0).bind(id.0).fetch_optional(conn).await?.ok_or(Code::NotFound)?,
    )
}

pub async fn invitations(conn: &mut Conn, shop: ShopId, page: Page) -> Result<Paged<Invitation>> {
    let select = sqlx::query(
        "SELECT * FROM invitations WHERE shop_id = ? AND id < ? AND expires_at > UTC_TIMESTAMP(3) \
         ORDER BY id DESC LIMIT ?",
    );
    let rows = select.bind(shop.0).bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, read_invitation, |it| it.id.0)
}

pub async fn withdraw(tx: &mut Conn, id: InvitationId) -> Result<()> {
    sqlx::query("DELETE FROM invitations WHERE id = ?").bind(id.0).execute(tx).await?;
    Ok(())
}

/// So that nobody who is removed can let themselves back in.
pub async fn withdraw_all_by(tx: &mut Conn, shop: ShopId, inviter: u64) -> Result<()> {
    let delete = sqlx::query("DELETE FROM invitations WHERE shop_id = ? AND inviter_id = ?");
    delete.bind(shop.0).bind(inviter).execute(tx).await?;
    Ok(())
}

pub async fn sweep(db: &Db) -> Result<()> {
    db.sweep(
        "DELETE FROM invitations WHERE expires_at < UTC_TIMESTAMP(3) ORDER BY expires_at LIMIT ?",
    )
    .await
}

fn post(row: &MySqlRow) -> Result<Post> {
    Ok(Post { role: row.word("role")?, branch: row.maybe_id("branch_id", BranchId)? })
}

fn read_invitation(row: &MySqlRow) -> Result<Invitation> {
    Ok(Invitation {
        id: InvitationId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        post: post(row)?,
        expires_at: row.time("expires_at")?,
    })
}
