//! Holds the structure of this crate: the direction of its imports, and the few things that have one place.

use std::path::Path;

/// From the bottom up, each with the layers that it builds on. It may also import what those do.
const LAYERS: [(&str, &[&str]); 16] = [
    ("base", &[]),
    ("body", &["base"]),
    ("index", &["body"]),
    ("guard", &["index"]),
    ("contact", &["guard"]),
    ("joint", &["body"]),
    ("island", &["contact", "joint"]),
    ("solver", &["island"]),
    ("motion", &["contact"]),
    ("character", &["motion"]),
    ("observe", &["motion"]),
    ("state", &["island", "observe"]),
    ("step", &["solver", "character", "state"]),
    ("world", &["step"]),
    ("debug", &["world"]),
    ("ragdoll", &["world"]),
];

/// A file of a layer, without its comments and tests.
struct Source {
    /// Below `src`, with forward slashes.
    path: String,
    layer: &'static str,
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut open = vec![root.clone()];
    let mut found = Vec::new();
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let top = name.trim_start_matches("trusted/").split(['/', '.']).next().unwrap();
        if ["lib", "mod", "layers", "promise"].contains(&top) {
            continue;
        }
        let layer = LAYERS.iter().find(|layer| layer.0 == top).unwrap_or_else(|| panic!("{name} is in no layer")).0;
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
        let code = lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
        found.push(Source { path: name, layer, code });
    }
    assert!(found.len() > 50, "the sources were not found");
    found
}

fn may_import(layer: &str, other: &str) -> bool {
    let below = LAYERS.iter().find(|own| own.0 == layer).unwrap().1;
    layer == other || below.iter().any(|next| may_import(next, other))
}

/// What is wrong with the paths in a file.
fn wrong_imports(source: &Source) -> Vec<String> {
    let Source { path, layer, code } = source;
    let code = code.replace("(in crate::trusted)", "");
    let first_word = |rest: &str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
    let named = code.split("crate::").skip(1).map(first_word);
    let mut wrong: Vec<_> =
        named.filter(|other| !may_import(layer, other)).map(|other| format!("{path}: {other}")).collect();
    // Relative paths must not leave the layer.
    let depth = path.trim_start_matches("trusted/").matches('/').count() - usize::from(path.ends_with("/mod.rs"));
    wrong.extend(code.contains(&"super::".repeat(depth + 1)).then(|| format!("{path}: super")));
    wrong
}

#[test]
fn imports_go_one_way() {
    let wrong: Vec<_> = sources().iter().flat_map(wrong_imports).collect();
    assert!(wrong.is_empty(), "these reach upward: {wrong:#?}");
}

#[test]
fn an_import_from_above_or_through_the_root_is_seen() {
    for (code, count) in [
        ("use crate::guard::Leg; use super::path::Path;", 0),
        ("use crate::solver::Solver;", 1),
        ("use crate::{World, guard};", 1),
        ("let world = crate::World::new();", 1),
        ("use super::super::step;", 1),
    ] {
        let source = Source { path: "motion/flight.rs".into(), layer: "motion", code: code.into() };
        assert_eq!(wrong_imports(&source).len(), count, "{code}");
    }
}

#[test]
fn what_has_one_place_is_nowhere_else() {
    let places = [
        ("Placement::from_snapshot", "state/snapshot/"),
        (".collides_with != 0", "trusted/body/filter.rs"),
        ("hooks.meets(", "trusted/body/filter.rs"),
        ("corridor.admit(", "motion/flight.rs"),
        ("sets: UnionFind", "island/connectivity.rs"),
    ];
    let sources = sources();
    for (text, place) in places {
        let users: Vec<_> =
            sources.iter().filter(|source| source.code.contains(text)).map(|source| &source.path).collect();
        assert!(!users.is_empty() && users.iter().all(|path| path.starts_with(place)), "`{text}` is in {users:?}");
    }
}

#[test]
fn every_tolerance_has_a_name() {
    // The numbers in these are limits on input, defaults that the API documents, old formats, sizes for drawing, or parts of a proof.
    let exempt = [
        "base/tolerance/",
        "base/error.rs",
        "base/sabotage.rs",
        "base/settings.rs",
        "trusted/body/def.rs",
        "observe/hitbox/animation.rs",
        "observe/hitbox/course.rs",
        "state/snapshot/additions.rs",
        "state/snapshot/shapes.rs",
        "debug.rs",
        "ragdoll/humanoid.rs",
    ];
    let mut bare = Vec::new();
    for Source { path, code, .. } in sources().iter().filter(|one| !exempt.iter().any(|own| one.path.starts_with(own)))
    {
        let code = code.replace("..", " ").replace("e-", "e");
        let words = code.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
        let is_float = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['.', 'e']);
        let numbers = words.filter(is_float).filter_map(|word| word.parse::<f64>().ok());
        bare.extend(
            numbers.filter(|number| ![0.0, 0.5, 1.0, 2.0].contains(number)).map(|number| format!("{path}: {number}")),
        );
    }
    assert!(bare.is_empty(), "these belong in base/tolerance: {bare:#?}");
}
