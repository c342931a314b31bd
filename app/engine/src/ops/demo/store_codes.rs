//! Starts the café's drop of own codes, which its roaster's web store made.

use dibs_domain::id::OwnCodeUploadId;
use dibs_infra::{Result, boxed};
use serde_json::json;

use super::{cafe::Cafe, offers};
use crate::{
    coupons::own_codes::{self, NewUpload},
    ops::context::OpsContext,
};

const NAME: &str = "Beans from the roaster’s web store";
const FILE_NAME: &str = "store-codes.csv";
const UPLOAD: &str = "SELECT MIN(id) FROM own_code_uploads WHERE shop_id = ? AND file_name = ?";
const CODES: u32 = 50;

/// Makes the drop, loads its codes and publishes it. A second call finishes what the first left.
#[boxed]
pub(super) async fn publish(cx: &OpsContext, cafe: &Cafe) -> Result<()> {
    let fields = json!({
        "discount": { "kind": "percent", "percent": 20 }, "stock": 0, "who": "anyone",
        "own_codes": true, "own_code_link": "https://store.example/discount/{code}",
        "terms": "Type the code at the web store’s checkout."
    });
    let template = offers::draft(cx, cafe, NAME, fields.clone()).await?;
    let found = offers::find(cx, cafe, UPLOAD, FILE_NAME).await?;
    let upload = match found {
        Some(id) => OwnCodeUploadId(id),
        None => {
            let rows: String = (1..=CODES).map(|n| format!("ROAST-{:06}\n", n * 7_919)).collect();
            let file = tempfile::NamedTempFile::new()?;
            tokio::fs::write(file.path(), rows).await?;
            let new = NewUpload {
                template,
                file: file.path(),
                file_name: FILE_NAME,
                file_hash: &[],
                marks_used: false,
            };
            own_codes::create(&cx.coupons, &cafe.auth, &new, None).await?
        }
    };
    own_codes::load_at_once(&cx.coupons, &cafe.auth, upload).await?;
    offers::publish(cx, cafe, NAME, fields).await.map(drop)
}
