//! The state that all handlers share, and the URLs of public pages.

use std::{net::IpAddr, ops::Deref, sync::Arc};

use axum::http::{HeaderValue, Uri};
use cookie::Key;
use dibs_domain::{
    code::CouponCode,
    id::{Campaign, ClaimableId, OfferId, PictureId, ShopId},
    product::Product,
    shop::Shop,
    template::Template,
};
use dibs_engine::{Engine, localizer::Localizer};
use ipnet::IpNet;

use crate::{TestShopPaths, Texts, address, session_cookie::CookieReader};

/// The `Cache-Control` value for responses that are the same for everyone. A shared cache may keep
/// them for one second.
pub const SHARED: HeaderValue = HeaderValue::from_static("public, max-age=0, s-maxage=1");

#[derive(Clone, Debug)]
pub struct Settings {
    /// The base URL of links, with no slash at the end.
    pub public_url: String,
    /// The URL path of the style sheet and the wasm. It is named after their content.
    pub assets_path: &'static str,
    pub trusted_proxies: Vec<IpNet>,
    pub address_limits: bool,
}

#[derive(Clone)]
pub struct Site(Arc<Shared>);

pub struct Shared {
    pub engine: Engine,
    pub settings: Settings,
    pub test_shop_paths: Arc<TestShopPaths>,
    pub(crate) cookie_key: Key,
    pub(crate) cookie_reader: CookieReader,
    pub(crate) texts: Arc<Texts>,
}

impl Deref for Site {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Site {
    pub fn new(engine: Engine, settings: Settings) -> Self {
        Self::sharing(engine, settings, Arc::new(TestShopPaths::empty()))
    }

    fn sharing(engine: Engine, settings: Settings, test_shop_paths: Arc<TestShopPaths>) -> Self {
        Self(Arc::new(Shared {
            cookie_reader: CookieReader::new(&cookie_key(&engine)),
            cookie_key: cookie_key(&engine),
            texts: Texts::new(&settings.public_url),
            engine,
            settings,
            test_shop_paths,
        }))
    }

    /// Builds the same site for requests from the public: see [`Engine::for_public`].
    pub fn for_public(&self) -> Self {
        Self::sharing(self.engine.for_public(), self.settings.clone(), self.test_shop_paths.clone())
    }

    pub fn is_https(&self) -> bool {
        self.settings.public_url.starts_with("https:")
    }

    /// Returns the address that a connection's limits count by, or `None` if limits by address are
    /// off or the peer is a trusted proxy.
    pub fn direct_client(&self, peer: IpAddr) -> Option<IpAddr> {
        let is_proxy = address::is_trusted(peer, &self.settings.trusted_proxies);
        (self.settings.address_limits && !is_proxy).then(|| address::subscriber(peer))
    }

    /// True if the public URL is a loopback address, so that links work only on this machine.
    pub fn is_loopback(&self) -> bool {
        let url = self.settings.public_url.parse::<Uri>().unwrap_or_default();
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// Returns the link that shows a coupon without sign-in.
    pub fn coupon_link(&self, code: &CouponCode) -> String {
        self.texts.coupon_link(code)
    }

    pub fn picture_link(&self, product: &Product) -> Option<String> {
        picture_path(product).map(|path| format!("{}{path}", self.settings.public_url))
    }

    pub fn photo_link(&self, template: &Template) -> Option<String> {
        photo_path(template).map(|path| format!("{}{path}", self.settings.public_url))
    }

    pub fn invitation_link(&self, token: &str) -> String {
        format!("{}/join/{token}", self.settings.public_url)
    }
}

pub fn picture_path(product: &Product) -> Option<String> {
    product.picture.map(|picture| picture_path_of(product, picture))
}

/// Returns the path of one of a product's pictures. It is the same for all sizes, so that a browser
/// fetches each picture once.
pub fn picture_path_of(product: &Product, picture: PictureId) -> String {
    format!("/products/{}/pictures/{picture}", product.group())
}

/// Returns the path of an offer's page with no size chosen.
pub fn sizes_path(offer: OfferId) -> String {
    format!("/offers/{offer}/sizes")
}

pub fn photo_path(template: &Template) -> Option<String> {
    template.photo.map(|photo| format!("/drops/{}/photos/{photo}", template.id))
}

pub fn claimable_path(claimable: ClaimableId) -> String {
    match claimable {
        ClaimableId::Drop(id) => format!("/drops/{id}"),
        ClaimableId::Offer(id) => format!("/offers/{id}"),
    }
}

pub fn campaign_path(campaign: Campaign) -> String {
    match campaign {
        Campaign::Drop(id) => format!("/drops/{id}"),
        Campaign::Sale(id) => format!("/flash-sales/{id}"),
    }
}

pub fn shop_path(shop: &Shop) -> String {
    format!("/s/{}", shop.slug)
}

pub fn logo_path(shop: &Shop) -> Option<String> {
    shop.logo.map(|logo| logo_path_of(shop.id, logo))
}

pub(crate) fn logo_path_of(shop: ShopId, logo: PictureId) -> String {
    format!("/drops/by/{shop}/logos/{logo}")
}

pub(crate) fn cookie_key(engine: &Engine) -> Key {
    Key::from(&engine.secret().key::<64>("session cookies"))
}
