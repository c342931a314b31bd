//! Reads the reference's text, which is the Markdown in `server/api/reference`.
//!
//! `# Name` starts a group, and `## id` the entry of an operation or of a webhook's topic. Their
//! order is that of the reference. Two kinds of line in an entry hold JSON: `Request:` replaces the
//! example of the request's schema, and `Changes:` has the fields in which the answer, or its one
//! item, differs from the example of its schema.

use serde_json::Value;

const OPERATIONS: &str = concat!(
    include_str!("../../reference/1-start.md"),
    "\n",
    include_str!("../../reference/2-coupons.md"),
    "\n",
    include_str!("../../reference/3-goods.md"),
    "\n",
    include_str!("../../reference/4-back-office.md"),
);
const EVENTS: &str = include_str!("../../reference/5-events.md");
/// The group that the topics' entries belong to.
const EVENTS_GROUP: &str = "Webhooks";

pub struct Guide {
    pub introduction: &'static str,
    /// Each group's name and introduction.
    pub groups: Vec<(&'static str, &'static str)>,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Entry {
    id: &'static str,
    pub group: &'static str,
    /// It follows any description in the handler's doc comment.
    pub text: String,
    pub request: Option<Value>,
    pub changes: Value,
}

impl Guide {
    pub fn read() -> Self {
        let mut sections = OPERATIONS.split("\n# ");
        let introduction = sections.next().unwrap_or_default().trim();
        let (mut groups, mut entries) = (Vec::new(), Vec::new());
        for section in sections {
            let mut parts = section.split("\n## ");
            let (name, text) = parts.next().and_then(|it| it.split_once('\n')).unwrap_or_default();
            groups.push((name, text.trim()));
            entries.extend(parts.map(|part| Entry::read(name, part)));
        }
        let events = EVENTS.trim_start_matches("## ").split("\n## ");
        entries.extend(events.map(|part| Entry::read(EVENTS_GROUP, part)));
        Self { introduction, groups, entries }
    }

    /// Finds an OpenAPI operation's entry, and that entry's place among all of them.
    pub fn find(&self, operation: &Value) -> Option<(usize, &Entry)> {
        let id = operation["operationId"].as_str()?;
        self.entries.iter().enumerate().find(|(_, entry)| entry.id == id)
    }
}

impl Entry {
    fn read(group: &'static str, part: &'static str) -> Self {
        let mut lines = part.lines();
        let mut entry = Self { id: lines.next().unwrap_or_default(), group, ..Self::default() };
        let parse = |json: &str| -> Value { serde_json::from_str(json).expect(part) };
        for line in lines {
            match line.split_once(": ") {
                Some(("Request", json)) => entry.request = Some(parse(json)),
                Some(("Changes", json)) => entry.changes = parse(json),
                _ => entry.text.extend([line, "\n"]),
            }
        }
        entry
    }
}
