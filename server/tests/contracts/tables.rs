//! Tests that the manual says of every table what bounds it, or why it is kept.

use std::fs;

/// Returns the names in the first column of the manual's table of tables.
fn described() -> Vec<&'static str> {
    let (_, section) =
        include_str!("../../../docs/storage.md").split_once("## Every table").unwrap();
    let first_cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

#[test]
fn the_manual_names_every_table_that_a_migration_makes() {
    let mut made = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../migrations")).unwrap() {
        let sql = fs::read_to_string(file.unwrap().path()).unwrap();
        for rest in sql.split("CREATE TABLE ").skip(1) {
            let name = rest.trim_start_matches("IF NOT EXISTS ").split([' ', '(', '\n']).next();
            made.push(name.unwrap().to_owned());
        }
    }
    assert!(made.iter().any(|name| name == "coupons"), "{made:?}");
    let described = described();
    made.retain(|name| !described.contains(&name.as_str()));
    assert!(made.is_empty(), "say in docs/storage.md what bounds {made:?}");
}
