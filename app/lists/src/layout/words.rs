//! The words that headings are made of.

use std::{collections::HashMap, sync::LazyLock};

use crate::cell;

/// A longer cell is a sentence, and not a heading.
const MAX_HEADING_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Email,
    Mobile,
    Phone,
    /// It promises an address or a number, without saying which.
    Contact,
    /// It stands for the person whom the row is about.
    Customer,
    /// It adds nothing, as "address" does in "email address".
    Filler,
    /// "Number" adds nothing to "phone", but elsewhere it marks an id.
    Number,
    /// It tells apart a person's contacts, as "home" does, without ranking them.
    Place,
    /// It marks a contact that comes after the main one.
    Secondary,
    /// It marks a column that does not reach the customer: the staff's, a fax's or a payment's.
    NotCustomer,
    /// It marks a column whose digits are no phone number.
    Data,
    /// It is common in headers, though it names no contact.
    Name,
    /// It says that a column holds a yes or a no, as "accepts" does.
    Accepts,
    Texts,
    Unknown,
}

const VOCABULARY: [(Word, &str); 14] = [
    (
        Word::Email,
        "email emails emailid mail mails mailid courriel correo correio epost почта メール 이메일 \
         邮箱 邮件 电邮 郵箱 郵件 電郵 信箱",
    ),
    (
        Word::Mobile,
        "mobile mobiles mobil mob cell cellular handy portable móvil movil celular cellulare mobiel \
         gsm whatsapp 携帯 휴대폰 手机 手機 移动电话 行動電話",
    ),
    (
        Word::Phone,
        "phone phones tel telephone landline telefon festnetz téléphone teléfono telefono telefone \
         telefoon телефон 전화 电话 電話 座机 固话",
    ),
    (Word::Contact, "contact contacts kontakt contacto contato contatto 联系 聯絡 聯繫 連絡先"),
    (
        Word::Customer,
        "customer customers client clients cliente buyer member members guest user recipient \
         subscriber kunde kunden 客户 客戶 顾客 会员 會員 买家 用户",
    ),
    (
        Word::Filler,
        "e s de address addresses adresse value primary main preferred account info details your \
         required optional 必填 选填 \
         electrónico electronico アドレス 地址 电子 電子 方式 绑定 注册 常用",
    ),
    (Word::Number, "number numbers no nr num nummer numéro numero número 号 号码 號碼 番号 번호"),
    (
        Word::Place,
        "home work business personal private privat office billing default 家庭 工作 个人",
    ),
    (
        Word::Secondary,
        "second secondary alternate alternative alt other additional backup shipping delivery \
         备用 其他 收货 收货人 收件 收件人",
    ),
    (
        Word::NotCustomer,
        "staff employee rep representative sales salesperson agent assistant manager owner cashier \
         advisor consultant stylist seller vendor supplier merchant store shop branch driver \
         courier sender assigned by referrer referral emergency spouse fax telefax pager paypal \
         alipay note notes remarks comment comments mitarbeiter verkäufer berater betreuer filiale \
         导购 店员 员工 店长 销售 客服 顾问 经理 业务员 收银 操作 负责人 跟进 推荐 邀请 介绍 分销 团长 门店 \
         店铺 商家 卖家 骑手 快递 配送员 发件 发货 寄件 紧急 传真 支付宝 备注 留言",
    ),
    (
        Word::Data,
        "id leid ref reference code card barcode sku ip date time timestamp at since created \
         updated birthday amount total spent revenue price balance points zip postal postcode qq \
         datum seit umsatz betrag plz 编号 单号 卡号 账号 证 金额 余额 积分 消费 时间 日期 生日 邮编",
    ),
    (
        Word::Name,
        "name names first last full surname row reason vorname nachname nom prénom nombre nome naam \
         имя 姓名 名字 名称 昵称 氏名 名前 이름 行号 原因",
    ),
    (
        Word::Accepts,
        "accept accepts allow allows allowed can may ok to receive receives wants 接收 接受 允许 是否",
    ),
    (Word::Texts, "sms text texts 短信 簡訊"),
];

static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let entries = |(word, spellings): (Word, &'static str)| {
        spellings.split(' ').map(move |spelling| (spelling, word))
    };
    VOCABULARY.into_iter().flat_map(entries).collect()
});

/// Splits a heading into words. Digits are left out.
pub fn of(heading: &str) -> Vec<Word> {
    let heading = cell::bare(heading).to_lowercase();
    if heading.chars().count() > MAX_HEADING_CHARS {
        return vec![Word::Unknown];
    }
    heading.split(|c: char| !c.is_alphabetic()).flat_map(segment).collect()
}

/// Splits a run of letters, such as "telefonnummer" or "导购手机号", taking the longest known word
/// each time. An alphabet's letters must all be used, or "hotel" would hold "tel".
fn segment(mut run: &str) -> Vec<Word> {
    let is_unspaced_script = run.contains(|c| c >= '\u{3040}');
    let mut words = Vec::new();
    while let Some(first) = run.chars().next() {
        let mut ends = run.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
        let (word, end) = match ends.find_map(|end| Some((*WORDS.get(&run[..end])?, end))) {
            Some(known) => known,
            None if is_unspaced_script => (Word::Unknown, first.len_utf8()),
            None => return vec![Word::Unknown],
        };
        words.push(word);
        run = &run[end..];
    }
    words
}
