//! The API route that suggests which of a customer's coupons to use on a cart.

use dibs_domain::code::CouponCode;
use dibs_engine::{
    checkout::{
        CartInput,
        suggestions::{self, Suggested},
    },
    payloads::Price,
};
use dibs_web::RequestContext;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::{Body, Caller},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(suggest_coupons))
}

#[derive(Serialize, ToSchema)]
struct Suggestions {
    best: Price,
    /// The largest discount first.
    usable: Vec<UsableCoupon>,
    unusable: Vec<UnusableCoupon>,
}

#[derive(Serialize, ToSchema)]
struct UsableCoupon {
    code: CouponCode,
    name: String,
    /// What it takes off by itself.
    discount: i64,
}

#[derive(Serialize, ToSchema)]
struct UnusableCoupon {
    code: CouponCode,
    name: String,
    /// The `code` with which a quote would refuse it, such as `below_minimum`.
    reason: String,
    /// How much more must be spent to reach its minimum.
    #[serde(skip_serializing_if = "Option::is_none")]
    shortfall: Option<i64>,
}

/// Find which of a customer's coupons fit a cart, and the best of them
///
/// The cart needs a `holder`, and its `codes` are ignored. It looks at the 100 unspent coupons that
/// expire first, and never at public codes. `best` is the price with the combination that takes most
/// off, automatic offers included. It is exact while at most 10 stackable coupons and automatic
/// offers fit the cart. Nothing is held.
#[utoipa::path(post, path = "/shops/{shop}/suggestions", request_body = CartInput, responses((status = 200, body = Suggestions)))]
async fn suggest_coupons(
    cx: RequestContext,
    Caller(auth): Caller,
    Body(cart): Body<CartInput>,
) -> Answer<Suggestions> {
    let found = suggestions::suggest(&cx.engine().checkout, &auth, &cart).await?;
    let (mut usable, mut unusable) = (Vec::new(), Vec::new());
    for Suggested { code, name, discount } in found.coupons {
        match discount {
            Ok(discount) => usable.push(UsableCoupon { code, name, discount }),
            Err(refusal) => {
                let reason = <&str>::from(refusal.code).to_owned();
                unusable.push(UnusableCoupon { code, name, reason, shortfall: refusal.shortfall });
            }
        }
    }
    answer::ok(Suggestions { best: Price::of(&found.best), usable, unusable })
}
