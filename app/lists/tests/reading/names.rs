//! Tests of reading branches' names.

use dibs_lists::{Unreadable, names};

fn from_file(bytes: &[u8]) -> Result<names::Names, Unreadable> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    names::read(file.path(), "US")
}

fn shown(read: names::Names) -> String {
    Vec::from_iter(read.rows.iter().map(|(row, name)| format!("{row} {name}"))).join("/")
}

#[test]
fn names_are_found_however_the_list_is_laid_out() {
    for (text, expected) in [
        ("North\n\nSouth\r\nEast", "1 North/3 South/4 East"),
        ("Main St, Dover\nMain St, Deal", "1 Main St, Dover/2 Main St, Deal"),
        ("Branch\nNorth\nSouth", "2 North/3 South"),
        ("North\nOutlet\nSouth", "1 North/2 Outlet/3 South"),
        ("North,Store\nSouth,Outlet", "1 North/2 South"),
        ("Our branches\nNorth\nSouth", "2 North/3 South"),
        ("Maria's,,\n,,\nNo.,Store name,City\n1,North,Deal\n,,\n2,South,Deal", "4 North/6 South"),
        ("1;North;Deal\n2;South;Deal", "1 North/2 South"),
        ("B01\tNorth\nB02\tSouth", "1 North/2 South"),
        ("Name|City\nNorth|Deal\nName|City\nSouth|Deal\nTotal|2", "2 North/4 South"),
        ("门店清单\n序号,门店名称（必填）\n1,朝阳店\n2,海淀店", "3 朝阳店/4 海淀店"),
        ("North,,\nSouth,,", "1 North/2 South"),
        ("Name,City\nNorth,Deal\n,Dover", "2 North/3 "),
    ] {
        assert_eq!(shown(from_file(text.as_bytes()).unwrap()), expected, "{text}");
        assert_eq!(shown(names::read_pasted(text).unwrap()), expected, "{text}");
    }
}

#[test]
fn a_workbooks_cover_sheet_is_passed_over() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Read me").unwrap();
    book.add_worksheet().write_column(2, 1, ["Branch name", "North", "South\nGate"]).unwrap();
    let read = from_file(&book.save_to_buffer().unwrap()).unwrap();
    assert_eq!(shown(read), "4 North/5 South Gate");
}

#[test]
fn a_file_without_names_is_refused() {
    assert_eq!(from_file(b"Name\n\n"), Err(Unreadable::Empty));
    assert_eq!(from_file(b"%PDF-1.7"), Err(Unreadable::NotAList));
    assert_eq!(from_file(b"North\n\"South\nEast"), Err(Unreadable::UnclosedQuote { row: 2 }));
}
