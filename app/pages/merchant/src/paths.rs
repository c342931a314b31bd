//! The paths that several of the merchant's pages link to.

use dibs_domain::{
    code::CouponCode,
    holder::Holder,
    id::{ProductId, ShopId, TemplateId},
    sale::Sale,
    series::Series,
};
use dibs_engine::{
    distributions::Distribution,
    reports::offers::OfferRecord,
    shops::members::{MemberList, uploads::MemberUpload},
};

use crate::kit::links;

pub fn distributions(shop: ShopId) -> String {
    format!("{}/distributions", links::shop(shop))
}

pub fn distribution(it: &Distribution) -> String {
    format!("{}/{}", distributions(it.shop), it.id)
}

/// Returns the path of the entrants of the drop or the offer that has this id.
pub fn entrants(shop: ShopId, draw: u64) -> String {
    format!("{}/draws/{draw}/entrants", links::shop(shop))
}

pub fn member_lists(shop: ShopId) -> String {
    format!("{}/member-lists", links::shop(shop))
}

pub fn member_list(it: &MemberList) -> String {
    format!("{}/{}", member_lists(it.shop), it.id)
}

pub fn member_upload(it: &MemberUpload) -> String {
    format!("{}/{}/uploads/{}", member_lists(it.shop), it.list, it.id)
}

pub fn own_codes(shop: ShopId, template: TemplateId) -> String {
    format!("{}/own-codes", links::template(shop, template))
}

/// Returns the path of an offer's own page.
pub fn offer(shop: ShopId, record: OfferRecord, id: u64) -> String {
    let folder = match record {
        OfferRecord::Template => "templates",
        OfferRecord::Series => "series",
        OfferRecord::Distribution => "distributions",
        OfferRecord::FlashSale => "flash-sales",
    };
    format!("{}/{folder}/{id}", links::shop(shop))
}

pub fn products(shop: ShopId) -> String {
    format!("{}/products", links::shop(shop))
}

pub fn coupon(shop: ShopId, code: &CouponCode) -> String {
    format!("{}/coupons/{}", links::shop(shop), code.spaced())
}

/// The holder is in the query, since a shop's own id for a customer may be any text.
pub fn customer(shop: ShopId, holder: &Holder) -> String {
    let path = format!("{}/customer", links::shop(shop));
    links::with_query(&path, &[("holder", &holder.to_string())])
}

pub fn give(shop: ShopId) -> String {
    format!("{}/give", links::shop(shop))
}

pub fn product(shop: ShopId, id: ProductId) -> String {
    format!("{}/{id}", products(shop))
}

pub fn sale(sale: &Sale) -> String {
    format!("{}/flash-sales/{}", links::shop(sale.shop), sale.id)
}

pub fn shared_addresses(it: &Sale) -> String {
    format!("{}/shared-addresses", sale(it))
}

pub fn series(it: &Series) -> String {
    format!("{}/series/{}", links::shop(it.shop), it.id)
}
