//! Writes the preview of a form, on the server. An incomplete or invalid form still gets a face,
//! with a placeholder and a hint.

use dibs_domain::{
    crowd::Crowd,
    id::TemplateId,
    refusal::{Code, Reason, Refusal},
    sale_form::SaleForm,
    spec::Spec,
    template_form::TemplateForm,
    text,
};
use dibs_engine::{Result, coupons::templates, goods::products, shops::ManagerAuth};
use dibs_web::RequestContext;

use crate::{Face, Preview};

/// The offers whose products a preview looks up, since it is asked for again as the person types.
const OFFERS_LOOKED_UP: usize = 10;

impl Preview {
    /// The hidden field by which a sale's form says what it is.
    pub const SALE_FIELD: (&'static str, &'static str) = ("previews", "sale");
    /// The hidden field in which a coupon's form holds the path of its saved photo.
    pub const PHOTO_FIELD: &'static str = "saved_photo";
    /// The hidden field in which the form of a saved coupon holds that coupon's id.
    pub const TEMPLATE_FIELD: &'static str = "saved_template";

    pub(crate) async fn of_posted(
        cx: &RequestContext,
        auth: &ManagerAuth,
        form: &str,
    ) -> Result<Self> {
        if form.split('&').any(|pair| pair.split_once('=') == Some(Self::SALE_FIELD)) {
            let form: SaleForm = serde_urlencoded::from_str(form).map_err(|_| Code::Invalid)?;
            return Ok(Self::of_sale(cx, auth, &form).await);
        }
        let form: TemplateForm = serde_urlencoded::from_str(form).map_err(|_| Code::Invalid)?;
        let is_removed = form.ticked.contains_key("remove_photo");
        let photo = form.ticked.get(Self::PHOTO_FIELD).filter(|_| !is_removed).cloned();
        let id = form.ticked.get(Self::TEMPLATE_FIELD).and_then(|id| id.parse::<TemplateId>().ok());
        let stored_skus = match id.filter(|_| !form.listed_skus().is_empty()) {
            Some(id) => {
                let stored = templates::get(&cx.engine().coupons, auth, id).await?;
                stored.template.spec.input(stored.stock.total).all_skus()
            }
            None => Vec::new(),
        };
        Ok(Self::of_coupon(cx, auth, &form, photo, &stored_skus).await)
    }

    /// Shows a coupon as saving would leave it, so its `stored_skus` keep their spelling.
    pub async fn of_coupon(
        cx: &RequestContext,
        auth: &ManagerAuth,
        form: &TemplateForm,
        photo: Option<String>,
        stored_skus: &[String],
    ) -> Self {
        let (language, shop) = (cx.language, auth.shop());
        let face = match Self::spec_of(cx, auth, form, stored_skus).await {
            Ok(spec) => Face::of_template(language, &spec, shop),
            Err(refusal) => Face {
                headline: text::filled(&form.headline).map(str::to_owned),
                worth: language.say("preview-worth"),
                name: name_of(cx, form),
                shop: shop.name.clone(),
                lines: vec![match refusal.reason {
                    Some(Reason::Required) => language.say("preview-blank"),
                    _ => language.explain(&refusal),
                }],
                emblem: Face::emblem(shop),
                photo: None,
            },
        };
        let warning = Crowd::of_template_form(form, shop).and_then(|crowd| cx.crowd_warning(crowd));
        Self { face: Face { photo, ..face }, terms: form.terms.clone(), warning }
    }

    /// Returns as much of a form's spec as a coupon's face shows, with its products' names.
    pub async fn spec_of(
        cx: &RequestContext,
        auth: &ManagerAuth,
        form: &TemplateForm,
        stored_skus: &[String],
    ) -> std::result::Result<Spec, Refusal> {
        let (coupons, shop) = (&cx.engine().coupons, auth.shop());
        let spellings = templates::sku_spellings(coupons, auth, form).await.unwrap_or_default();
        let input = form.face_only(&name_of(cx, form)).input(shop)?;
        let (mut spec, _) = spellings.apply(input, stored_skus).check(shop)?;
        spec.audience = form.audience.parse().unwrap_or_default();
        let skus = spec.value.shown_skus();
        if !skus.is_empty() {
            let names = templates::product_names(coupons, auth, &skus).await;
            spec.value.product_names = names.unwrap_or_default();
        }
        Ok(spec)
    }

    /// Shows a sale's first offer, under the sale's name and with its product's picture. It
    /// names the products that saving would add, so that a mistyped name is noticed.
    pub async fn of_sale(cx: &RequestContext, auth: &ManagerAuth, form: &SaleForm) -> Self {
        let (language, shop) = (cx.language, auth.shop());
        let [typed, price, units, _] = form.rows().first().copied().unwrap_or_default();
        let product = match typed {
            "" => None,
            _ => products::called_by(&cx.engine().goods, auth, typed).await.unwrap_or_default(),
        };
        let name = product.as_ref().map(|product| product.name.as_str()).or(text::filled(typed));
        // For a product with sizes, the typed stock is by size, so no total is shown.
        let units = if product.as_ref().is_some_and(|it| it.size.is_some()) { "" } else { units };
        let units = text::whole_number(units).ok().and_then(|count| u32::try_from(count).ok());
        let units = units.map(|count| {
            language.fill("editor-sale-units", &[("count", language.count(count).into())])
        });
        let (mut lines, mut sizes) = (Vec::from_iter(units), Vec::new());
        for [typed, ..] in form.rows().into_iter().take(OFFERS_LOOKED_UP) {
            let mut of_row = Vec::new();
            if let Some(typed) = text::filled(typed) {
                let found = products::called_by(&cx.engine().goods, auth, typed).await;
                if matches!(found, Ok(None)) {
                    lines.push(language.fill("editor-sale-new-product", &[("name", typed.into())]));
                }
                let sized = found.ok().flatten().filter(|it| it.size.is_some());
                if let Some(sized) = sized {
                    let all = products::sizes(&cx.engine().goods, auth, sized.id).await;
                    of_row.extend(all.unwrap_or_default().into_iter().map(|(size, _)| size));
                }
            }
            sizes.push(of_row);
        }
        let price = shop.currency.read(price).and_then(dibs_domain::money::price);
        let face = Face {
            headline: text::filled(&form.name).map(str::to_owned),
            photo: product.as_ref().and_then(dibs_web::picture_path),
            worth: price.map_or_else(
                |_| language.say("preview-price"),
                |price| language.amount(price, shop),
            ),
            name: name.map_or_else(|| language.say("editor-sale-preview"), str::to_owned),
            shop: shop.name.clone(),
            lines,
            emblem: Face::emblem(shop),
        };
        Self {
            face,
            terms: String::new(),
            warning: cx.crowd_warning(Crowd::of_sale_form(form, shop, &sizes)),
        }
    }
}

fn name_of(cx: &RequestContext, form: &TemplateForm) -> String {
    text::filled(&form.name).map_or_else(|| cx.language.say("preview-name"), str::to_owned)
}
