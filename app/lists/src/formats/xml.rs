//! Reads the attributes of XML tags, whatever their namespace prefixes.

use quick_xml::{XmlVersion, events::BytesStart};

pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|one| one.key.local_name().into_inner() == name)?;
    Some(found.normalized_value(XmlVersion::default()).ok()?.into_owned())
}

pub fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.parse().ok()
}

pub fn is_true(tag: &BytesStart, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}
