//! What the compiler cannot check of the layout: the order of the features, and that there are no
//! cycles.

#![allow(clippy::unwrap_used)]

mod graph;

use std::path::Path;

use graph::{Graph, ModulePath, graph, read_sources};

/// Each of the engine's modules may use only those on the lines above its own.
const ORDER: [&[&str]; 11] = [
    &[
        "columns",
        "list_reader",
        "localizer",
        "payloads",
        "puzzle",
        "quotas",
        "versions",
        "workbook",
    ],
    &["notify"],
    &["identity"],
    &["certificates", "shops"],
    &["stock", "draw_state", "short_links"],
    &["coupons", "goods"],
    &["claims", "distributions", "checkout"],
    &["draws", "series", "reminders"],
    &["joining", "reports", "privacy", "ops"],
    &["exports", "sign_in_links"],
    &["engine"],
];

fn graph_of(folder: &str) -> Graph {
    graph(&read_sources(Path::new(folder), &[]))
}

/// Lists each use of a feature that is not on an earlier line.
fn uses_against_the_order(graph: &Graph) -> Vec<String> {
    let line = |path: &ModulePath| {
        let line = ORDER.iter().position(|line| line.contains(&path[0].as_str()));
        line.unwrap_or_else(|| panic!("add {} to the order of features", path[0]))
    };
    let uses = graph.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
    uses.filter(|(user, used)| !user.is_empty() && !used.is_empty())
        .filter(|(user, used)| user[0] != used[0] && line(user) <= line(used))
        .map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::")))
        .collect()
}

/// Lists the uses that lie on a cycle, by removing over and over the files that cannot be on one.
fn uses_in_cycles(mut graph: Graph) -> Vec<String> {
    loop {
        let before = graph.clone();
        graph.retain(|file, used| {
            used.retain(|used| before.contains_key(used));
            !used.is_empty() && before.values().any(|used| used.contains(file))
        });
        if graph == before {
            let uses =
                graph.iter().flat_map(|(user, all)| all.iter().map(move |used| (user, used)));
            let sentence = |(user, used): (&ModulePath, &ModulePath)| {
                format!("{} uses {}", user.join("::"), used.join("::"))
            };
            return uses.map(sentence).collect();
        }
    }
}

#[test]
fn each_feature_uses_only_those_before_it() {
    let graph = graph_of("src");
    assert!(graph[&path("claims::screening")].contains(&path("stock::gate")));
    assert_eq!(uses_against_the_order(&graph), [""; 0]);
}

#[test]
fn no_files_of_any_crate_form_a_cycle() {
    let workspace = Path::new("../..");
    let mut cycles = Vec::new();
    for parent in ["app", "app/islands", "app/pages", "server", "."] {
        for entry in workspace.join(parent).read_dir().unwrap() {
            let sources = entry.unwrap().path().join("src");
            if sources.with_file_name("Cargo.toml").exists() {
                let folder = sources.to_str().unwrap();
                let found = uses_in_cycles(graph_of(folder));
                cycles.extend(found.into_iter().map(|one| format!("{folder}: {one}")));
            }
        }
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn a_cycle_through_a_re_export_and_a_macro_is_found_and_so_is_a_use_against_the_order() {
    let sources = [
        ("", "mod notify; mod shops;"),
        ("notify", "pub fn send() { println!(\"{}\", crate::shops::name()); }"),
        ("shops", "mod store; pub use self::store::name;"),
        ("shops::store", "use crate::notify::{self}; pub fn name() { notify::send() }"),
    ];
    let graph = graph(&sources.map(|(module, text)| (path(module), text.to_owned())));
    assert_eq!(uses_against_the_order(&graph), ["notify uses shops::store"]);
    assert_eq!(uses_in_cycles(graph), ["notify uses shops::store", "shops::store uses notify"]);
}

#[test]
fn a_function_is_not_mistaken_for_an_imported_macro_of_the_same_name() {
    let sources = [
        ("", "mod series; fn all() { series::routes() }"),
        ("series", "use utoipa_axum::routes; pub fn routes() { routes!(crate::all) }"),
    ];
    let graph = graph(&sources.map(|(module, text)| (path(module), text.to_owned())));
    assert_eq!(uses_in_cycles(graph).len(), 2);
}

fn path(text: &str) -> ModulePath {
    text.split_terminator("::").map(str::to_owned).collect()
}
