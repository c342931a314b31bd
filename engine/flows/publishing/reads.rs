//! What a merchant sees of templates, always straight from MySQL.

use dibs_domain::{
    claim::Stock,
    coupon::Coupon,
    id::{AccountId, TemplateId},
    template::Template,
};

use crate::{
    Access, Engine, Page, Paged, Result,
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

pub async fn get(engine: &Engine, access: &Access, id: TemplateId) -> Result<Stocked> {
    Ok(templates::in_shop(&mut *engine.db.conn().await?, access.shop().id, id).await?.into())
}

pub async fn list(engine: &Engine, access: &Access, search: &str, page: Page) -> Result<Paged<Stocked>> {
    let mut conn = engine.db.conn().await?;
    Ok(templates::of_shop(&mut conn, access.shop().id, search.trim(), page).await?.map(Stocked::from))
}

pub async fn coupons(engine: &Engine, access: &Access, id: TemplateId, page: Page) -> Result<Paged<Held>> {
    let mut conn = engine.db.conn().await?;
    templates::in_shop(&mut conn, access.shop().id, id).await?;
    let coupons = coupons::of_template(&mut conn, id, page).await?;
    let account = |coupon: &Coupon| coupon.holder.as_ref()?.account();
    let ids: Vec<AccountId> = coupons.items.iter().filter_map(account).collect();
    let usernames = accounts::usernames(&mut conn, &ids).await?;
    Ok(coupons.map(|coupon| {
        let username = account(&coupon).and_then(|id| usernames.get(&id).cloned());
        Held { coupon, username }
    }))
}
