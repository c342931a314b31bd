//! Makes a distribution to a member list.

use dibs_domain::{
    id::{DistributionId, MemberListId, TemplateId},
    refusal::{Code, Reason},
};
use dibs_infra::{Result, boxed};
use dibs_lists::DetectedLayout;

use super::{
    commands::{Sending, prepare},
    context::DistributionsContext,
    distribution::Distribution,
    uploading,
};
use crate::{
    localizer::Localizer,
    shops::{ManagerAuth, members},
};

/// Makes a distribution whose rows are a list's members as they are now, and queues the job that
/// reads them. With no `sending` it is a draft, to be previewed.
#[boxed]
pub async fn create_for_members(
    cx: &DistributionsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    list: MemberListId,
    template: TemplateId,
    sending: Option<&Sending>,
    key: Option<&str>,
) -> Result<DistributionId> {
    let (shop, list) = (auth.shop(), members::get(&cx.shops, auth, list).await?);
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
        survey: DetectedLayout { headings, ..DetectedLayout::default() },
        ..Distribution::new(DistributionId(id), shop.id, template, cx.infra.now())
    };
    let request = ("members", list.id, template, sending);
    uploading::start(cx, auth, new, sending, send_at, (key, &request)).await
}
