//! Tests of web tables, XML 2003 workbooks, pasted addresses, hidden rows and several sheets.

use std::{
    fs,
    io::{Cursor, Write},
};

use dibs_lists::Choice;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_gists, survey};

fn xml_2003(rows: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
        <Worksheet ss:Name="Old"><Table><Row><Cell><Data>old@x.example</Data></Cell></Row></Table>
        <WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
        <Worksheet ss:Name="List"><Table>{rows}</Table></Worksheet></Workbook>"#
    )
}

#[test]
fn a_web_table_is_read_as_a_browser_shows_it() {
    assert_gists(
        "US",
        &[
            (
                "<HTML><script>if (a<b) x='<table>'</script><TABLE border=1><tr><td colspan=3>Spring\
             <tr><th>Name<th>Rep email<th>E-mail\n<tr><td rowspan=2>A & B<td>r@x.example\
             <td><a href='mailto:z@x.example'>a&#64;x.example</a>&nbsp;\
             <tr><td>r@x.example<td>b@x.example<br>c@x.example</TABLE>",
                "3 email:a@x.example, 4 email:b@x.example",
            ),
            ("<table><tr><td><table><tr><td>a@x.example</table></table>", "1 email:a@x.example"),
            ("<table><tr><td>a@x.example<tr><td>b@x.exa", "broken"),
            ("<html><body>Please sign in</body></html>", "not_a_list"),
        ],
    );
}

#[test]
fn an_xml_2003_workbook_is_read_with_its_gaps_and_its_numbers() {
    let book = xml_2003(
        r#"<Row><Cell ss:MergeAcross="1"><Data>Name</Data></Cell><Cell><Data>Email</Data></Cell>
        <Cell><Data>Phone</Data></Cell></Row><Row ss:Index="4"><Cell ss:Index="3">
        <ss:Data><B>a</B>&#64;x.example</ss:Data><Comment><Data>old</Data></Comment></Cell></Row>
        <Row><Cell/><Cell/><Cell/><Cell><Data ss:Type="Number">2.025550143E9</Data></Cell></Row>"#,
    );
    let cut_short = &book[..book.rfind("<Row>").unwrap()];
    assert_gists(
        "US",
        &[(&book, "4 email:a@x.example, 5 phone:+12025550143"), (cut_short, "broken")],
    );
}

#[test]
fn addresses_pasted_from_a_mail_program_are_one_person_each() {
    let all = "1 email:a@x.example, 2 email:b@x.example, 3 email:c@x.example";
    assert_gists(
        "US",
        &[
            ("Lee, A <a@x.example>; B <b@x.example>; c@x.example;", all),
            ("\"Lee, A\" <a@x.example>, B <b@x.example>,\r\n'c@x.example' <c@x.example>", all),
            ("A <a@x.example>;\nB <b@x.example>;\nC <c@x.example>", all),
            ("a@x.example, b@x.example, c@x.example\n", all),
            (
                "A <a@x.example>; Bob; C <c@x.example>",
                "1 email:a@x.example, 2 not_email, 3 email:c@x.example",
            ),
            (
                "A <a@x.example>,R <r@x.example>\nB <b@x.example>,S <s@x.example>",
                "ambiguous_columns",
            ),
        ],
    );
    let many: String = (0..2_000).map(|n| format!("Customer {n} <c{n}@x.example>; ")).collect();
    assert!(survey(many, "US", Choice::default()).0.ends_with("2000 email:c1999@x.example"));
}

/// Builds an xlsx file whose second sheet lists ana and ben, with ana's row hidden.
fn filtered_xlsx() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Notes").unwrap().set_row_hidden(2).unwrap();
    let sheet = book.add_worksheet().write_column(0, 0, ["Username", "ana", "ben"]).unwrap();
    sheet.set_row_hidden(1).unwrap().set_row_hidden(9).unwrap();
    book.save_to_buffer().unwrap()
}

fn filtered_ods() -> Vec<u8> {
    let row = |text: &str, visibility: &str| {
        format!(
            r#"<table:table-row table:visibility="{visibility}"><table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        )
    };
    let rows = [row("Username", "visible"), row("ana", "filter"), row("ben", "visible")].concat();
    let content = format!(
        r#"<office:spreadsheet><table:table table:name="List">{rows}</table:table></office:spreadsheet>"#
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn hidden_rows_are_counted_in_every_format_and_left_out_when_asked() {
    // This is the record of the second row, in which a flag 16 bytes in hides it.
    let mut xls = fs::read("tests/files/old-excel.xls").unwrap();
    let record = xls.windows(6).position(|bytes| bytes == [0x08, 0x02, 0x10, 0, 1, 0]).unwrap();
    xls[record + 16] |= 0x20;
    let html = "<table><tr><th>Username<tr style='display: none'><td>ana<tr><td>ben</table>";
    let xml = xml_2003(
        r#"<Row><Cell><Data>Username</Data></Cell></Row><Row ss:Hidden="1"><Cell><Data>ana</Data></Cell></Row>
        <Row><Cell><Data>ben</Data></Cell></Row>"#,
    );
    for file in [filtered_xlsx(), filtered_ods(), xls, html.into(), xml.into()] {
        for (skip_hidden, expected) in
            [(false, "2 username:ana, 3 username:ben"), (true, "3 username:ben")]
        {
            let (gist, layout) = survey(&file, "US", Choice { skip_hidden, ..Choice::default() });
            assert_eq!((&*gist, layout.hidden_rows), (expected, 1));
        }
    }
}

#[test]
fn the_other_lists_are_named_whichever_sheet_is_picked() {
    let file = "<table><tr><td>Email<tr><td>a@x.example</table><table><tr><td>Notes</table>\
                <table><tr><td>Phone<tr><td>2025550143</table>";
    for (sheet, others) in [(None, [2]), (Some(0), [2]), (Some(2), [0])] {
        let (_, layout) = survey(file, "US", Choice { sheet, ..Choice::default() });
        assert_eq!(layout.other_lists, others);
    }
}
