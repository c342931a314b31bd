//! The front of a coupon, as pages and the live preview show it.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// The most characters of an amount that fit on a phone's line in the largest type.
const MAX_LARGE_CHARS: usize = 8;

/// The translated text and the branding that a coupon displays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Face {
    /// The merchant's own words, which take the worth's place as the largest line.
    pub headline: Option<String>,
    /// The path of the offer's photo.
    pub photo: Option<String>,
    pub worth: String,
    pub name: String,
    pub shop: String,
    pub lines: Vec<String>,
    /// The shop's branding as HTML, from [`Face::emblem`].
    pub emblem: String,
}

#[cfg(feature = "ssr")]
impl Face {
    /// Describes a coupon without its validity, which differs between a template and an issued
    /// coupon.
    pub fn bare(
        language: dibs_web::Language,
        spec: &dibs_domain::spec::Spec,
        shop: &dibs_domain::shop::Shop,
    ) -> Self {
        Self {
            headline: spec.headline.clone(),
            photo: None,
            worth: language.deal(&spec.value, shop),
            name: spec.name.clone(),
            shop: shop.name.clone(),
            lines: language.conditions(&spec.value, shop),
            emblem: Self::emblem(shop),
        }
    }

    pub fn with_photo(self, template: &dibs_domain::template::Template) -> Self {
        Self { photo: dibs_web::photo_path(template), ..self }
    }

    /// Renders the shop's colour and logo as HTML, which holds no user's text and so needs no
    /// escaping. The colour is an SVG shape, since pages may have no inline style.
    pub fn emblem(shop: &dibs_domain::shop::Shop) -> String {
        let tint = shop.colour.map(|colour| {
            let class = if colour.is_light() { "tint light" } else { "tint" };
            format!(r#"<svg class="{class}" aria-hidden="true"><rect width="100%" height="100%" fill="{colour}"/></svg>"#)
        });
        let logo = dibs_web::logo_path(shop)
            .map(|path| format!(r#"<img class="logo" src="{path}" alt="">"#));
        tint.into_iter().chain(logo).collect()
    }

    pub fn of_template(
        language: dibs_web::Language,
        spec: &dibs_domain::spec::Spec,
        shop: &dibs_domain::shop::Shop,
    ) -> Self {
        let mut face = Self::bare(language, spec, shop);
        face.lines.extend(language.validity_of(spec, shop));
        face
    }
}

#[component]
pub fn CouponFace(face: Face) -> impl IntoView {
    // An amount that broke across lines would read as two smaller ones.
    let is_long = face.worth.split(' ').any(|word| word.chars().count() > MAX_LARGE_CHARS);
    let worth_class = if is_long { "face-worth long" } else { "face-worth" };
    view! {
        <div class="face">
            {face.photo.map(|path| view! { <img class="face-photo" src=path alt="" /> })}
            <div inner_html=face.emblem></div>
            {face.headline.map(|text| view! { <p class="face-headline">{text}</p> })}
            <p class=worth_class>{face.worth}</p>
            <p class="face-name">{face.name}</p>
            <p class="face-shop">{face.shop}</p>
            <ul class="face-lines">
                {face.lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}
            </ul>
        </div>
    }
}
