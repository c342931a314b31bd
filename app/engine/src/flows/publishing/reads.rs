//! What a merchant sees of templates, always straight from MySQL.

use dibs_domain::{
    claim::Stock,
    coupon::Coupon,
    id::{AccountId, TemplateId},
    template::Template,
};

use crate::{
    Engine, ManagerAuth, Page, Paged, Result,
    mechanisms::db::Conn,
    owners::{accounts, coupons, templates},
};

#[derive(Clone, Debug)]
pub struct Stocked {
    pub template: Template,
    pub stock: Stock,
}

impl From<(Template, Stock)> for Stocked {
    fn from((template, stock): (Template, Stock)) -> Self {
        Self { template, stock }
    }
}

#[derive(Clone, Debug)]
pub struct Held {
    pub coupon: Coupon,
    /// If the holder is an account.
    pub username: Option<String>,
}

pub async fn get(engine: &Engine, auth: &ManagerAuth, id: TemplateId) -> Result<Stocked> {
    Ok(templates::in_shop(&mut *engine.db.conn().await?, auth.shop().id, id).await?.into())
}

pub async fn list(
    engine: &Engine,
    auth: &ManagerAuth,
    search: &str,
    page: Page,
) -> Result<Paged<Stocked>> {
    let mut conn = engine.db.conn().await?;
    Ok(templates::of_shop(&mut conn, auth.shop().id, search.trim(), page).await?.map(Stocked::from))
}

pub async fn coupons(
    engine: &Engine,
    auth: &ManagerAuth,
    id: TemplateId,
    page: Page,
) -> Result<Paged<Held>> {
    let Stocked { template, .. } = get(engine, auth, id).await?;
    if template.spec.public_code.is_some() {
        // Its uses are redemptions, with no coupon that anyone could be shown.
        return Ok(Paged { items: Vec::new(), next: None });
    }
    engine
        .report(|mut conn| async move {
            let coupons = coupons::of_template(&mut conn, id, page).await?;
            with_usernames(&mut conn, coupons).await
        })
        .await
}

pub(crate) async fn with_usernames(conn: &mut Conn, coupons: Paged<Coupon>) -> Result<Paged<Held>> {
    let account = |coupon: &Coupon| coupon.holder.as_ref()?.account();
    let ids: Vec<AccountId> = coupons.items.iter().filter_map(account).collect();
    let usernames = accounts::usernames(conn, &ids).await?;
    Ok(coupons.map(|coupon| {
        let username = account(&coupon).and_then(|id| usernames.get(&id).cloned());
        Held { coupon, username }
    }))
}
