//! Writes a list's members as a workbook, which can be uploaded again as it is.

use std::time::Instant;

use dibs_domain::{
    id::MemberListId,
    locale::Locale,
    member::Member,
    refusal::{Code, Reason},
};
use dibs_infra::{Result, batcher::MAX_BATCH, boxed, files::Download};

use super::{lists, reads::Cursor};
use crate::{
    export::{Export, Line},
    localizer::Localizer,
    shops::{ManagerAuth, context::ShopsContext},
};

/// A workbook is built while its caller waits, so a longer list is read through the API.
pub const MAX_EXPORTED: u32 = 2_500_000;
/// The cell that marks a refusal, which the reader takes for a yes in any language.
const REFUSED: &str = "1";

#[boxed]
pub async fn workbook(
    cx: &ShopsContext,
    localizer: &dyn Localizer,
    auth: &ManagerAuth,
    id: MemberListId,
    language: Locale,
) -> Result<Download> {
    let list = lists::get(cx, auth, id).await?;
    if list.members > MAX_EXPORTED {
        let reason = Reason::TooManyMembersToExport { max: MAX_EXPORTED.into() };
        return Err(Code::Invalid.because(reason).into());
    }
    let refusals = ["member-no-mail", "member-no-texts"].map(|it| localizer.heading(language, it));
    let mut export = Export::start(
        &cx.infra,
        [headings(localizer, language), refusals.into()].concat(),
        usize::MAX,
    )?;
    let mut cursor = Cursor::new(&list);
    loop {
        let step_began = Instant::now();
        let members = cursor.advance(&mut *cx.infra.db.conn().await?, MAX_BATCH as u32).await?;
        if members.is_empty() {
            return export.finish().await;
        }
        let lines = Vec::from_iter(members.iter().map(line));
        export = export.append(lines).await?;
        cx.infra.bulk_throttle.pause(step_began).await;
    }
}

/// Returns the headings of the columns that [`cells`] fills.
pub fn headings(localizer: &dyn Localizer, language: Locale) -> Vec<String> {
    ["member-id", "member-email", "member-phone"].map(|it| localizer.heading(language, it)).into()
}

/// Returns a member's customer id, address and number. A missing one is empty.
pub fn cells(member: &Member) -> Vec<String> {
    member.details().map(|detail| detail.unwrap_or_default().to_owned()).into()
}

fn line(member: &Member) -> Line {
    let mark = |refuses| if refuses { REFUSED.to_owned() } else { String::new() };
    let refusals = [member.refuses_mail, member.refuses_texts].map(mark);
    ([cells(member), refusals.into()].concat(), Vec::new())
}
