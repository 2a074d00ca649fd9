//! The rules of docs/architecture.md, checked against what Cargo resolves.

use std::collections::BTreeSet;
use std::fs::read_to_string;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const CORE: [&str; 8] = [
    "pleach-geometry",
    "pleach-nurbs",
    "pleach-scene",
    "pleach-analysis",
    "pleach-frame",
    "pleach-view",
    "pleach-exchange",
    "pleach-augmentations",
];

/// Whatever talks to a driver or a window system needs one of these.
const GRAPHICS: [&str; 9] =
    ["ash", "glow", "glutin", "naga", "wgpu", "winit", "egui", "libloading", "raw-window-handle"];

fn cargo(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO"));
    let output = command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// All that a crate depends on, however indirectly.
fn dependencies(package: &str) -> BTreeSet<String> {
    let tree = cargo(&format!(
        "tree --locked --all-features --edges normal,build --prefix none --package {package}"
    ));
    tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

#[test]
fn the_core_depends_on_no_graphics_or_window_crate() {
    let is_graphics = |name: &&String| GRAPHICS.contains(&name.as_str());
    assert_ne!(dependencies("pleach").iter().find(is_graphics), None);
    for package in CORE {
        assert_eq!(dependencies(package).iter().find(is_graphics), None, "{package}");
    }
}

#[test]
fn without_its_default_features_it_needs_no_graphics_no_window_and_no_c_compiler() {
    let tree =
        cargo("tree --locked --no-default-features --edges normal,build --prefix none --package pleach");
    let names = BTreeSet::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    assert!(names.contains("pleach-view") && dependencies("pleach").contains("cc"));
    assert_eq!(GRAPHICS.iter().chain(&["cc"]).find(|name| names.contains(*name)), None);
}

#[test]
fn drawing_in_a_hosts_opengl_context_needs_only_glow() {
    let tree = cargo(
        "tree --locked --no-default-features --features opengl-hosted --edges normal --prefix none --package pleach",
    );
    let names = BTreeSet::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    assert!(GRAPHICS.into_iter().filter(|name| names.contains(name)).eq(["glow"]));
}

#[test]
fn the_backends_cannot_see_the_scene() {
    for package in ["pleach-vulkan", "pleach-opengl", "pleach-wgpu"] {
        let seen = dependencies(package);
        assert!(seen.contains("pleach-frame") && !seen.contains("pleach-scene"), "{package}");
    }
}

#[test]
fn the_augmentations_name_only_what_an_application_could() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let words = |text: &str| {
        BTreeSet::from_iter(
            text.split(|each: char| !each.is_alphanumeric() && each != '_').map(str::to_owned),
        )
    };
    let mut offered = BTreeSet::new();
    for entry in root.join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let path = if path.is_dir() { path.join("mod.rs") } else { path };
        if path.is_file() {
            for rest in read_to_string(path).unwrap().split("pub use ").skip(1) {
                offered.extend(words(&rest[..rest.find(';').unwrap()]));
            }
        }
    }
    let mut pending = vec![root.join("augmentations/src")];
    let mut named = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        for (_, rest) in
            read_to_string(path).unwrap().split("pleach_").skip(1).filter_map(|rest| rest.split_once("::"))
        {
            let end =
                if rest.starts_with('{') { rest.find('}') } else { rest.find([':', ';', ',', ')', '<']) };
            named.extend(words(&rest[..end.unwrap()]));
        }
    }
    assert!(named.contains("Painter"));
    assert_eq!(named.difference(&offered).next(), None);
}

#[test]
fn unsafe_code_is_forbidden_outside_the_renderers_and_the_bindings() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    let mut checked = BTreeSet::new();
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap();
        if ["pleach-vulkan", "pleach-opengl", "pleach-c", "pleach-python"].contains(&name) {
            // The workspace's lints demand a reason for each block.
            let manifest = read_to_string(package["manifest_path"].as_str().unwrap()).unwrap();
            assert!(manifest.contains("[lints]\nworkspace = true"), "{name}");
        } else {
            let root = read_to_string(package["targets"][0]["src_path"].as_str().unwrap()).unwrap();
            assert!(root.contains("#![forbid(unsafe_code)]"), "{name}");
            checked.insert(name);
        }
    }
    assert!(CORE.iter().all(|name| checked.contains(name)));
}

#[test]
fn every_dependency_can_be_used_under_a_permissive_licence() {
    let permissive =
        ["MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "Zlib", "Unicode-3.0", "CC0-1.0"];
    let licences =
        cargo("tree --locked --workspace --all-features --prefix none --no-dedupe --format {l}|{p}");
    for (licence, package) in licences.lines().filter_map(|line| line.split_once('|')) {
        let has_choice = |term: &str| term.split([' ', '/', '(', ')']).any(|name| permissive.contains(&name));
        assert!(licence.split(" AND ").all(has_choice), "{package} is under {licence}");
    }
    assert!(licences.contains("|glam "));
}
