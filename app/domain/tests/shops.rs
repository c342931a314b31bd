//! Tests of a shop's colours, slug, place and days.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    colour::Colour, former_zones::FormerZones, locale::Locale, money::Currency, palette::Palette,
    place, slug,
};
use jiff::Timestamp;
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// Returns a token's colour from the style sheet, in the light theme and in the dark.
fn token(name: &str) -> [Colour; 2] {
    let (sheet, start) = (include_str!("../../../style/1-tokens.css"), format!("--{name}: #"));
    let mut values = sheet.split(&start).skip(1).map(|rest| rest.split(';').next().unwrap());
    [(); 2].map(|()| match values.next().unwrap() {
        "fff" => Colour::WHITE,
        digits => Colour::parse(digits).unwrap(),
    })
}

#[test]
fn any_colour_keeps_its_contrast_in_both_themes() {
    let mut random = StdRng::seed_from_u64(7);
    let hard = [0xffffff, 0, 0xffff00, 0x0000ff, 0x00ff00, 0xff0000, 0x777777];
    let [page, surface, wash, text, muted] =
        ["page", "surface", "wash", "text", "muted"].map(token);
    for brand in hard.into_iter().chain((0..3_000).map(|_| random.random::<u32>())).map(Colour::new)
    {
        for (theme, it) in [Palette::light(brand), Palette::dark(brand)].into_iter().enumerate() {
            let grounds = [page[theme], surface[theme], wash[theme], it.soft, it.on_accent];
            assert!(grounds.iter().all(|on| it.accent.contrast(*on) >= 4.5), "{brand}: {it:?}");
            assert!([text, muted].iter().all(|ink| ink[theme].contrast(it.soft) >= 4.5), "{brand}");
        }
        let on_face = if brand.is_light() { Colour::BLACK } else { Colour::WHITE };
        assert!(on_face.contrast(brand) >= 4.5, "{brand}");
    }
    let green = Colour::new(0x14634a);
    assert_eq!(Palette::light(green).accent, green);
    assert_eq!(Palette::dark(green).accent, Colour::new(0x21a47b), "it stays green");
}

#[test]
fn a_name_suggests_a_readable_slug() {
    for (name, suggested, for_shop) in [
        ("Maria's", "marias", "marias"),
        ("Maria’s Café & Bar ☕", "marias-cafe-bar", "marias-cafe-bar"),
        ("老王咖啡", "lao-wang-ka-fei", "lao-wang-ka-fei"),
        ("711", "711", "shop-711"),
        ("☕", "", "shop"),
    ] {
        assert_eq!([slug::suggest(name), slug::for_shop(name, 1)], [suggested, for_shop]);
    }
    for long in
        ["a".repeat(100), "ab ".repeat(33), "9".repeat(100), format!("{} a", "9".repeat(38))]
    {
        let made = slug::for_shop(&long, 99_999);
        assert_eq!(slug::parse(&made), Ok(made));
    }
    for bad in ["", "-a", "a--b", "a/b", "12", "咖啡", &"a".repeat(41)] {
        assert!(slug::parse(bad).is_err(), "{bad}");
    }
}

#[test]
fn every_place_that_is_offered_is_accepted() {
    for country in place::countries() {
        assert!(place::currencies().any(|(code, _)| code == country.currency), "{}", country.code);
        assert!(!country.name.of(Locale::Chinese).is_ascii());
    }
    assert!(place::currencies().all(|(code, _)| Currency::parse(code).is_ok()));
    assert!(place::zones().iter().all(|zone| place::time_zone(zone.id).is_ok()));
    assert_eq!(place::zone("Asia/Calcutta").unwrap().city.of(Locale::English), "Kolkata");
    for (tag, zone) in
        [("en-AU", "Australia/Sydney"), ("zh", "Asia/Shanghai"), ("zh-Hant-HK", "Asia/Hong_Kong")]
    {
        let country = place::country_of_languages(&["en".into(), tag.into()]).unwrap();
        assert_eq!(country.main_zone().unwrap().id, zone);
    }
}

#[test]
fn a_moment_keeps_the_zone_that_the_shop_then_had() {
    let at = |time: &str| time.parse::<Timestamp>().unwrap();
    let (mut former, present) =
        (FormerZones::default(), place::time_zone("Europe/Berlin").unwrap());
    former.leave("Asia/Shanghai", at("2027-01-01T00:00Z"));
    former.leave("America/New_York", at("2027-02-01T00:00Z"));
    for (time, zone) in [
        ("2026-12-01T00:00Z", "Asia/Shanghai"),
        ("2027-01-01T00:00:02Z", "Asia/Shanghai"),
        ("2027-01-15T00:00Z", "America/New_York"),
        ("2027-03-01T00:00Z", "Europe/Berlin"),
    ] {
        assert_eq!(former.at(at(time), &present).iana_name(), Some(zone));
    }
    let bounds = [at("2026-12-01T00:00Z"), at("2027-04-01T00:00Z")];
    let expected = [
        ("2026-12-01T00:00Z", 8),
        ("2027-01-01T00:15Z", -5),
        ("2027-02-01T00:15Z", 1),
        ("2027-03-28T01:00Z", 2),
    ];
    let expected = expected.map(|(since, hours): (&str, i64)| (at(since), hours * 3_600));
    assert_eq!(former.offsets(bounds, &present), expected);
}
