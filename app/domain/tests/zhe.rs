//! Tests that a percentage is the same whether it is typed as 折 or as a percentage off.

use dibs_domain::{locale::Locale, template_form::TemplateForm, zhe};

#[test]
fn every_stored_percentage_comes_back_from_zhe_unchanged() {
    for basis_points in 1..=zhe::WHOLE {
        assert_eq!(zhe::read(&zhe::typed(basis_points)), Ok(basis_points));
        let percent = (f64::from(basis_points) / 100.0).to_string();
        let english = TemplateForm { percent, ..TemplateForm::blank() };
        let mut form = english.clone();
        form.state_percent_for(Locale::Chinese);
        assert_eq!(form.percent, zhe::typed(basis_points));
        form.state_percent_for(Locale::English);
        assert_eq!(form, english);
    }
}

#[test]
fn zhe_is_read_as_it_is_written_and_as_it_is_spoken() {
    for typed in ["8.8", "8.8折", "８．８ 折", "88折"] {
        assert_eq!(zhe::read(typed), Ok(1_200), "{typed}");
    }
    for typed in ["10", "50", "12.5", "100", "-1", "8.8888", "八八", ""] {
        assert!(zhe::read(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_fraction_of_the_price_is_not_taken_for_zhe() {
    assert!(zhe::read("0.88").is_err());
    assert_eq!(zhe::read("0.88折"), Ok(9_120));
    assert_eq!(zhe::read("0"), Ok(zhe::WHOLE));
}

#[test]
fn a_percentage_that_is_not_valid_keeps_its_own_unit() {
    let mut form = TemplateForm { percent: "101".into(), ..TemplateForm::blank() };
    form.state_percent_for(Locale::Chinese);
    assert_eq!((form.percent.as_str(), form.is_in_zhe()), ("101", false));
}
