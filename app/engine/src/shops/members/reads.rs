//! What a merchant sees of a list's members.

use dibs_domain::{
    holder::Holder,
    id::{MemberListId, ShopId},
    member::Member,
    refusal::{Code, Reason},
    text,
};
use dibs_infra::{Result, boxed, db::Conn};

use super::store::{
    lists::{self, MemberList},
    people,
};
use crate::{
    identity::holders,
    shops::{ManagerAuth, context::ShopsContext},
};

/// A search shows at most this many of the members who share an address or a number.
const MAX_SHARING: u32 = 50;

/// One page of a list's members, in the order of their holders.
pub struct MemberPage {
    pub members: Vec<Member>,
    /// The `after` of the following page, or `None` if this is the last.
    pub next: Option<String>,
}

/// Walks through a list's members in the order of their holders.
pub struct Cursor {
    list: MemberListId,
    generation: u64,
    after: String,
}

impl Cursor {
    pub async fn open(conn: &mut Conn, shop: ShopId, list: MemberListId) -> Result<Self> {
        Ok(Self::new(&lists::get(conn, shop, list).await?))
    }

    pub fn new(list: &MemberList) -> Self {
        Self { list: list.id, generation: list.generation, after: String::new() }
    }

    /// Returns the next members, or none at the end. It refuses with `busy` once the list has been
    /// replaced or deleted, since a walk that was cut short would pass for whole.
    pub async fn advance(&mut self, conn: &mut Conn, limit: u32) -> Result<Vec<Member>> {
        let members = people::after(conn, self.generation, &self.after, limit).await?;
        if lists::generation(conn, self.list).await? != Some(self.generation) {
            return Err(Code::Busy.into());
        }
        if let Some(last) = members.last() {
            self.after = last.holder.to_string();
        }
        Ok(members)
    }
}

#[boxed]
pub async fn page(
    cx: &ShopsContext,
    list: &MemberList,
    after: &str,
    limit: u32,
) -> Result<MemberPage> {
    let mut cursor = Cursor { after: after.to_owned(), ..Cursor::new(list) };
    let mut members = cursor.advance(&mut *cx.infra.db.conn().await?, limit + 1).await?;
    let has_more = members.len() > limit as usize;
    members.truncate(limit as usize);
    let next = members.last().filter(|_| has_more).map(|last| last.holder.to_string());
    Ok(MemberPage { members, next })
}

/// Returns the member who has this holder, or the first of several who share it.
#[boxed]
pub async fn member(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    list: &MemberList,
    typed: &str,
) -> Result<Member> {
    let (holder, mut conn) = (read_holder(cx, auth, typed).await?, cx.infra.db.conn().await?);
    let mut found = people::with_holder(&mut conn, list.generation, &holder, 1).await?;
    Ok(found.pop().ok_or(Code::NotFound)?)
}

/// Finds the members for whom a text is the whole address, phone number or customer id.
#[boxed]
pub async fn find(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    list: &MemberList,
    typed: &str,
) -> Result<Vec<Member>> {
    let readings = holders::readings(&cx.infra, auth.shop(), typed).await?;
    let (mut conn, mut found) = (cx.infra.db.conn().await?, Vec::new());
    for holder in &readings {
        for member in people::with_holder(&mut conn, list.generation, holder, MAX_SHARING).await? {
            if !found.contains(&member) {
                found.push(member);
            }
        }
    }
    Ok(found)
}

/// Reads `email:…`, `phone:…` or `customer:…`. An address or a number may also come bare.
pub async fn read_holder(cx: &ShopsContext, auth: &ManagerAuth, typed: &str) -> Result<Holder> {
    let typed = text::filled(typed).ok_or(Reason::Required.at("holder"))?;
    let kind = typed.split_once(':').map(|(kind, _)| kind.trim().to_lowercase());
    let named = match kind.as_deref() {
        Some("email" | "phone" | "customer") => typed.to_owned(),
        _ if text::plain(typed).contains('@') => format!("email:{typed}"),
        None if !typed.contains(char::is_alphabetic) => format!("phone:{typed}"),
        _ => return Err(Reason::NotMemberHolder.at("holder").into()),
    };
    holders::read(&cx.infra, auth.shop(), &named).await
}
