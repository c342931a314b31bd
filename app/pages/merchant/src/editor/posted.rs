//! What a coupon's form posts.

use dibs_domain::{template_form::TemplateForm, trial_cart::TrialCart};
use dibs_engine::{
    Result,
    coupons::templates::photos::{self, PhotoChange},
    shops::ManagerAuth,
};
use dibs_web::{PictureForm, RequestContext};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Posted {
    #[serde(flatten)]
    pub typed: TemplateForm,
    pub once: Option<String>,
    pub version: Option<String>,
    /// This is present if the form was opened on a draft, and so let the stock be typed.
    pub as_draft: Option<String>,
    /// This is present if a button that also publishes was pressed. `list` and `give` lead on to
    /// sending the coupon.
    pub publish: Option<String>,
    /// The token of a photo that came with this post, or with an earlier one that was refused.
    pub new_photo: Option<String>,
    pub remove_photo: Option<String>,
    /// The name of the deal that a new offer was started from.
    pub preset: String,
    /// This is present if the button of "Try a cart" was pressed.
    pub try_cart: Option<String>,
    /// This is present if the form was sent with the Enter key.
    pub enter: Option<String>,
}

impl Posted {
    /// True if the cart is to be priced, and nothing saved. A post does not say in which field Enter
    /// was pressed, so once there is a cart, Enter does what is harmless.
    pub fn is_trial(&self) -> bool {
        self.try_cart.is_some()
            || (self.enter.is_some() && !TrialCart::of(&self.typed.ticked).is_blank())
    }

    /// Stores the form's photo, and returns the text with what is to become of the saved photo. The
    /// photo is stored first so that it outlives a refusal, since no page can refill a file field.
    pub async fn receive(
        cx: &RequestContext,
        auth: &ManagerAuth,
        PictureForm { fields: mut posted, picture, place }: PictureForm<Self>,
    ) -> (Self, Result<PhotoChange>) {
        let photo = posted.take_photo(cx, auth, picture).await;
        drop(place);
        (posted, photo)
    }

    async fn take_photo(
        &mut self,
        cx: &RequestContext,
        auth: &ManagerAuth,
        picture: Result<Option<Vec<u8>>>,
    ) -> Result<PhotoChange> {
        let coupons = &cx.engine().coupons;
        if let Some(file) = picture? {
            self.new_photo = Some(photos::upload(coupons, auth, file).await?);
            self.remove_photo = None;
        }
        match self.new_photo.take() {
            _ if self.remove_photo.is_some() => Ok(PhotoChange::Remove),
            None => Ok(PhotoChange::Keep),
            Some(token) => {
                let picture = photos::uploaded(coupons, auth, &token)?;
                self.new_photo = Some(token);
                Ok(PhotoChange::Set(picture))
            }
        }
    }
}
