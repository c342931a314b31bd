//! The SQL for invitations to a shop's staff.

use dibs_domain::{
    id::{BranchId, InvitationId, ShopId},
    refusal::{Code, Reason},
};
use dibs_infra::{
    Page, Paged, Result,
    db::{Columns, Conn, Tx},
    sql::Sql,
};
use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use sqlx::{Row, mysql::MySqlRow};
use utoipa::ToSchema;

use super::{
    post::Post,
    store::{joined, post, several_branches},
};

pub const SWEEP_INVITATIONS: &str =
    "DELETE FROM invitations WHERE expires_at < UTC_TIMESTAMP(3) ORDER BY expires_at LIMIT ?";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Invitation {
    pub id: InvitationId,
    #[serde(skip)]
    pub shop: ShopId,
    #[serde(flatten)]
    pub post: Post,
    pub expires_at: Timestamp,
}

/// Stores an invitation with its token's hash. `inviter` is the id of an account or an API key.
pub async fn invite(
    tx: &mut Tx,
    invitation: &Invitation,
    token: &str,
    inviter: Option<u64>,
) -> Result<()> {
    let Invitation { id, shop, post, expires_at } = invitation;
    let (role, branch) = (<&str>::from(post.role), post.branch.map(|id| id.0));
    Sql::new("INSERT INTO invitations (id, shop_id, token_hash, role, branch_id, branch_ids, inviter_id, expires_at) VALUES ")
        .value((id.0, shop.0, &Sha256::digest(token)[..], role, branch, several_branches(post), inviter, *expires_at))
        .execute(tx)
        .await?;
    Ok(())
}

/// Finds the unexpired invitation that a link's token belongs to.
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

/// Lists the open invitations, or only those for cashiers `at` some branches.
pub async fn invitations(
    conn: &mut Conn,
    shop: ShopId,
    at: Option<&[BranchId]>,
    page: Page,
) -> Result<Paged<Invitation>> {
    let select = sqlx::query(
        "SELECT * FROM invitations WHERE shop_id = ? AND (? OR (role = 'cashier' AND FIND_IN_SET(branch_id, ?))) \
         AND id < ? AND expires_at > UTC_TIMESTAMP(3) ORDER BY id DESC LIMIT ?",
    );
    let select = select.bind(shop.0).bind(at.is_none()).bind(at.map(joined));
    let rows = select.bind(page.below()).bind(page.rows()).fetch_all(conn).await?;
    page.read(&rows, read_invitation, |invitation| invitation.id.0)
}

pub async fn withdraw(conn: &mut Conn, id: InvitationId) -> Result<()> {
    sqlx::query("DELETE FROM invitations WHERE id = ?").bind(id.0).execute(conn).await?;
    Ok(())
}

/// Deletes the invitations that an account or an API key made, so that nobody who is removed can
/// use one to get back in.
pub async fn withdraw_all_by(tx: &mut Tx, shop: ShopId, inviter: u64) -> Result<()> {
    let delete = sqlx::query("DELETE FROM invitations WHERE shop_id = ? AND inviter_id = ?");
    delete.bind(shop.0).bind(inviter).execute(&mut **tx).await?;
    Ok(())
}

fn read_invitation(row: &MySqlRow) -> Result<Invitation> {
    Ok(Invitation {
        id: InvitationId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        post: post(row)?,
        expires_at: row.time("expires_at")?,
    })
}
