//! Works out which source files of a crate use which others.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};

/// A path from the crate's root, such as `["claims", "batch"]`.
pub type ModulePath = Vec<String>;

/// For each file, the files in which the things that it names are defined.
pub type Graph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

#[derive(Default)]
struct Module {
    /// Each imported name, and the path that it stands for.
    imports: BTreeMap<String, Vec<String>>,
    /// The file's own functions. One may share its name with an imported macro.
    functions: BTreeSet<String>,
    /// Every path in the rest of the file, in macros too.
    mentions: Vec<Vec<String>>,
}

struct Crate(BTreeMap<ModulePath, Module>);

/// Reads every Rust file in a folder, and returns each as its module's path and its text.
pub fn read_sources(folder: &Path, parent: &[String]) -> Vec<(ModulePath, String)> {
    let read = |path: &Path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_root = name == "lib" || (name == "main" && !folder.join("lib.rs").exists());
        let own = (!is_root && name != "mod").then(|| name.to_owned());
        let module: ModulePath = parent.iter().cloned().chain(own).collect();
        match path.is_dir() {
            true => read_sources(path, &module),
            false if path.extension() != Some("rs".as_ref()) => Vec::new(),
            false => vec![(module, fs::read_to_string(path).unwrap())],
        }
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(&entry.unwrap().path())).collect()
}

/// Declaring a module or re-exporting a name is no use of it. Whoever uses the name counts as using
/// the file that defines it.
pub fn graph(sources: &[(ModulePath, String)]) -> Graph {
    let modules = Crate(sources.iter().map(|(path, text)| (path.clone(), parse(text))).collect());
    let uses = |(path, module): (&ModulePath, &Module)| {
        let used = module.mentions.iter().filter_map(|mention| modules.resolve(path, mention));
        (path.clone(), used.filter(|used| used != path).collect())
    };
    modules.0.iter().map(uses).collect()
}

impl Crate {
    /// Follows a path, as the module `from` spells it, to the file that defines what it names.
    /// Returns `None` for a path into another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let (child, rest) = ([&at[..], &path[index..=index]].concat(), &path[index + 1..]);
            match (name.as_str(), self.0[&at].imports.get(name)) {
                ("crate", _) => at.clear(),
                ("super", _) => _ = at.pop(),
                ("self", _) => {}
                _ if self.0.contains_key(&child) && !rest.is_empty() => at = child,
                _ if rest.is_empty() && self.0[&at].functions.contains(name) => return Some(at),
                (_, Some(import)) if import[0] != *name => {
                    return self.resolve(&at, &[import, rest].concat());
                }
                // A module's name alone is a variable that happens to be called the same.
                _ => return (index > 0 && !self.0.contains_key(&child)).then_some(at),
            }
        }
        None
    }
}

fn parse(text: &str) -> Module {
    let mut module = Module::default();
    for item in syn::parse_file(text).unwrap().items {
        match item {
            Item::Use(import) => add_imports(&mut module, Vec::new(), &import.tree),
            Item::Mod(_) => {}
            Item::Fn(function) => {
                module.functions.insert(function.sig.ident.to_string());
                add_mentions(&mut module, function.into_token_stream());
            }
            item => add_mentions(&mut module, item.into_token_stream()),
        }
    }
    module
}

fn add_imports(module: &mut Module, mut path: Vec<String>, tree: &UseTree) {
    let (name, alias) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return add_imports(module, path, &step.tree);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| add_imports(module, path.clone(), tree));
        }
        UseTree::Glob(_) => return,
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
    };
    path.extend((name != "self").then(|| name.to_string()));
    module.imports.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
}

fn add_mentions(module: &mut Module, tokens: TokenStream) {
    let mut punctuation = String::new();
    for token in tokens {
        match token {
            TokenTree::Punct(mark) => {
                punctuation.push(mark.as_char());
                continue;
            }
            TokenTree::Group(group) => add_mentions(module, group.stream()),
            TokenTree::Ident(name) => match (punctuation.as_str(), module.mentions.last_mut()) {
                ("::", Some(path)) => path.push(name.to_string()),
                // A field or a method.
                ("." | "?.", _) => {}
                _ => module.mentions.push(vec![name.to_string()]),
            },
            TokenTree::Literal(_) => {}
        }
        punctuation.clear();
    }
}
