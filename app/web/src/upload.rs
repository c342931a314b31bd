//! Receives a list or a picture from a multipart form, for pages and the API alike.

use std::{collections::HashMap, time::Duration};

use axum::{
    extract::{
        DefaultBodyLimit, FromRequest, Multipart, Request,
        multipart::{Field, MultipartError},
    },
    http::header::CONTENT_LENGTH,
};
use dibs_domain::{
    id::{DistributionId, PictureId, ProductId},
    refusal::{At, Code, Reason},
    shop::Shop,
    text,
};
use dibs_engine::{
    Result,
    coupons::templates::photos,
    distributions::{self, Sending, Upload},
    goods::products::{self, ProductWithStock},
    shops::{
        ManagerAuth,
        look::{self, Logo},
    },
};
use dibs_lists::{Choice, MAX_FILE_BYTES};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::{io::AsyncWriteExt, sync::Semaphore, time::timeout};

use crate::{Failure, RequestContext};

const MAX_BODY_BYTES: u64 = MAX_FILE_BYTES + (64 << 10);
pub(crate) const MAX_PICTURE_BYTES: usize = 20 << 20;
const MAX_FIELD_BYTES: usize = 1_000;
const MAX_SILENCE: Duration = Duration::from_secs(60);
const FIELDS: [&str; 9] =
    ["template_id", "send_at", "notify", "text", "draft", "sheet", "column", "skip_hidden", "once"];

/// Limits the uploads in progress in this process, since each can have a file on disk.
pub(crate) static PLACES: Semaphore = Semaphore::const_new(16);

struct Received {
    file: NamedTempFile,
    name: String,
    hash: Vec<u8>,
}

impl RequestContext {
    /// Creates a distribution from the request's form. `key` is the idempotency key, for which a
    /// page sends the field `once`.
    pub async fn upload(
        &self,
        auth: &ManagerAuth,
        mut request: Request,
        key: Option<&str>,
    ) -> Result<DistributionId> {
        let length = request
            .headers()
            .get(CONTENT_LENGTH)
            .and_then(|n| n.to_str().ok()?.parse::<u64>().ok());
        if length.is_some_and(|length| length > MAX_BODY_BYTES) {
            return Err(too_large());
        }
        let _place = PLACES.try_acquire().map_err(|_| Code::Busy)?;
        DefaultBodyLimit::max(MAX_BODY_BYTES as usize).apply(&mut request);
        let mut form = multipart(request).await?;
        let (mut fields, mut received) = (HashMap::new(), None);
        while let Some(mut field) = with_idle_timeout(form.next_field()).await? {
            let name = field.name().unwrap_or_default().to_owned();
            if name == "file" && received.is_none() {
                received = Some(receive(field).await?);
                continue;
            }
            let name = FIELDS
                .into_iter()
                .find(|known| *known == name)
                .ok_or(Reason::UnknownField.at(&name))?;
            let mut value = Vec::new();
            while let Some(chunk) = with_idle_timeout(field.chunk()).await? {
                value.extend(chunk);
                if value.len() > MAX_FIELD_BYTES {
                    return Err(Reason::TooLong { max: MAX_FIELD_BYTES as i64 }.at(name).into());
                }
            }
            fields.insert(name, String::from_utf8_lossy(&value).into_owned());
        }

        let field = |name| fields.get(name).and_then(|value| text::filled(value));
        let template = field("template_id").ok_or(Reason::Required.at("template_id"))?;
        let received =
            received.filter(|file| !file.name.is_empty()).ok_or(Reason::Required.at("file"))?;
        let sending = Sending {
            version: None,
            send_at: field("send_at").map(str::to_owned),
            notify: yes(field("notify")).at("notify")?,
            text: yes(field("text")).at("text")?,
        };
        let upload = Upload {
            template: template.parse().map_err(|_| Code::NotFound)?,
            file: received.file.path(),
            file_name: &received.name,
            file_hash: &received.hash,
            choice: Choice {
                sheet: position(field("sheet")).at("sheet")?,
                column: position(field("column")).at("column")?,
                skip_hidden: yes(field("skip_hidden")).at("skip_hidden")?,
            },
            sending: (!yes(field("draft")).at("draft")?).then_some(sending),
        };
        distributions::create(&self.engine().distributions, auth, &upload, key.or(field("once")))
            .await
    }
}

impl RequestContext {
    /// Sets a product's picture from the form's `picture` field.
    pub async fn upload_picture(
        &self,
        auth: &ManagerAuth,
        id: ProductId,
        request: Request,
    ) -> Result<ProductWithStock> {
        products::get(&self.engine().goods, auth, id).await?;
        let _place = PLACES.try_acquire().map_err(|_| Code::Busy)?;
        products::set_picture(&self.engine().goods, auth, id, picture(request).await?).await
    }

    /// Stores the form's `picture` field as a photo for a template.
    pub async fn upload_photo(&self, auth: &ManagerAuth, request: Request) -> Result<PictureId> {
        let (_place, coupons) =
            (PLACES.try_acquire().map_err(|_| Code::Busy)?, &self.engine().coupons);
        let token = photos::upload(coupons, auth, picture(request).await?).await?;
        photos::uploaded(coupons, auth, &token)
    }

    pub async fn upload_logo(&self, auth: &ManagerAuth, request: Request) -> Result<Shop> {
        let _place = PLACES.try_acquire().map_err(|_| Code::Busy)?;
        look::set_logo(&self.engine().shops, auth, Logo::Set(picture(request).await?)).await
    }
}

async fn picture(mut request: Request) -> Result<Vec<u8>> {
    DefaultBodyLimit::max(MAX_PICTURE_BYTES).apply(&mut request);
    let mut form = multipart(request).await?;
    let read = async {
        let field = with_idle_timeout(form.next_field())
            .await?
            .filter(|field| field.name() == Some("picture"));
        with_idle_timeout(field.ok_or(Reason::Required.at("picture"))?.bytes()).await
    };
    Ok(read.await.map_err(at_picture)?.into())
}

/// Blames the picture for a form that is too large.
fn at_picture(error: dibs_engine::Error) -> dibs_engine::Error {
    match error.code() {
        Some(Code::TooLarge) => Code::TooLarge
            .because(Reason::PictureTooLarge { megabytes: (MAX_PICTURE_BYTES >> 20) as i64 })
            .at("picture")
            .into(),
        _ => error,
    }
}

pub(crate) async fn multipart(request: Request) -> Result<Multipart> {
    let form = Multipart::from_request(request, &()).await;
    form.map_err(|error| Failure::rejected(error.status(), error.body_text()).0)
}

async fn receive(mut field: Field<'_>) -> Result<Received> {
    let (file, mut hash, mut bytes) = (NamedTempFile::new()?, Sha256::new(), 0);
    let mut writer = tokio::fs::File::from_std(file.reopen()?);
    while let Some(chunk) = with_idle_timeout(field.chunk()).await? {
        bytes += chunk.len() as u64;
        if bytes > MAX_FILE_BYTES {
            return Err(too_large());
        }
        hash.update(&chunk);
        writer.write_all(&chunk).await?;
    }
    writer.flush().await?;
    // A browser sends an empty part with an empty name when no file was chosen.
    let name =
        field.file_name().and_then(text::filled).unwrap_or(if bytes > 0 { "list" } else { "" });
    Ok(Received { name: name.to_owned(), hash: hash.finalize().to_vec(), file })
}

/// Awaits one read of the form, and gives up if the client sends nothing for `MAX_SILENCE`.
pub(crate) async fn with_idle_timeout<T>(
    read: impl Future<Output = Result<T, MultipartError>>,
) -> Result<T> {
    let read = timeout(MAX_SILENCE, read).await.map_err(|_| Code::Busy)?;
    read.map_err(|error| Failure::rejected(error.status(), error.body_text()).0)
}

fn too_large() -> dibs_engine::Error {
    Code::TooLarge
        .because(Reason::FileTooLarge { megabytes: (MAX_FILE_BYTES >> 20) as i64 })
        .at("file")
        .into()
}

fn yes(typed: Option<&str>) -> Result<bool, Reason> {
    match typed.map(str::to_lowercase).as_deref() {
        Some("true" | "1" | "yes" | "on") => Ok(true),
        Some("false" | "0" | "no" | "off") | None => Ok(false),
        Some(_) => Err(Reason::NotYesOrNo),
    }
}

/// Parses a sheet's or a column's number, which people count from 1, into an index from 0.
pub fn position(typed: Option<&str>) -> Result<Option<usize>, Reason> {
    let number = |typed| text::within(text::whole_number(typed)?, 1..=1_000);
    typed.map(|typed| number(typed).map(|n| n as usize - 1)).transpose()
}
