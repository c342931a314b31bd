//! Makes a distribution to a member list.

use dibs_domain::{
    id::{DistributionId, MemberListId, TemplateId},
    refusal::{Code, Reason},
};
use dibs_infra::{Result, boxed};
use dibs_lists::{Choice, DetectedLayout};
use serde::Serialize;

use super::{
    commands::{Sending, prepare},
    context::DistributionsContext,
    distribution::Distribution,
    source::PHONE_COLUMN,
    uploading,
};
use crate::{
    localizer::Localizer,
    shops::{ManagerAuth, members},
};

/// Describes a sending to a member list. Its serialised form identifies the request for idempotency.
#[derive(Serialize)]
pub struct ToMembers {
    pub list: MemberListId,
    pub template: TemplateId,
    /// Whether a member who has both an address and a number gets the coupon under the number.
    pub prefers_phone: bool,
    /// When and how to send it. `None` makes a draft, to be previewed.
    pub sending: Option<Sending>,
}

/// Makes a distribution whose rows are a list's members as they are now, and queues the job that
/// reads them.
#[boxed]
pub async fn create_for_members(
    cx: &DistributionsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    asked: &ToMembers,
    key: Option<&str>,
) -> Result<DistributionId> {
    let (template, sending) = (asked.template, asked.sending.as_ref());
    let (shop, list) = (auth.shop(), members::get(&cx.shops, auth, asked.list).await?);
    let send_at = match list.members {
        0 => Err(Code::Conflict.because(Reason::MemberListEmpty).into()),
        _ => prepare(cx, auth, template, sending).await,
    };
    let [id, file] = cx.infra.ids.array().await?;
    let headings = members::headings(localizer, shop.language);
    let new = Distribution {
        file: Some(file),
        file_name: list.name.clone(),
        member_list: Some(list.id),
        choice: Choice { column: asked.prefers_phone.then_some(PHONE_COLUMN), ..Choice::default() },
        survey: DetectedLayout { headings, ..DetectedLayout::default() },
        ..Distribution::new(DistributionId(id), shop.id, template, cx.infra.now())
    };
    uploading::start(cx, auth, new, sending, send_at, (key, asked)).await
}
