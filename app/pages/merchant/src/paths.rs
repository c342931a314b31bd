//! The paths that several of the merchant's pages link to.

use dibs_domain::{
    id::{ProductId, ShopId},
    sale::Sale,
    series::Series,
};
use dibs_engine::distributions::Distribution;

use crate::kit::links;

pub fn distributions(shop: ShopId) -> String {
    format!("{}/distributions", links::shop(shop))
}

pub fn distribution(it: &Distribution) -> String {
    format!("{}/{}", distributions(it.shop), it.id)
}

pub fn product(shop: ShopId, id: ProductId) -> String {
    format!("{}/products/{id}", links::shop(shop))
}

pub fn sale(sale: &Sale) -> String {
    format!("{}/flash-sales/{}", links::shop(sale.shop), sale.id)
}

pub fn series(it: &Series) -> String {
    format!("{}/series/{}", links::shop(it.shop), it.id)
}
