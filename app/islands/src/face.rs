use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// The words on a coupon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Face {
    pub worth: String,
    pub name: String,
    pub shop: String,
    pub lines: Vec<String>,
}

#[cfg(feature = "ssr")]
impl Face {
    /// Without its validity, which differs between a template and an issued coupon.
    pub fn bare(
        language: dibs_web::Language,
        spec: &dibs_domain::spec::Spec,
        shop: &dibs_domain::shop::Shop,
    ) -> Self {
        Self {
            worth: language.worth(spec.value.discount, shop),
            name: spec.name.clone(),
            shop: shop.name.clone(),
            lines: language.conditions(&spec.value, shop),
        }
    }

    pub fn of_template(
        language: dibs_web::Language,
        spec: &dibs_domain::spec::Spec,
        shop: &dibs_domain::shop::Shop,
    ) -> Self {
        let mut face = Self::bare(language, spec, shop);
        face.lines.extend(language.validity(spec.validity, shop));
        face
    }
}

#[component]
pub fn CouponFace(face: Face) -> impl IntoView {
    view! {
        <div class="face">
            <p class="face-worth">{face.worth}</p>
            <p class="face-name">{face.name}</p>
            <p class="face-shop">{face.shop}</p>
            <ul class="face-lines">
                {face.lines.into_iter().map(|line| view! { <li>{line}</li> }).collect_view()}
            </ul>
        </div>
    }
}
