//! Receives a form that has a picture among its text fields.

use axum::{
    extract::{DefaultBodyLimit, FromRequest, Request, multipart::Field},
    http::header::CONTENT_TYPE,
};
use dibs_domain::refusal::{Code, Reason};
use dibs_engine::{Error, Result};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::sync::SemaphorePermit;

use crate::{
    Failure, FormBody,
    list_form::{PLACES, multipart, with_idle_timeout},
    upload::MAX_PICTURE_BYTES,
};

/// A picture that is too large is still read up to here, so that the text after it is not lost.
const MAX_BODY_BYTES: usize = 200 << 20;
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Extracts a posted form, multipart or not, whose field `picture` may hold a file.
pub struct PictureForm<T> {
    pub fields: T,
    /// The file if one was chosen, or why it was refused. The text is there either way.
    pub picture: Result<Option<Vec<u8>>>,
    /// Bounds the pictures that are in memory.
    pub place: Option<SemaphorePermit<'static>>,
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for PictureForm<T> {
    type Rejection = Failure;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, Failure> {
        let kind = request.headers().get(CONTENT_TYPE);
        if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let FormBody(fields) = FormBody::from_request(request, state).await?;
            return Ok(Self { fields, picture: Ok(None), place: None });
        }
        DefaultBodyLimit::max(MAX_BODY_BYTES).apply(&mut request);
        let mut form = multipart(request).await?;
        let (mut texts, mut text_bytes, mut picture, mut place) = (Map::new(), 0, Ok(None), None);
        while let Some(mut field) = with_idle_timeout(form.next_field()).await? {
            let name = field.name().unwrap_or_default().to_owned();
            if name == "picture" {
                picture = read_picture(&mut field, &mut place).await;
                while with_idle_timeout(field.chunk()).await?.is_some() {}
                continue;
            }
            let mut text = Vec::new();
            text_bytes += name.len();
            while text_bytes <= MAX_TEXT_BYTES
                && let Some(chunk) = with_idle_timeout(field.chunk()).await?
            {
                text_bytes += chunk.len();
                text.extend(chunk);
            }
            if text_bytes > MAX_TEXT_BYTES {
                return Err(Code::TooLarge.into());
            }
            texts.insert(name, String::from_utf8_lossy(&text).into());
        }
        let fields = serde_json::from_value(Value::Object(texts)).map_err(|_| Code::Invalid)?;
        Ok(Self { fields, picture, place })
    }
}

/// Reads a file field, which is empty if no file was chosen. Its first bytes take a `place`.
async fn read_picture(
    field: &mut Field<'_>,
    place: &mut Option<SemaphorePermit<'static>>,
) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = with_idle_timeout(field.chunk()).await? {
        if place.is_none() && !chunk.is_empty() {
            *place = Some(PLACES.try_acquire().map_err(|_| Code::Busy)?);
        }
        bytes.extend(chunk);
        if bytes.len() > MAX_PICTURE_BYTES {
            let why = Reason::PictureTooLarge { megabytes: (MAX_PICTURE_BYTES >> 20) as i64 };
            return Err(Error::from(Code::TooLarge.because(why).at("picture")));
        }
    }
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}
