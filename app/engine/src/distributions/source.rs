//! Where a distribution's rows come from: its file, or a member list.

use dibs_domain::{member::Member, refusal::Code};
use dibs_infra::{Result, batcher::MAX_BATCH, db::Db, files};
use dibs_lists::{DetectedLayout, Recipient, Row, Unreadable};
use tempfile::NamedTempFile;

use super::{context::DistributionsContext, distribution::Distribution};
use crate::{
    list_reader::{ListReader, Message},
    shops::{
        self,
        members::{self, Cursor},
    },
};

/// The columns of a member's row, as [`members::cells`] fills them.
const ID_COLUMN: usize = 0;
const EMAIL_COLUMN: usize = 1;
pub const PHONE_COLUMN: usize = 2;

pub enum RowSource {
    File { reader: Box<ListReader>, _copy: NamedTempFile },
    Members(Box<MemberRows>),
}

impl RowSource {
    pub async fn open(cx: &DistributionsContext, of: &Distribution, file: u64) -> Result<Self> {
        let Some(list) = of.member_list else {
            let copy = files::temporary_copy(&cx.infra, file).await?;
            let shop = shops::get(&cx.shops, of.shop).await?;
            let reader = ListReader::start(&cx.program, copy.path(), &shop.country, &of.choice)?;
            return Ok(Self::File { reader: Box::new(reader), _copy: copy });
        };
        let opened = Cursor::open(&mut *cx.infra.db.conn().await?, of.shop, list).await;
        let cursor = match opened {
            Err(error) if error.code() == Some(Code::NotFound) => None,
            cursor => Some(cursor?),
        };
        let survey = DetectedLayout { headings: of.survey.headings.clone(), ..Default::default() };
        let (db, prefers_phone) = (cx.infra.db.clone(), of.choice.column == Some(PHONE_COLUMN));
        Ok(Self::Members(Box::new(MemberRows { db, cursor, prefers_phone, rows: 0, survey })))
    }

    /// Returns batches of rows, and then one [`Message::End`].
    pub async fn next(&mut self) -> Result<Message> {
        match self {
            Self::File { reader, .. } => reader.next().await,
            Self::Members(rows) => rows.next().await,
        }
    }
}

/// Reads a member list as rows, one a person. If the list is replaced meanwhile, this fails, and the
/// job starts over.
pub struct MemberRows {
    db: Db,
    /// This is `None` if the list has been deleted.
    cursor: Option<Cursor>,
    prefers_phone: bool,
    rows: u32,
    survey: DetectedLayout,
}

impl MemberRows {
    async fn next(&mut self) -> Result<Message> {
        let members = match &mut self.cursor {
            Some(cursor) => cursor.advance(&mut *self.db.conn().await?, MAX_BATCH as u32).await?,
            None => Vec::new(),
        };
        if members.is_empty() {
            let unreadable = (self.rows == 0).then_some(Unreadable::EmptyMemberList);
            return Ok(Message::End(Box::new(self.survey.clone()), unreadable));
        }
        Ok(Message::Rows(members.iter().map(|member| self.row(member)).collect()))
    }

    fn row(&mut self, member: &Member) -> Row {
        let holder = member.phone().filter(|_| self.prefers_phone).unwrap_or(member.recipient());
        let (recipient, is_opted_out) = (Recipient::from(holder), member.refuses(holder));
        self.rows += 1;
        self.survey.opted_out += u32::from(is_opted_out);
        Row {
            number: self.rows,
            cells: members::cells(member),
            column: match recipient {
                Recipient::Email(_) => EMAIL_COLUMN,
                Recipient::Phone(_) => PHONE_COLUMN,
                _ => ID_COLUMN,
            },
            recipient: Ok(recipient),
            is_opted_out,
            is_unknown_account: false,
            member: None,
        }
    }
}
