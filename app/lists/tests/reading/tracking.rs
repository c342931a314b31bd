//! Tests of reading sheets of tracking numbers.

use dibs_lists::{Unreadable, Workbook, tracking};

const ORDER: &str = "ACDEF-GHJKM-NPQRT";

fn read(path: &std::path::Path) -> Result<Vec<String>, Unreadable> {
    let row = |it: tracking::TrackingRow| {
        format!("{} {}|{}|{}", it.row, it.order.replace(ORDER, "@"), it.carrier, it.tracking)
    };
    Ok(tracking::read(path, "US")?.into_iter().map(row).collect())
}

/// Reads a text, in which `@` stands for an order's number.
fn read_text(text: &str) -> Result<Vec<String>, Unreadable> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text.replace('@', ORDER)).unwrap();
    read(file.path())
}

#[test]
fn the_columns_are_found_in_sheets_as_people_save_them() {
    let cases = [
        ("@,1Z9990001,UPS\n", vec!["1 @|UPS|1Z9990001"]),
        (",@,,771234567890.0,FedEx\n", vec!["1 @|FedEx|771234567890"]),
        (
            "Order;Tracking email;Return tracking;Courier phone;Courier;Parcel No.\n\
             @;sent 2;1Z0000009;2125550123;DPD;771,234,567,890.00\n",
            vec!["2 @|DPD|771234567890"],
        ),
        (
            "\u{feff}Tracking, May\n\nTracking URL;Carrier tracking no.;Tracking company;Ref\r\n\
             x;'00340434;DHL;Order #acdefghjkmnpqrt\r\n;#N/A;;@\r\n;77001122;;typo\r\n;2;;Total\r\n",
            vec!["4 @|DHL|00340434", "5 @||", "6 typo||77001122"],
        ),
        (
            "订单\t电话\t快递公司\t快递单号\n@\t13800138000\t顺丰\tSF１２３４５６\n",
            vec!["2 @|顺丰|SF123456"],
        ),
    ];
    for (text, rows) in cases {
        assert_eq!(read_text(text).unwrap(), rows, "{text}");
    }
    // A phone number must never pass for a tracking number.
    for text in
        ["Order,Phone\n@,2125550123\n", "@,Ana,Albany,2125550123\n", "Tracking\n1Z9990001\n"]
    {
        assert!(matches!(read_text(text), Err(Unreadable::NoColumn)), "{text}");
    }
    let long = "@,1Z9990001\n".repeat(tracking::MAX_ROWS + 1);
    assert!(matches!(read_text(&long), Err(Unreadable::TooManyRows { .. })));

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut book = Workbook::new(vec!["Order".into(), "Tracking number".into()]).unwrap();
    book.push_with(&[ORDER.into()], &[771_234_567_890.0]).unwrap();
    book.save(file.path()).unwrap();
    assert_eq!(read(file.path()).unwrap(), ["2 @||771234567890"]);
}
