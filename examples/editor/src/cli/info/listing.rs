//! The output of `info --paths` and `info --tree`.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, ensure};
use pleach::interop::outline::{body_label, listed_bodies};
use pleach::{Body, Content, Cursor, Role, Scene, Subset, Topology};

use crate::common::messages::{counted, printable};

const MAX_PATHS: u64 = 10_000_000;
/// Groups, cameras and lights have no line of their own, but traversing them takes time too.
const MAX_VISITED_INSTANCES: u64 = 10 * MAX_PATHS;

/// One line for each placed part.
pub(crate) fn paths(scene: &Scene, out: &mut impl Write) -> Result<()> {
    let count = scene.counts_in(scene.root(), Subset::ALL)?.placed_parts;
    ensure!(
        count <= MAX_PATHS,
        "it has {count} placed parts, and --paths lists at most {MAX_PATHS}; try --tree"
    );
    let mut cursor = scene.walk(scene.root_instance())?;
    let mut visited = 0;
    while cursor.advance() {
        visited += 1;
        ensure!(
            visited <= MAX_VISITED_INSTANCES,
            "it has more than {MAX_VISITED_INSTANCES} instances to walk through; try --tree"
        );
        if cursor.node().is_part() {
            writeln!(out, "{}", cursor.path())?;
        } else if scene.counts_in(cursor.node_id(), Subset::ALL)?.placed_parts == 0 {
            cursor.skip_children();
        }
    }
    Ok(())
}

/// One line for each link, however many instances that makes, and the bodies of each part once.
pub(crate) fn tree(scene: &Scene, out: &mut impl Write) -> Result<()> {
    let mut cursor = scene.walk(scene.root_instance())?;
    let mut shown = HashSet::new();
    while cursor.advance() {
        let bodies = listed_bodies(cursor.node());
        let is_repeat = (cursor.node().is_group() || !bodies.is_empty()) && !shown.insert(cursor.node_id());
        let line = describe(scene, &cursor, is_repeat)?;
        writeln!(out, "{:indent$}{}", "", printable(&line), indent = 2 * cursor.depth())?;
        if is_repeat {
            cursor.skip_children();
            continue;
        }
        for body in bodies {
            writeln!(
                out,
                "{:indent$}{}",
                "",
                printable(&describe_body(body)),
                indent = 2 * cursor.depth() + 2
            )?;
        }
    }
    Ok(())
}

fn describe_body(body: &Body) -> String {
    let elements = body.mesh().map_or_else(String::new, |mesh| {
        let noun = match mesh.topology() {
            Topology::Lines => "line",
            Topology::Points => "point",
            _ => "triangle",
        };
        format!(", {}", counted(mesh.element_count() as u64, noun))
    });
    let hidden = if body.is_visible() { "" } else { ", hidden" };
    format!("{} (body{elements}{hidden})", body_label(body))
}

fn describe(scene: &Scene, cursor: &Cursor<'_>, is_repeat: bool) -> Result<String> {
    let id = cursor.node_id();
    let node = cursor.node();
    let link = cursor.link_id().map(|link| scene.link(link)).transpose()?;
    let mut names = vec![link.map_or("", |link| link.name()), node.name()];
    names.retain(|name| !name.is_empty());
    names.dedup();

    let mut notes = match node.content() {
        Content::Part(_) => format!("part, {}", counted(scene.counts(id)?.triangles, "triangle")),
        Content::Camera(_) => "camera".to_owned(),
        Content::Light(_) => "light".to_owned(),
        _ => "group".to_owned(),
    };
    if let Some(role) = link.map(|link| link.role()).filter(|&role| role != Role::Model) {
        notes += &format!(", {role:?}").to_lowercase();
    }
    if let uses @ 2.. = scene.uses(id)?.len() {
        notes += &format!(", {uses} uses{}", if is_repeat { ", as above" } else { "" });
    }
    Ok(if names.is_empty() { format!("({notes})") } else { format!("{} ({notes})", names.join(": ")) })
}
