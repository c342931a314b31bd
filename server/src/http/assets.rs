//! Serves the embedded style sheet, wasm and icon. Their path holds a hash of their content, so
//! browsers may cache them for good. A shop's colour is a small style sheet beside them, which is
//! made from its file name alone.

use axum::{
    http::{
        HeaderMap,
        header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY},
    },
    response::{IntoResponse, Response},
};
use dibs_assets::ASSETS;
pub use dibs_assets::PATH;
use dibs_domain::{palette, refusal::Code};
use dibs_web::{Failure, PathParams};

pub(super) async fn serve(
    PathParams(name): PathParams<String>,
    request: HeaderMap,
) -> Result<Response, Failure> {
    let content_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("csv") => "text/csv; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    let headers = [
        (CONTENT_TYPE, content_type),
        (CACHE_CONTROL, "public, max-age=31536000, immutable"),
        (VARY, "Accept-Encoding"),
    ];
    if let Some(colour) = palette::colour_of_sheet(&name) {
        return Ok((headers, palette::style_sheet(colour)).into_response());
    }
    let &(_, plain, gzipped) = ASSETS.iter().find(|asset| asset.0 == name).ok_or(Code::NotFound)?;
    let accepted = request.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    Ok(match accepted.is_some_and(|encodings| encodings.contains("gzip")) {
        true => (headers, [(CONTENT_ENCODING, "gzip")], gzipped).into_response(),
        false => (headers, plain).into_response(),
    })
}
