//! Responses that serve workbooks, pictures and other files.

use axum::{
    body::Body,
    http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use dibs_domain::{
    account::AccountKind,
    id::{DistributionId, MemberListId, PictureId, ProductId, SaleId, ShopId, TemplateId},
    list_filter::FilterInput,
    locale::Locale,
    refusal::Code,
};
use dibs_engine::{
    Download, Result,
    checkout::records,
    coupons::templates::photos,
    distributions::{self, Kind, workbooks},
    goods::{orders, products, shipping},
    privacy,
    reports::dashboard::{self, Scope},
    shops::{BranchManagerAuth, ManagerAuth, members, storefront},
};

use crate::RequestContext;

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

impl RequestContext {
    pub async fn workbook(
        &self,
        auth: &ManagerAuth,
        id: DistributionId,
        name: &str,
    ) -> Result<Response> {
        let kind = match name {
            "failures.xlsx" => Kind::Failures,
            "issued.xlsx" => Kind::Issued,
            _ => return Err(Code::NotFound.into()),
        };
        let (it, url) = (
            distributions::get(&self.engine().distributions, auth, id).await?,
            &self.site.settings.public_url,
        );
        Ok(attachment(
            name,
            workbooks::fetch(
                &self.engine().distributions,
                &*self.site.texts,
                &it,
                kind,
                self.locale_in(auth),
                url,
            )
            .await?,
        ))
    }

    pub async fn members_workbook(&self, auth: &ManagerAuth, id: MemberListId) -> Result<Response> {
        let (shops, texts) = (&self.engine().shops, &*self.site.texts);
        let file = members::workbook(shops, texts, auth, id, self.locale_in(auth));
        Ok(attachment("members.xlsx", file.await?))
    }

    pub async fn orders_workbook(&self, auth: &ManagerAuth, sale: SaleId) -> Result<Response> {
        Ok(attachment(
            "orders.xlsx",
            orders::workbook(
                &self.engine().goods,
                &*self.site.texts,
                auth,
                sale,
                self.locale_in(auth),
            )
            .await?,
        ))
    }

    pub async fn found_orders_workbook(
        &self,
        auth: &BranchManagerAuth,
        filter: &FilterInput,
        sale: Option<SaleId>,
    ) -> Result<Response> {
        let (goods, texts) = (&self.engine().goods, &*self.site.texts);
        let file = orders::found_workbook(goods, texts, auth, filter, sale, self.locale_in(auth));
        Ok(attachment("orders.xlsx", file.await?))
    }

    pub async fn packing_workbook(
        &self,
        auth: &ManagerAuth,
        sale: Option<SaleId>,
    ) -> Result<Response> {
        let (goods, texts) = (&self.engine().goods, &*self.site.texts);
        let file = shipping::packing_workbook(goods, texts, auth, sale, self.locale_in(auth));
        Ok(attachment("packing-list.xlsx", file.await?))
    }

    pub async fn redemptions_workbook(
        &self,
        auth: &BranchManagerAuth,
        filter: &FilterInput,
        template: Option<TemplateId>,
    ) -> Result<Response> {
        let (checkout, texts) = (&self.engine().checkout, &*self.site.texts);
        let file = records::workbook(checkout, texts, auth, filter, template, self.locale_in(auth));
        Ok(attachment("redemptions.xlsx", file.await?))
    }

    pub async fn dashboard_workbook(
        &self,
        auth: &BranchManagerAuth,
        scope: Scope,
    ) -> Result<Response> {
        let file = dashboard::workbook(
            &self.engine().reports,
            &*self.site.texts,
            auth,
            scope,
            self.locale_in(auth),
        );
        Ok(attachment("dashboard.xlsx", file.await?))
    }

    /// Exports the data of a full account or a guest. A shop's customer has no settings here.
    pub async fn account_export(&self) -> Result<Response> {
        let account = match self.shopper()? {
            guest if guest.kind == AccountKind::Guest => guest.account,
            other => other.require_full()?,
        };
        Ok(attachment(
            "account.json",
            privacy::export_account(&self.engine().privacy, account).await?,
        ))
    }

    pub async fn picture(&self, product: ProductId, id: PictureId) -> Result<Response> {
        products::picture(&self.engine().goods, product, id).await.map(image)
    }

    pub async fn photo(&self, template: TemplateId, id: PictureId) -> Result<Response> {
        photos::open(&self.engine().coupons, template, id).await.map(image)
    }

    pub async fn logo(&self, shop: ShopId, id: PictureId) -> Result<Response> {
        storefront::logo(&self.engine().shops, shop, id).await.map(image)
    }

    fn locale_in(&self, auth: &BranchManagerAuth) -> Locale {
        self.asked_language.map_or(auth.shop().language, |language| language.0)
    }
}

/// Serves a picture that browsers may cache for good, since a new picture gets a new URL.
fn image(file: Download) -> Response {
    let headers =
        [(CONTENT_TYPE, "image/jpeg"), (CACHE_CONTROL, "public, max-age=31536000, immutable")];
    (headers, body(file)).into_response()
}

fn attachment(name: &str, file: Download) -> Response {
    let headers = [
        (CONTENT_TYPE, if name.ends_with(".json") { "application/json" } else { XLSX }.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, body(file)).into_response()
}

fn body(file: Download) -> impl IntoResponse {
    ([(CONTENT_LENGTH, file.bytes)], Body::from_stream(file.chunks))
}
