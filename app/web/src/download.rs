//! Workbooks and pictures as answers.

use axum::{
    body::Body,
    http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use dibs_domain::{
    id::{DistributionId, PictureId, ProductId, SaleId},
    locale::Locale,
    refusal::Code,
};
use dibs_engine::{
    Access, Download, Result,
    flows::{
        distributions::{
            self,
            workbooks::{self, Kind},
        },
        orders::export,
        products,
    },
};

use crate::Visit;

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

impl Visit {
    pub async fn workbook(
        &self,
        access: &Access,
        id: DistributionId,
        name: &str,
    ) -> Result<Response> {
        let kind = match name {
            "failures.xlsx" => Kind::Failures,
            "issued.xlsx" => Kind::Issued,
            _ => return Err(Code::NotFound.into()),
        };
        let (it, url) =
            (distributions::get(self.engine(), access, id).await?, &self.site.settings.public_url);
        Ok(attachment(
            name,
            workbooks::fetch(self.engine(), &it, kind, self.locale_in(access), url).await?,
        ))
    }

    pub async fn orders_workbook(&self, access: &Access, sale: SaleId) -> Result<Response> {
        Ok(attachment(
            "orders.xlsx",
            export::workbook(self.engine(), &self.site, access, sale, self.locale_in(access))
                .await?,
        ))
    }

    /// A new picture has a new address, so browsers may keep this one for good.
    pub async fn picture(&self, product: ProductId, id: PictureId) -> Result<Response> {
        let headers =
            [(CONTENT_TYPE, "image/jpeg"), (CACHE_CONTROL, "public, max-age=31536000, immutable")];
        Ok((headers, body(products::picture(self.engine(), product, id).await?)).into_response())
    }

    fn locale_in(&self, access: &Access) -> Locale {
        self.asked_language.map_or(access.shop().language, |language| language.0)
    }
}

fn attachment(name: &str, file: Download) -> Response {
    let headers = [
        (CONTENT_TYPE, XLSX.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    (headers, body(file)).into_response()
}

fn body(file: Download) -> impl IntoResponse {
    ([(CONTENT_LENGTH, file.bytes)], Body::from_stream(file.chunks))
}
