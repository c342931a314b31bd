//! Compares each operation of a released OpenAPI document with today's.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    schemas::{Comparison, Side},
    shapes::{entries, items, target},
};

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

struct Operation<'a> {
    document: &'a Value,
    path: &'a str,
    /// The path's item, whose parameters all its operations share.
    shared: &'a Value,
    own: &'a Value,
}

/// Returns a sentence for each thing that a client of the old document can no longer rely on.
pub fn losses(old: &Value, new: &Value) -> Vec<String> {
    let (mut losses, current) = (Vec::new(), operations(new));
    for (key, was) in operations(old) {
        let found = current.get(&key).map_or(vec!["is gone".into()], |now| was.losses(now));
        losses.extend(found.iter().map(|it| format!("{} {} {it}", key.0.to_uppercase(), was.path)));
    }
    losses
}

/// Keys each by its method and its path. The names in a path are left out, since no client sends them.
fn operations(document: &Value) -> BTreeMap<(&str, Vec<&str>), Operation<'_>> {
    let mut all = BTreeMap::new();
    for (path, shared) in entries(&document["paths"]) {
        let shared = resolve(document, shared);
        for (method, own) in entries(shared).filter(|(key, _)| METHODS.contains(key)) {
            let fixed_parts = path.split(['{', '}']).step_by(2).collect();
            all.insert((method, fixed_parts), Operation { document, path, shared, own });
        }
    }
    all
}

fn resolve<'a>(document: &'a Value, value: &'a Value) -> &'a Value {
    value.get("$ref").map_or(value, |reference| resolve(document, target(document, reference)))
}

impl<'a> Operation<'a> {
    fn losses(&self, now: &Self) -> Vec<String> {
        let mut losses =
            [self.parameter_losses(now), self.body_losses(now), self.answer_losses(now)].concat();
        // Generated clients name their functions after it.
        if self.own["operationId"] != now.own["operationId"] {
            losses.push("has another operationId".into());
        }
        for shown in self.ways_in() {
            if !now.ways_in().iter().any(|needed| needed.is_subset(&shown)) {
                losses.push(format!("no longer admits a caller with {shown:?}"));
            }
        }
        losses
    }

    fn parameter_losses(&self, now: &Self) -> Vec<String> {
        let (old, new, mut losses) = (self.parameters(), now.parameters(), Vec::new());
        for (at, was) in &old {
            match new.get(at) {
                Some(it) if [&it["style"], &it["explode"]] != [&was["style"], &was["explode"]] => {
                    losses.push(format!("{at}: is written in another style"))
                }
                Some(it) => losses.extend(self.schema_losses(now, Side::Request, at, [was, it])),
                None => losses.push(format!("{at}: is gone")),
            }
        }
        for (at, it) in new {
            if it["required"] == true && old.get(&at).is_none_or(|was| was["required"] != true) {
                losses.push(format!("{at}: is now required"));
            }
        }
        losses
    }

    /// Keys each as a client knows it: by its place in the path, or by its name.
    fn parameters(&self) -> BTreeMap<String, &'a Value> {
        let keyed = |parameter| {
            let it = resolve(self.document, parameter);
            let (place, name) = (it["in"].as_str().unwrap(), it["name"].as_str().unwrap());
            let mut in_path = self.path.split(['{', '}']).skip(1).step_by(2);
            let name = match place {
                "path" => (in_path.position(|it| it == name).unwrap() + 1).to_string(),
                "header" => name.to_lowercase(),
                _ => name.to_owned(),
            };
            (format!("{place} parameter {name}"), it)
        };
        [self.shared, self.own].iter().flat_map(|it| items(&it["parameters"])).map(keyed).collect()
    }

    fn body_losses(&self, now: &Self) -> Vec<String> {
        let [old, new] = [self, now].map(|it| resolve(it.document, &it.own["requestBody"]));
        let mut losses = self.content_losses(now, Side::Request, "request", [old, new]);
        if new["required"] == true && old["required"] != true {
            losses.push("request: is now required".into());
        }
        losses
    }

    fn answer_losses(&self, now: &Self) -> Vec<String> {
        let mut losses = Vec::new();
        for (status, old) in entries(&self.own["responses"]) {
            let at = format!("answer {status}");
            let Some(new) = now.own["responses"].get(status) else {
                losses.push(format!("{at}: is gone"));
                continue;
            };
            let (old, new) = (resolve(self.document, old), resolve(now.document, new));
            losses.extend(self.content_losses(now, Side::Answer, &at, [old, new]));
            for (name, _) in entries(&old["headers"]) {
                if !entries(&new["headers"]).any(|(it, _)| it.eq_ignore_ascii_case(name)) {
                    losses.push(format!("{at} header {name}: is gone"));
                }
            }
        }
        losses
    }

    fn content_losses(
        &self,
        now: &Self,
        side: Side,
        at: &str,
        [old, new]: [&'a Value; 2],
    ) -> Vec<String> {
        let compare = |(media_type, was)| match new["content"].get(media_type) {
            Some(it) => self.schema_losses(now, side, at, [was, it]),
            None => vec![format!("{at} as {media_type}: is gone")],
        };
        entries(&old["content"]).flat_map(compare).collect()
    }

    fn schema_losses(
        &self,
        now: &Self,
        side: Side,
        at: &str,
        [old, new]: [&'a Value; 2],
    ) -> Vec<String> {
        let mut comparison = Comparison::new(self.document, now.document, side);
        comparison.losses(at, &[&old["schema"]], &[&new["schema"]])
    }

    /// Lists the sets of credentials and scopes that admit a caller. A scheme goes by what it is,
    /// not by its name.
    fn ways_in(&self) -> Vec<BTreeSet<String>> {
        let needs = |(name, scopes): (&str, &Value)| {
            let it = resolve(self.document, &self.document["components"]["securitySchemes"][name]);
            let scheme = json!([it["type"], it["scheme"], it["in"], it["name"], it["flows"]]);
            let scoped = items(scopes).iter().map(|scope| format!("{scheme} {scope}"));
            Vec::from_iter(scoped.chain([scheme.to_string()]))
        };
        match items(self.own.get("security").unwrap_or(&self.document["security"])) {
            [] => vec![BTreeSet::new()],
            ways => ways.iter().map(|way| entries(way).flat_map(needs).collect()).collect(),
        }
    }
}
