//! Tests of delivery addresses and tracking numbers, as people type them.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    locale::Locale,
    place,
    shipping::{Address, AddressInput, Tracking, TrackingInput, match_key},
};

/// Reads `country|line/line|city|region|postal code`, and returns the refused field if it fails.
fn address(typed: &str) -> Result<Address, String> {
    let parts = Vec::from_iter(typed.split('|').map(str::to_owned));
    let input = AddressInput {
        name: " Ana \n Ruiz".into(),
        country: parts[0].clone(),
        lines: parts[1].split('/').map(str::to_owned).collect(),
        city: parts[2].clone(),
        region: Some(parts[3].clone()),
        postal_code: Some(parts[4].clone()),
        phone: None,
    };
    let everywhere = Vec::from_iter(place::countries().iter().map(|it| it.code.to_owned()));
    Address::new(&input, &everywhere).map_err(|refusal| refusal.field.unwrap())
}

#[test]
fn an_address_is_tidied_and_written_as_its_country_writes_it() {
    let cases = [
        (
            "us|1 Main St/ |Albany|new york|122071234",
            "1 Main St/Albany NY 12207-1234/United States",
        ),
        ("CA|1 Rue Haute|Québec|Québec|g1r-4p5", "1 Rue Haute/Québec QC G1R 4P5/Canada"),
        ("UK|Flat 2/1 High St|Leeds||ls11ur", "Flat 2/1 High St/Leeds/LS1 1UR/United Kingdom"),
        ("DE|Hauptstr. 1|Berlin||D-10115", "Hauptstr. 1/10115 Berlin/Germany"),
        ("NL|Dam 1|Amsterdam||1012js", "Dam 1/1012 JS Amsterdam/Netherlands"),
        (
            "JP|丸の内1-1|千代田区|東京都|〒１００ー０００５",
            "100-0005 東京都 千代田区/丸の内1-1/Japan",
        ),
        ("CN|西湖区文三路1号|杭州市|浙江省|", "浙江省 杭州市/西湖区文三路1号/China"),
        ("SG|1 Orchard Rd|||238824", "1 Orchard Rd/Singapore 238824/Singapore"),
        ("QA|1 Corniche|Doha||", "1 Corniche/Doha/Qatar"),
        ("QA|1 Corniche/-/\u{200b}|Doha|None|N/A", "1 Corniche/Doha/Qatar"),
        ("CN|文三路1号/无|杭州市|浙江省|无", "浙江省 杭州市/文三路1号/China"),
        ("JP|1-1 Ōtemachi|Chiyoda|Tokyo|1000004", "1-1 Ōtemachi/Chiyoda Tokyo 100-0004/Japan"),
        ("JP|1-1|千代田区|東京都|1000004", "100-0004 東京都 千代田区/1-1/Japan"),
    ];
    for (typed, label) in cases {
        let written = address(typed).unwrap().label(Locale::English).join("/");
        assert_eq!(written, format!("Ana Ruiz/{label}"));
    }
    let refused = [
        ("US|1 Main St|Albany||12207", "region"),
        ("US|1 Main St|Albany|Yew Nork|12207", "region"),
        ("US|1 Main St|Albany|NY|1220", "postal_code"),
        ("GB|1 High St|Leeds||", "postal_code"),
        ("GB| / |Leeds||LS1 1UR", "lines"),
        ("GB|a/b/c/d|Leeds||LS1 1UR", "lines"),
        ("GB|1 High St|||LS1 1UR", "city"),
        ("Atlantis|1 High St|Leeds||", "country"),
    ];
    for (typed, field) in refused {
        assert_eq!(address(typed).unwrap_err(), field, "{typed}");
    }
}

#[test]
fn spellings_of_one_door_match_and_its_neighbours_do_not() {
    let key = |typed: &str| match_key(&address(typed).unwrap());
    let door = key("US|12 North Main Street/Apt 3|Albany|NY|12207");
    assert_eq!(door, key("US|12 n. MAIN st., #3|albany|new york|12207-1234"));
    assert_ne!(door, key("US|12 North Main Street/Apt 4|Albany|NY|12207"));
    assert_ne!(door, key("US|12 North Main Street/Apt 3|Troy|NY|12180"));
    assert_eq!(key("DE|Hauptstraße 1|Berlin||10115"), key("DE|Hauptstr. 1|Berlin||10115"));
    assert_eq!(key("CN|文三路1号502室|杭州市|浙江省|310000"), key("CN|文三路１号 502|杭州|浙江|"));
}

#[test]
fn only_a_known_carrier_and_a_plain_number_make_a_link() {
    let link = |carrier: &str, number: &str| {
        let input = TrackingInput { carrier: Some(carrier.into()), tracking: Some(number.into()) };
        Tracking::new(&input).map(|it| it.link())
    };
    let page = "https://www.ups.com/track?tracknum=1Z999";
    assert_eq!(link(" UPS Ground", "1Z 999"), Ok(Some(page.to_owned())));
    assert_eq!(link("Upstate Couriers", "1Z999"), Ok(None));
    assert_eq!(link("UPS", "1&next=x"), Ok(None));
    assert!(link("USPS", "9,4001E+21").is_err());
}
