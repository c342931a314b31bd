//! A drop as a claimable, whose prizes are coupons.

use std::{collections::HashMap, sync::Arc};

use dibs_domain::{
    coupon::Coupon,
    draw::Allocation,
    guards::Guards,
    holder::Holder,
    id::{AccountId, CouponId, ShopId, StockId, TemplateId},
    refusal::Code,
    template::Phase,
};
use jiff::Timestamp;

use super::{
    claimable::{Books, Claim, Claimable, Open},
    presuming,
    settling::Settled,
    sharing,
};
use crate::{
    Engine, Result,
    flows::{
        drops,
        issuing::{Ask, Issuing, Ledger, Origin},
    },
    mechanisms::db::Conn,
    owners::{
        coupons::{self, Source, TicketId},
        templates::Published,
    },
};

#[derive(Clone)]
pub struct ClaimableDrop(Arc<Published>);

impl ClaimableDrop {
    pub fn id(&self) -> TemplateId {
        self.0.template.id
    }
}

impl Claimable for ClaimableDrop {
    type Open = Issuing;

    async fn find(engine: &Engine, id: StockId) -> Result<Self> {
        drops::published(engine, TemplateId(id.0)).await.map(Self)
    }

    fn phase(&self, now: Timestamp) -> Phase {
        self.0.template.phase(now)
    }

    fn shop(&self) -> ShopId {
        self.0.template.shop
    }

    fn per_person(&self) -> u32 {
        self.0.template.spec.per_person
    }

    fn allocation(&self) -> Allocation {
        self.0.template.spec.allocation
    }

    fn guards(&self) -> Guards {
        self.0.template.spec.guards
    }

    fn opens_at(&self) -> Option<Timestamp> {
        self.0.template.spec.opens_at
    }

    fn drop_code(&self) -> [u8; 16] {
        self.0.drop_code
    }

    async fn read(&self, conn: &mut Conn, claims: &[Claim]) -> Result<Books> {
        let ledgers = Ledger::read(conn, &[Asking::of(self.id(), claims).ask()]).await?;
        Ok(books(ledgers.get(&self.id()).ok_or(Code::NotFound)?))
    }

    async fn shortcut(&self, engine: &Engine, claims: &[Claim]) -> Result<Option<Settled<Coupon>>> {
        match claims.len() {
            ..=sharing::MAX_CLAIMS => sharing::settle(engine, self.id(), claims).await,
            _ if self.per_person() == 1 => presuming::alone(engine, self.id(), claims).await,
            _ => Ok(None),
        }
    }

    async fn lock(&self, tx: &mut Conn, claims: &[Claim]) -> Result<(Issuing, Books)> {
        let asking = Asking::of(self.id(), claims);
        let Ask { template, holders, origin } = asking.ask();
        let issuing = Issuing::lock(tx, template, holders, origin).await?;
        let books = books(&issuing.ledger);
        Ok((issuing, books))
    }

    async fn prizes(conn: &mut Conn, ids: Vec<u64>) -> Result<HashMap<u64, Coupon>> {
        let found = coupons::by_ids(conn, &Vec::from_iter(ids.into_iter().map(CouponId))).await?;
        Ok(found.into_iter().map(|coupon| (coupon.id.0, coupon)).collect())
    }

    async fn forget(&self, engine: &Engine, winners: &[AccountId]) {
        coupons::wallet::forget(engine, winners).await;
    }
}

impl Open for Issuing {
    type Prize = Coupon;

    fn now(&self) -> Timestamp {
        self.now
    }

    fn phase(&self) -> Phase {
        self.template.phase(self.now)
    }

    fn closes_at(&self) -> Option<Timestamp> {
        self.template.spec.closes_at
    }

    fn can_award(&self) -> bool {
        self.template.can_be_sent(self.now)
    }

    fn grant(&mut self, id: u64, Claim { ticket, .. }: &Claim) -> Result<Coupon, Code> {
        let source = if self.template.spec.is_draw() { Source::Draw } else { Source::Drop };
        self.issue(CouponId(id), Some(&Holder::Account(ticket.account)), source(ticket.id))
    }

    async fn write(self, tx: &mut Conn) -> Result<()> {
        Issuing::write(self, tx).await
    }
}

/// What a batch must look up.
pub struct Asking {
    template: TemplateId,
    pub holders: Vec<Holder>,
    tickets: Vec<TicketId>,
}

impl Asking {
    pub fn of(template: TemplateId, claims: &[Claim]) -> Self {
        let (holders, tickets) =
            claims.iter().map(|it| (Holder::Account(it.ticket.account), it.ticket.id)).unzip();
        Self { template, holders, tickets }
    }

    pub fn ask(&self) -> Ask<'_> {
        Ask {
            template: self.template,
            holders: &self.holders,
            origin: Origin::Tickets(&self.tickets),
        }
    }
}

pub fn books(ledger: &Ledger) -> Books {
    let standings = ledger.standings.iter();
    Books {
        remaining: ledger.stock.remaining(),
        allowances: standings
            .filter_map(|(holder, has)| {
                Some((holder.account()?, ledger.per_person.saturating_sub(has.held)))
            })
            .collect(),
        used_tickets: ledger
            .used_tickets
            .iter()
            .map(|(ticket, coupon)| (*ticket, coupon.0))
            .collect(),
    }
}
