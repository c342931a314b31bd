//! The mail that tells a shop's owners that an offer's budget is running low.

use dibs_domain::{
    id::{AccountId, ShopId, TemplateId},
    shop::Shop,
    template::{Phase, Template},
};
use dibs_infra::{Result, db::Tx, jobs::Queue};
use serde::{Deserialize, Serialize};

use super::{context::CheckoutContext, store::Budgets};
use crate::{
    coupons::templates,
    identity::{self, IdentityContext},
    notify::{
        mail::MailText,
        messages::{self, Draft, Message},
    },
    shops::{self, staff},
};

/// Tells one of a shop's owners that little is left of an offer's budget.
#[derive(Serialize, Deserialize)]
pub struct MailLowBudget {
    template: TemplateId,
    owner: AccountId,
    /// The budget that ran low.
    budget: i64,
}

impl Message for MailLowBudget {
    const KIND: &str = "mail_low_budget";
    const PRIORITY: Queue = messages::ACCOUNT;
}

/// Writes the mail that says what is left of an offer's budget, in the shop's language.
pub trait BudgetMail: Send + Sync {
    fn low_budget(&self, shop: &Shop, offer: &Template, budget: i64, left: i64) -> MailText;
}

/// Queues a mail to each of the shop's owners for each of these offers, which come with their budgets.
pub async fn tell_owners(tx: &mut Tx, shop: ShopId, low: Vec<(TemplateId, i64)>) -> Result<()> {
    if low.is_empty() {
        return Ok(());
    }
    let mut mails = Vec::new();
    for owner in staff::owners(tx, shop).await? {
        for &(template, budget) in &low {
            mails.push(MailLowBudget { template, owner, budget });
        }
    }
    messages::queue_for_staff(tx, shop, mails).await
}

/// Drafts the mail to one owner, unless the offer has closed or has another budget by now.
pub async fn draft(
    cx: &CheckoutContext,
    identity: &IdentityContext,
    texts: &dyn BudgetMail,
    MailLowBudget { template, owner, budget }: MailLowBudget,
) -> Result<Draft> {
    let mut conn = cx.infra.db.conn().await?;
    let (offer, now) = templates::current(&mut conn, template).await?;
    let spent = Budgets::read(&mut conn, &[template]).await?.spent(template);
    drop(conn);
    if offer.spec.budget != Some(budget) || offer.phase(now) == Phase::Closed {
        return Ok(Draft::Needless);
    }
    let shop = shops::active(&cx.shops, offer.shop).await?;
    let text = texts.low_budget(&shop, &offer, budget, budget - spent);
    let id = format!("budget-{template}-{budget}-{owner}");
    identity::mail_from_shop(identity, id, (&shop, owner), text).await
}
