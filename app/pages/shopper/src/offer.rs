//! An offer's page, with the sale's other offers beside it. A sale's link shows one of its offers,
//! and a product's link shows its current or next offer.

use dibs_domain::{
    id::{Campaign, ClaimableId, OfferId, PictureId, ProductId, SaleId},
    order::{Order, Status},
    refusal::Code,
    sale::Offer,
    template::Phase,
};
use dibs_engine::{
    claims, draws,
    goods::{
        orders,
        sales::{self, SaleView},
    },
};
use dibs_islands::grab::{Grab, Live, Won, Words};
use dibs_web::{FormBody, Language, PathParams, RequestContext, logo_path, picture_path};
use leptos::prelude::*;

use super::{
    claim_form::{self, FailedClaim, Posted},
    draw::DrawPanel,
    reminding::Reminder,
    timeline,
};
use crate::{
    PageResult,
    kit::{goods, links, parts},
};

const ORDERS_SHOWN: u32 = 100;

pub(super) async fn show(cx: RequestContext, PathParams(id): PathParams<OfferId>) -> PageResult {
    page(&cx, id, None).await
}

pub(super) async fn show_sale(
    cx: RequestContext,
    PathParams(id): PathParams<SaleId>,
) -> PageResult {
    let view = sales::public(&cx.engine().goods, id).await?;
    let first =
        view.offers().min_by_key(|(_, stock)| stock.remaining() == 0).ok_or(Code::NotFound)?.0.id;
    page(&cx, first, None).await
}

pub(super) async fn show_product(
    cx: RequestContext,
    PathParams(id): PathParams<ProductId>,
) -> PageResult {
    page(&cx, sales::nearest_offer(&cx.engine().goods, id).await?, None).await
}

pub(super) async fn picture(
    cx: RequestContext,
    PathParams((product, id)): PathParams<(ProductId, PictureId)>,
) -> PageResult {
    Ok(cx.picture(product, id).await?)
}

pub(super) async fn buy(
    cx: RequestContext,
    PathParams(id): PathParams<OfferId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let claimable = ClaimableId::Offer(id);
    let failed_claim = match Won::claim(&cx, claimable, &posted.ticket, &posted.quantity).await {
        Ok(_) if draws::is_draw(&cx.engine().draws, claimable).await? => {
            return links::go(cx.uri.path());
        }
        Ok(won) => return links::go(&format!("{}?done=ordered", won.path)),
        Err(error) => FailedClaim::of(&cx, &error, posted),
    };
    failed_claim.or_retry_form(&cx, page(&cx, id, Some(&failed_claim)).await)
}

async fn page(cx: &RequestContext, id: OfferId, failed_claim: Option<&FailedClaim>) -> PageResult {
    let (engine, language, view) =
        (cx.engine(), cx.language, sales::of_offer(&cx.engine().goods, id).await?);
    let (sale, offer) = (&view.sale, view.sale.offer(id).ok_or(Code::NotFound)?);
    let most = sale.allowance(offer, 0, 0);
    let mut start = claim_form::start(
        cx,
        ClaimableId::Offer(id),
        most,
        Live::of(cx, ClaimableId::Offer(id)).await?,
        failed_claim,
    );
    let mine = |account| orders::mine(&engine.goods, account, sale.id, ORDERS_SHOWN);
    let ticket = async {
        claims::ticket(
            &engine.claims,
            cx.account_id()?,
            ClaimableId::Offer(id),
            &Default::default(),
        )
        .await
    };
    let (mut draw, mut reminder, mut is_cut) = (None, None, false);
    if sale.is_draw() {
        draw =
            Some(Box::pin(DrawPanel::start(cx, ClaimableId::Offer(id), &mut start, ticket)).await?);
    } else if let Some((_, mut mine)) = claim_form::load_for_shopper(cx, &mut start, mine).await? {
        is_cut = mine.len() == ORDERS_SHOWN as usize;
        mine.retain(|order| matches!(order.status(engine.now()), Status::Unpaid | Status::Paid));
        let (here, elsewhere): (Vec<Order>, Vec<Order>) =
            mine.into_iter().partition(|order| order.offer == id);
        start.per_person =
            sale.allowance(offer, 0, elsewhere.iter().map(|order| order.quantity).sum());
        start.wins = here.iter().map(Won::from).collect();
        claim_form::set_ticket(cx, &mut start, ticket.await);
    }
    if sale.phase(engine.now()) == Phase::Upcoming {
        reminder = Some(Reminder::of(cx, Campaign::Sale(sale.id)).await?);
    }
    let has_paid = start.wins.iter().any(|won| won.lapses_ms.is_none());
    let title = format!("{} · {}", offer.product.name, view.shop.name);
    let pitch = [
        view.shop.currency.exact(offer.price),
        sale.name.clone(),
        language.time(sale.opens_at, &view.shop),
    ];
    let picture = picture_path(&offer.product).or_else(|| logo_path(&view.shop));
    let frame = claim_form::frame(cx, title, &start, failed_claim).await?;
    let page = frame.with_open_graph(&cx.site, pitch.join(" · "), picture).render(|| {
        let stub = match &draw {
            Some(draw) => draw.view(language, start),
            None => view! { <Grab start words=words(language, most, has_paid) /> }.into_any(),
        };
        let others = || view! { <section><h2>{language.say("offers-in-sale")}</h2>{timeline::offers(cx, &view, Some(id))}</section> };
        view! {
            <p class="eyebrow">{format!("{} · {}", view.shop.name, sale.name)}</p>
            <article class="coupon offer">
                {offer.product.picture.map(|_| goods::picture(&offer.product))}
                <div class="offer-name"><h1>{offer.product.name.clone()}</h1>{goods::prices(language, &view.shop, offer)}</div>
                <div class="stub">{stub}</div>
            </article>
            {is_cut.then(|| parts::cut_off(language, "newest-orders", ORDERS_SHOWN))}
            {reminder.map(|reminder| reminder.view(cx, Campaign::Sale(sale.id)))}
            {(sale.offers.len() > 1).then(others)}
            {facts(language, &view, offer, draw.as_ref())}
            {super::storefront::link(language, &view.shop)}
        }
        .into_any()
    });
    Ok(draw.iter().fold(page, |page, draw| draw.follow(cx, page)))
}

fn facts(
    language: Language,
    SaleView { sale, shop, .. }: &SaleView,
    offer: &Offer,
    draw: Option<&DrawPanel>,
) -> AnyView {
    let place = match (sale.is_draw(), &sale.checkout_url) {
        (true, _) => "draw-pay-within",
        (false, Some(_)) => "pay-online-within",
        (false, None) => "pay-at-till-within",
    };
    let facts = [
        draw.is_none()
            .then(|| language.fill("per-person", &[("count", sale.allowance(offer, 0, 0).into())])),
        sale.per_person
            .filter(|_| sale.offers.len() > 1)
            .map(|most| language.fill("per-person-in-all", &[("count", most.into())])),
        Some(language.fill(place, &[("span", language.span(sale.pay_within_seconds).into())])),
        Some(language.fill("opens-at", &[("time", language.time(sale.opens_at, shop).into())])),
        Some(language.fill("closes-at", &[("time", language.end(sale.closes_at, shop).into())])),
        Some(language.zone_note(shop)),
    ];
    let facts = facts.into_iter().flatten().chain(claim_form::guard_facts(language, sale.guards));
    view! { <ul class="facts">{draw.map(|draw| draw.fact(language))}{facts.map(|fact| view! { <li>{fact}</li> }).collect_view()}</ul> }
        .into_any()
}

fn words(language: Language, most: u32, has_paid: bool) -> Words {
    Words {
        grab: language.say("buy"),
        grab_another: language.say("buy-more"),
        working: language.say("buy-working"),
        won: language.say(if has_paid { "buy-yours" } else { "done-ordered" }),
        show: language.say("buy-show"),
        closed: language.say("reason-sale_closed"),
        sold_out: language.say("buy-sold-out"),
        quantity: (most > 1).then(|| language.say("column-quantity")),
        ..claim_form::words(language)
    }
}
