//! An offer's page, with the sale's other offers beside it. A sale's link shows one of its offers,
//! and a product's link shows its current or next offer.

use dibs_domain::{
    id::{Campaign, ClaimableId, OfferId, PictureId, ProductId, SaleId},
    order::{Order, Status},
    refusal::Code,
    sale::Offer,
    template::Phase,
};
use dibs_engine::flows::{
    draws, orders,
    sales::{self, SaleView},
};
use dibs_islands::grab::{Claimable, Grab, Live, Won, Words};
use dibs_web::{Fields, Language, Route, Visit, logo_path, picture_path};
use leptos::prelude::*;

use super::{
    draw::Panel,
    grabbing::{self, Posted, Setback},
    reminding::Reminder,
    timeline,
};
use crate::{
    Outcome,
    kit::{goods, links},
};

pub(super) async fn show(visit: Visit, Route(id): Route<OfferId>) -> Outcome {
    page(&visit, id, None).await
}

pub(super) async fn show_sale(visit: Visit, Route(id): Route<SaleId>) -> Outcome {
    let view = sales::public(visit.engine(), id).await?;
    let first =
        view.offers().min_by_key(|(_, stock)| stock.remaining() == 0).ok_or(Code::NotFound)?.0.id;
    page(&visit, first, None).await
}

pub(super) async fn show_product(visit: Visit, Route(id): Route<ProductId>) -> Outcome {
    page(&visit, sales::nearest_offer(visit.engine(), id).await?, None).await
}

pub(super) async fn picture(
    visit: Visit,
    Route((product, id)): Route<(ProductId, PictureId)>,
) -> Outcome {
    Ok(visit.picture(product, id).await?)
}

pub(super) async fn buy(
    visit: Visit,
    Route(id): Route<OfferId>,
    Fields(posted): Fields<Posted>,
) -> Outcome {
    let claimable = ClaimableId::Offer(id);
    let setback = match Won::by_pressing(&visit, claimable, &posted.ticket, &posted.quantity).await
    {
        Ok(_) if draws::is_draw(visit.engine(), claimable).await? => {
            return links::go(visit.uri.path());
        }
        Ok(won) => return links::go(&format!("{}?done=ordered", won.path)),
        Err(error) => Setback::of(&visit, &error, posted),
    };
    setback.or_ask_again(&visit, page(&visit, id, Some(&setback)).await)
}

async fn page(visit: &Visit, id: OfferId, setback: Option<&Setback>) -> Outcome {
    let (engine, language, view) =
        (visit.engine(), visit.language, sales::of_offer(visit.engine(), id).await?);
    let (sale, offer) = (&view.sale, view.sale.offer(id).ok_or(Code::NotFound)?);
    let most = sale.allowance(offer, 0, 0);
    let mut start = grabbing::start(
        visit,
        Claimable::Offer(id.to_string()),
        most,
        Live::of_offer(visit, id).await?,
        setback,
    );
    let mine = |account| orders::mine(engine, account, sale.id);
    let ticket =
        async { orders::ticket(engine, visit.account_id()?, id, &Default::default()).await };
    let (mut draw, mut reminder) = (None, None);
    if sale.is_draw() {
        draw =
            Some(Box::pin(Panel::start(visit, ClaimableId::Offer(id), &mut start, ticket)).await?);
    } else if let Some((_, mut mine)) = grabbing::mine(visit, &mut start, mine).await? {
        mine.retain(|order| matches!(order.status(engine.now()), Status::Unpaid | Status::Paid));
        let (here, elsewhere): (Vec<Order>, Vec<Order>) =
            mine.into_iter().partition(|order| order.offer == id);
        start.per_person =
            sale.allowance(offer, 0, elsewhere.iter().map(|order| order.quantity).sum());
        start.wins = here.iter().map(Won::from).collect();
        grabbing::offer_ticket(visit, &mut start, ticket.await);
    }
    if sale.phase(engine.now()) == Phase::Upcoming {
        reminder = Some(Reminder::of(visit, Campaign::Sale(sale.id)).await?);
    }
    let has_paid = start.wins.iter().any(|won| won.lapses_ms.is_none());
    let title = format!("{} · {}", offer.product.name, view.shop.name);
    let pitch = [
        view.shop.currency.exact(offer.price),
        sale.name.clone(),
        language.time(sale.opens_at, &view.shop),
    ];
    let picture = picture_path(&offer.product).or_else(|| logo_path(&view.shop));
    let frame = grabbing::frame(visit, title, &start, setback).await?;
    let page = frame.previewed(&visit.site, pitch.join(" · "), picture).render(|| {
        let stub = match &draw {
            Some(draw) => draw.view(language, start),
            None => view! { <Grab start words=words(language, most, has_paid) /> }.into_any(),
        };
        let others = || view! { <section><h2>{language.say("offers-in-sale")}</h2>{timeline::offers(visit, &view, Some(id))}</section> };
        view! {
            <p class="eyebrow">{format!("{} · {}", view.shop.name, sale.name)}</p>
            <article class="coupon offer">
                {offer.product.picture.map(|_| goods::picture(&offer.product))}
                <div class="offer-name"><h1>{offer.product.name.clone()}</h1>{goods::prices(language, &view.shop, offer)}</div>
                <div class="stub">{stub}</div>
            </article>
            {reminder.map(|reminder| reminder.view(visit, Campaign::Sale(sale.id)))}
            {(sale.offers.len() > 1).then(others)}
            {facts(language, &view, offer, draw.as_ref())}
            {super::storefront::link(language, &view.shop)}
        }
        .into_any()
    });
    Ok(draw.iter().fold(page, |page, draw| draw.follow(visit, page)))
}

fn facts(
    language: Language,
    SaleView { sale, shop, .. }: &SaleView,
    offer: &Offer,
    draw: Option<&Panel>,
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
    let facts = facts.into_iter().flatten().chain(grabbing::guard_facts(language, sale.guards));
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
        ..grabbing::words(language)
    }
}
