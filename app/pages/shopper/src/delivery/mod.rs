//! Where a shopper's order is shipped to: the address's form and page, and the order page's section.

mod address_form;
pub(super) mod address_page;
mod section;
mod wording;

pub(super) use self::{
    section::{first_form, view},
    wording::{deadline, reword},
};
