//! The SQL that deletes the rows that no list or upload names any more.

use dibs_infra::{Result, db::Conn, sql::Sql};

use crate::shops::members::jobs::Leftover;

const ROWS_AT_ONCE: u32 = 2_000;

/// Deletes some of the rows, and returns false if there were none.
pub async fn delete_some(conn: &mut Conn, leftover: Leftover) -> Result<bool> {
    let deletes = match leftover {
        Leftover::Generation(id) => vec![
            Sql::new("DELETE FROM members WHERE generation = ").value(id),
            Sql::new("DELETE FROM member_aliases WHERE generation = ").value(id),
        ],
        Leftover::Reading(id) => {
            vec![Sql::new("DELETE FROM member_upload_rows WHERE reading_id = ").value(id)]
        }
        Leftover::Changes(list, last_turn) => {
            let delete = Sql::new("DELETE FROM member_changes WHERE list_id = ").value(list.0);
            vec![delete.then(" AND turn <= ").value(last_turn)]
        }
    };
    let mut deleted = 0;
    for delete in deletes {
        deleted += delete.then(" LIMIT ").value(ROWS_AT_ONCE).execute(conn).await?.rows_affected();
    }
    Ok(deleted > 0)
}
