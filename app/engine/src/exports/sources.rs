//! Calls the feature that checks each kind of export and writes its workbook.

use dibs_domain::locale::Locale;
use dibs_infra::{Result, boxed};
use tempfile::NamedTempFile;

use super::{context::ExportsContext, subject::Subject};
use crate::{
    checkout::records,
    distributions::{self, stored_workbooks, workbooks},
    goods::{orders, sales, shipping},
    localizer::Localizer,
    reports::dashboard,
    shops::{BranchManagerAuth, ManagerAuth, StaffAuth, members},
};

/// What checking a subject has shown.
#[derive(Default)]
pub(super) struct Checked {
    /// True if its rows can no longer change, so an earlier workbook is as good as a new one.
    pub is_final: bool,
    /// The file in which release 1 stored this workbook.
    pub stored: Option<u64>,
}

/// Refuses a subject that the caller may not export, or that cannot be exported. It reads none of
/// the rows, so these refusals need no job.
#[boxed]
pub(super) async fn check(
    cx: &ExportsContext,
    auth: &BranchManagerAuth,
    subject: &Subject,
    language: Locale,
) -> Result<Checked> {
    match subject {
        Subject::Orders { filter, sale } => {
            orders::check_filter(&cx.goods, auth, filter, *sale).await?;
        }
        Subject::SaleOrders(sale) | Subject::PackingList(Some(sale)) => {
            sales::get(&cx.goods, &whole_shop(auth)?, *sale).await?;
        }
        Subject::PackingList(None) => {
            whole_shop(auth)?;
        }
        Subject::Redemptions { filter, .. } => {
            records::check_filter(auth, filter)?;
        }
        Subject::Members(list) => {
            members::exportable(&cx.shops, &whole_shop(auth)?, *list).await?;
        }
        Subject::Dashboard(scope) => {
            scope.branches(auth)?;
            dashboard::template_name(&cx.reports, auth, *scope).await?;
        }
        Subject::Distribution { id, kind, public_url } => {
            let (lists, kind) = (&cx.distributions, *kind);
            let it = distributions::get(lists, &whole_shop(auth)?, *id).await?;
            workbooks::require(&it, kind)?;
            let stored = stored_workbooks::find(lists, &it, kind, language, public_url).await?;
            return Ok(Checked { is_final: !workbooks::shows_status(&it, kind), stored });
        }
    }
    Ok(Checked::default())
}

/// Writes a subject's workbook, with the rows that the caller may see, to a temporary file.
#[boxed]
pub(super) async fn write(
    cx: &ExportsContext,
    localizer: &dyn Localizer,
    auth: &BranchManagerAuth,
    subject: &Subject,
    language: Locale,
) -> Result<NamedTempFile> {
    match subject {
        Subject::Orders { filter, sale } => {
            orders::found_workbook(&cx.goods, localizer, auth, filter, *sale, language).await
        }
        Subject::SaleOrders(sale) => {
            orders::workbook(&cx.goods, localizer, &whole_shop(auth)?, *sale, language).await
        }
        Subject::PackingList(sale) => {
            let auth = whole_shop(auth)?;
            shipping::packing_workbook(&cx.goods, localizer, &auth, *sale, language).await
        }
        Subject::Redemptions { filter, template } => {
            records::workbook(&cx.checkout, localizer, auth, filter, *template, language).await
        }
        Subject::Members(list) => {
            members::workbook(&cx.shops, localizer, &whole_shop(auth)?, *list, language).await
        }
        Subject::Dashboard(scope) => {
            dashboard::workbook(&cx.reports, localizer, auth, *scope, language).await
        }
        Subject::Distribution { id, kind, .. } => {
            let it = distributions::get(&cx.distributions, &whole_shop(auth)?, *id).await?;
            workbooks::require(&it, *kind)?;
            workbooks::write(&cx.distributions, localizer, &it, *kind, language).await
        }
    }
}

/// Refuses a manager who is limited to branches.
fn whole_shop(auth: &StaffAuth) -> Result<ManagerAuth> {
    auth.clone().manage()
}
