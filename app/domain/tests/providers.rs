//! Tests of how the operator's forms for mail and texts are read.

#![allow(clippy::unwrap_used)]

use dibs_domain::{
    providers::{Fields, Provider, ProviderSettings},
    refusal::Refusal,
};

const SERVER: &str = "host=mail.example|user=me@x.example|sender=me@x.example";

/// Reads a form that is written as `name=value|name=value`. A later value replaces an earlier one.
fn read(
    provider: Provider,
    form: &str,
    stored: Option<&ProviderSettings>,
) -> Result<ProviderSettings, Refusal> {
    let pairs = form.split('|').filter_map(|pair| pair.split_once('='));
    let mut typed = Fields::new();
    typed.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
    ProviderSettings::read(provider, &typed, stored)
}

/// Returns the form's URL, or else the refused field and the reason.
fn outcome(provider: Provider, form: &str, stored: Option<&ProviderSettings>) -> String {
    match read(provider, form, stored) {
        Ok(settings) => settings.url(),
        Err(refusal) => format!("{} {:?}", refusal.field.unwrap(), refusal.reason.unwrap()),
    }
}

#[test]
fn a_mail_server_is_read_as_it_is_typed_and_its_password_goes_nowhere_new() {
    let stored = read(Provider::Smtp, &format!("{SERVER}|secret= p/w +#"), None).unwrap();
    for (change, expected) in [
        ("", "smtp://me%40x.example:p%2Fw%20%2B%23@mail.example?tls=required"),
        (
            "host= Mail.Example |port=４６５",
            "smtps://me%40x.example:p%2Fw%20%2B%23@mail.example:465",
        ),
        ("secret=new|encryption=tls", "smtps://me%40x.example:new@mail.example"),
        ("user=|port=2525|encryption=none", "smtp://mail.example:2525?tls=none"),
        ("host=other.example", "secret EnterSecretAgain"),
        ("user=other", "secret EnterSecretAgain"),
        ("encryption=none", "secret EnterSecretAgain"),
        ("user=|secret=new", "user Required"),
        ("host=mail.example:587", "host NotHost"),
        ("port=70000", "port OutOfRange { min: 1, max: 65535 }"),
        ("sender=Café", "sender NotEmail"),
    ] {
        let form = format!("{SERVER}|{change}");
        assert_eq!(outcome(Provider::Smtp, &form, Some(&stored)), expected, "{change}");
    }
    assert_eq!(outcome(Provider::Smtp, SERVER, None), "secret Required");
    let named = format!("{SERVER}|sender=Tea, Inc. ＜Hi@x.example＞");
    let named = read(Provider::Smtp, &named, Some(&stored)).unwrap();
    assert_eq!(named.field("sender"), "\"Tea, Inc.\" <hi@x.example>");
}

#[test]
fn a_provider_of_texts_becomes_the_url_that_its_variable_would_have() {
    for (provider, form, expected) in [
        (
            Provider::Twilio,
            "user=AC1|secret=s|from=+1 (555) 123-0000",
            "twilio://AC1:s@api.twilio.com?from=%2B15551230000",
        ),
        (
            Provider::Aliyun,
            "user=L|secret=s|sign=A B|code=SMS_1|address=https://x.example/v1",
            "aliyun://L:s@dysmsapi.aliyuncs.com?endpoint=https%3A%2F%2Fx.example&code=SMS_1&sign=A%20B",
        ),
        (Provider::Aliyun, "user=L|secret=s|sign=A|coupon=SMS_2", "code Required"),
        (Provider::Gateway, "address=https://x.example/sms#whsec_A", "address SecretInAddress"),
        (
            Provider::Gateway,
            "address=https://x.example/sms|secret=short",
            "secret NotSigningSecret",
        ),
    ] {
        assert_eq!(outcome(provider, form, None), expected);
    }
}
