//! Gives each feature what it needs.

use std::sync::Arc;

use dibs_infra::{Infra, jobs::Registry};

use super::node::NodeState;
use crate::{
    certificates::{self, CertificatesContext},
    checkout::{self, CheckoutContext},
    claims::{self, ClaimsContext},
    coupons::{self, CouponsContext},
    distributions::{self, DistributionsContext},
    draws::{self, DrawsContext},
    exports::{self, ExportsContext},
    goods::{
        self, GoodsContext,
        payments::{self, PaymentsContext},
    },
    identity::{self, IdentityContext},
    joining::{self, JoiningContext},
    notify::{self, NotifyContext},
    ops::{self, OpsContext},
    privacy::PrivacyContext,
    reminders::{self, RemindersContext},
    reports::ReportsContext,
    series::{self, SeriesContext},
    shops::{self, ShopsContext},
    short_links::ShortLinksContext,
    sign_in_links::{self, SignInLinksContext},
    stock::StockContext,
};

/// Every feature's context, on one set of connections. A caller hands a feature's functions that
/// feature's context, as in `claims::claim(&engine.claims, …)`. No feature sees the engine itself.
#[derive(Clone)]
pub struct Engine {
    pub(super) infra: Arc<Infra>,
    pub notify: Arc<NotifyContext>,
    pub identity: Arc<IdentityContext>,
    pub certificates: Arc<CertificatesContext>,
    pub shops: Arc<ShopsContext>,
    pub short_links: Arc<ShortLinksContext>,
    pub coupons: Arc<CouponsContext>,
    pub goods: Arc<GoodsContext>,
    pub payments: Arc<PaymentsContext>,
    pub claims: Arc<ClaimsContext>,
    pub distributions: Arc<DistributionsContext>,
    pub checkout: Arc<CheckoutContext>,
    pub draws: Arc<DrawsContext>,
    pub series: Arc<SeriesContext>,
    pub reminders: Arc<RemindersContext>,
    pub joining: Arc<JoiningContext>,
    pub reports: Arc<ReportsContext>,
    pub privacy: Arc<PrivacyContext>,
    pub exports: Arc<ExportsContext>,
    pub sign_in_links: Arc<SignInLinksContext>,
    pub ops: Arc<OpsContext>,
    pub(super) node: Arc<NodeState>,
    /// The same features on the batches' connections. In that engine itself, this is `None`.
    pub(super) for_batches: Option<Arc<Engine>>,
}

impl Engine {
    /// Builds the features in order, each from those before it, and registers their background
    /// work.
    pub(super) fn wire(
        node: &Arc<NodeState>,
        infra: Infra,
        for_batches: Option<Arc<Self>>,
    ) -> Self {
        let (infra, options, batches) = (Arc::new(infra), &node.options, for_batches.as_deref());
        let notify = NotifyContext::new(
            &infra,
            &node.mailer,
            &node.sms,
            &node.providers,
            &node.webhook_client,
        );
        let identity = IdentityContext::new(
            &infra,
            &notify,
            &node.password_hashers,
            &node.guests,
            &node.sessions,
            &node.login_codes,
        );
        let certificates = CertificatesContext::new(&infra, &identity, &node.certificates);
        let shops = ShopsContext::new(
            &infra,
            &notify,
            &identity,
            &node.shops,
            options.open_shops,
            &options.program,
        );
        let short_links = ShortLinksContext::new(&infra, &node.short_links);
        let stock = StockContext::new(&infra, &node.stock);
        let coupons = CouponsContext::new(
            &infra,
            &notify,
            &identity,
            &shops,
            &stock,
            &node.coupons,
            &options.program,
        );
        let goods = GoodsContext::new(
            &infra,
            &identity,
            &shops,
            &stock,
            &node.goods,
            &options.program,
            batches.map(|engine| &engine.goods),
        );
        let payments = PaymentsContext::new(&infra, &identity, &goods, &node.payments);
        let claims = ClaimsContext::new(
            &infra,
            &identity,
            &shops,
            &stock,
            &coupons,
            &goods,
            &node.claims,
            batches.map(|engine| &engine.claims),
        );
        let distributions = DistributionsContext::new(&infra, &shops, &coupons, &options.program);
        let checkout = CheckoutContext::new(
            &infra,
            &shops,
            &coupons,
            &node.checkout,
            batches.map(|engine| &engine.checkout),
        );
        let draws = DrawsContext::new(
            &infra,
            &identity,
            &shops,
            &coupons,
            &goods,
            &claims,
            &node.draws,
            batches.map(|engine| &engine.draws),
        );
        let series = SeriesContext::new(&infra, &identity, &shops, &coupons, &node.series);
        let reminders = RemindersContext::new(&infra, &notify, &identity, &coupons, &goods);
        let joining = JoiningContext::new(&infra, &identity, &node.joining);
        let reports = ReportsContext::new(&infra, &coupons, &goods);
        let privacy = PrivacyContext::new(&infra, &identity, &node.account_exports);
        let exports =
            ExportsContext::new(&infra, &shops, &goods, &distributions, &checkout, &reports);
        let sign_in_links =
            SignInLinksContext::new(&identity, &shops, &joining, &node.sign_in_links);

        let (mut jobs, messages) = (Registry::default(), &options.messages);
        notify::register(&mut jobs, &notify, messages.clone());
        identity::register(&mut jobs, &identity, messages.clone());
        identity::login_codes::register(&mut jobs, &identity, messages.clone());
        certificates::register(&mut jobs, &certificates);
        shops::register(&mut jobs, &shops);
        coupons::register(&mut jobs, &coupons, messages.clone(), messages.clone());
        goods::register(&mut jobs, &goods);
        goods::shipping::register(&mut jobs, &goods, &notify, messages.clone());
        payments::register(&mut jobs, &payments, &notify, messages.clone());
        claims::register(&mut jobs, &claims);
        distributions::register(&mut jobs, &distributions, messages.clone());
        checkout::register(&mut jobs, &checkout, &notify, &identity, messages.clone());
        draws::register(&mut jobs, &draws, &notify, messages.clone());
        series::register(&mut jobs, &series, &notify, messages.clone());
        reminders::register(&mut jobs, &reminders, messages.clone());
        exports::register(&mut jobs, &exports, messages.clone());
        sign_in_links::register(&mut jobs);
        joining::register(&mut jobs, &joining);
        ops::register(&mut jobs, &infra, &node.ops);

        // `ops` is built last, because it holds the finished registry of jobs.
        let ops = Arc::new(OpsContext {
            infra: infra.clone(),
            notify: notify.clone(),
            identity: identity.clone(),
            shops: shops.clone(),
            coupons: coupons.clone(),
            goods: goods.clone(),
            claims: claims.clone(),
            checkout: checkout.clone(),
            distributions: distributions.clone(),
            draws: draws.clone(),
            series: series.clone(),
            jobs: Arc::new(jobs),
            state: node.ops.clone(),
        });
        Self {
            infra,
            notify,
            identity,
            certificates,
            shops,
            short_links,
            coupons,
            goods,
            payments,
            claims,
            distributions,
            checkout,
            draws,
            series,
            reminders,
            joining,
            reports,
            privacy,
            exports,
            sign_in_links,
            ops,
            node: node.clone(),
            for_batches,
        }
    }
}
