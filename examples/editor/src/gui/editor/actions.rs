//! What each command does.

use anyhow::{Result, bail, ensure};
use egui::Context;
use pleach::{Anchor, Duplicate, Measurement, Scene, Scope, Subshape, SubshapeKind};

use super::{Clipboard, Editor, Request};
use crate::gui::command::Command;
use crate::gui::files::{Next, Purpose};
use crate::gui::inspector::Step;
use crate::gui::outliner::Outliner;
use crate::gui::viewport::{Emphasis, MODES, PICKINGS, Tool, Viewport};
use crate::gui::widgets::advance;
use crate::gui::workspace::Work;

const MAX_LABELS: usize = 200;

impl Editor {
    pub(super) fn run(&mut self, command: Command, context: &Context) -> Result<()> {
        use Command::*;
        let Self { work, viewport, files, notices, .. } = self;
        let focus = |id| context.memory_mut(|memory| memory.request_focus(id));
        let selected = |work: &Work| Vec::from_iter(work.scene().selection().iter().cloned());
        match command {
            New => files.start_empty(),
            Open => files.choose(Purpose::Open, work),
            Insert => files.choose(Purpose::Insert, work),
            Save if work.document.has_gesture() => {
                bail!("Finish the drag or the typed value first. Nothing was saved.")
            }
            Save => files.save(work),
            SaveAs => files.choose(Purpose::Save, work),
            ShareCopy => files.choose(Purpose::Share, work),
            ClearDeleted => files.ask_to_clear_deleted(),
            Export => files.choose(Purpose::Export, work),
            ExportSelection => files.choose(Purpose::ExportSelection, work),
            Screenshot => files.choose(Purpose::Screenshot, work),
            Quit => files.leave(Next::Quit),

            Undo => _ = work.document.undo(),
            Redo => _ = work.document.redo(),
            Cut => {
                self.clipboard = Some(Clipboard::Cut(selected(work)));
                notices.tell("Select the new parent, and paste.".into());
            }
            Copy => {
                self.clipboard = Some(Clipboard::Copy(work.scene().copy(work.scene().selection())?.into()));
                notices.tell("Copied.".into());
            }
            Paste => self.paste()?,
            AddUse => work.edit("Add a use", |edit, scope| {
                let added = edit.duplicate(&edit.selection(), Duplicate::NewUse, scope)?;
                edit.selection_mut().set(added)
            })?,
            MakeUnique => _ = work.edit("Make unique", |edit, _| edit.make_unique(&edit.selection()))?,
            Delete => {
                let name = match &selected(work)[..] {
                    [only] => format!("Delete {}", work.label(only)),
                    all => format!("Delete {} items", all.len()),
                };
                work.edit(&name, |edit, scope| edit.delete(&edit.selection(), scope))?;
            }
            Rename => self.outliner.begin_renaming(work),
            Group => work.edit("Group", |edit, scope| {
                let group = edit.group(&edit.selection(), "Group", scope)?;
                edit.selection_mut().set([group])
            })?,
            Ungroup => work.edit("Ungroup", |edit, scope| {
                let freed = edit.ungroup(&edit.selection(), scope)?;
                edit.selection_mut().set(freed)
            })?,
            Hide => {
                let is_hidden = |active| work.scene().look(&active).is_ok_and(|look| !look.visible);
                work.set_visible(&selected(work), work.active().is_some_and(is_hidden))?;
            }
            ShowAll => work.edit("Show all", |edit, _| edit.show_all())?,
            SwitchScope => {
                work.scope = if work.scope == Scope::AllUses { Scope::ThisInstance } else { Scope::AllUses };
                notices.tell(format!(
                    "Edits now apply to {}.",
                    if work.scope == Scope::AllUses { "all uses" } else { "this instance" }
                ));
            }

            SelectAll => {
                let scene = work.scene();
                let all = scene
                    .child_instances(scene.root_instance())?
                    .filter(|child| scene.look(child).is_ok_and(|look| look.visible));
                let all = Vec::from_iter(all);
                work.document.selection_mut().set(all)?;
            }
            SelectNone => work.document.selection_mut().clear(),
            SelectInverse => work.document.selection_mut().invert()?,
            SelectUses => work.document.selection_mut().select_all_uses()?,
            Find => focus(Outliner::search_id()),
            NextPicking => notices
                .tell(format!("A click selects: {}.", advance(&mut viewport.settings.picking, &PICKINGS))),
            NextSubshape | AddSubshape => {
                select_next_subshape(
                    work,
                    viewport.settings.picking.unwrap_or(SubshapeKind::Face),
                    command == AddSubshape,
                )?;
            }

            SelectTool | MoveTool | RotateTool | ScaleTool | DistanceTool | AngleTool => {
                viewport.settings.tool = Tool::of(command).unwrap_or(Tool::Select);
                notices.tell(viewport.settings.tool.hint().into());
            }
            MoveBy => focus(self.inspector.reveal(Step::Move)),
            TurnBy => focus(self.inspector.reveal(Step::Turn)),
            ScaleBy => focus(self.inspector.reveal(Step::Scale)),
            MeasureSelection => {
                let measurement = between_selected(work.scene())?;
                let value = measurement.value(work.scene()).unwrap_or_default();
                notices.tell(match measurement {
                    Measurement::Angle(_) => {
                        format!("The angle is {}°.", pleach::format_number(value.to_degrees(), 6))
                    }
                    _ => format!("The distance is {}.", pleach::format_length(value, work.scene().unit())),
                });
                viewport.settings.measurements.push(measurement);
            }
            ClearMeasurements => viewport.settings.measurements.clear(),
            Section => viewport.switch_section(work.scene())?,

            FitAll => viewport.fly_to_all(work.scene())?,
            FitSelection => viewport.fly_to_selection(work.scene())?,
            NextMode => notices.tell(format!("{}.", advance(&mut viewport.settings.mode, &MODES))),
            Isolate | Ghost => {
                let kind = if command == Isolate { Emphasis::Isolated } else { Emphasis::Solid };
                let was_on = viewport.settings.emphasis.as_ref().is_some_and(|(present, _)| *present == kind);
                viewport.settings.emphasis = (!was_on).then(|| (kind, selected(work).into()));
            }
            LabelSelection => {
                let labelled =
                    if viewport.settings.labelled.is_empty() { selected(work) } else { Vec::new() };
                ensure!(labelled.len() <= MAX_LABELS, "At most {MAX_LABELS} items can be labelled.");
                viewport.settings.labelled = labelled;
            }
            FourViews => viewport.switch_split(&mut work.document)?,
            NextView => viewport.activate_next(),
            Statistics => viewport.settings.shows_statistics ^= true,
            Vsync => self.vsync ^= true,
            SwapBackend => self.requests.push(Request::SwapBackend),

            Help => self.shows_help = true,
            NextPanel => {
                let here = context.memory(|memory| memory.focused());
                let onward = [(Viewport::id(), Outliner::id()), (Outliner::id(), self.inspector.first_tab)];
                focus(
                    onward
                        .into_iter()
                        .find(|&(from, _)| Some(from) == here)
                        .map_or(Viewport::id(), |(_, to)| to),
                );
            }
            Menu => focus(self.first_menu),
            Cancel => files.cancel(),
            Dismiss => notices.dismiss(),
        }
        Ok(())
    }

    fn paste(&mut self) -> Result<()> {
        let Self { work, clipboard, .. } = self;
        let root = work.scene().root_instance().clone();
        match clipboard {
            Some(Clipboard::Cut(instances)) => {
                ensure!(
                    instances.iter().all(|instance| work.scene().follow(instance).is_ok()),
                    "What was cut has been deleted since."
                );
                // With what was cut still selected, the root is meant.
                work.reparent(
                    instances,
                    &work.active().filter(|active| !instances.contains(active)).unwrap_or(root),
                )?;
                *clipboard = None;
            }
            Some(Clipboard::Copy(scene)) => work.edit("Paste", |edit, scope| {
                let pasted = edit.paste(scene, &root, scope)?;
                edit.selection_mut().set(pasted)
            })?,
            None => {}
        }
        Ok(())
    }
}

fn select_next_subshape(work: &mut Work, kind: SubshapeKind, keeps_others: bool) -> Result<()> {
    let (Some(part), scene) = (work.active(), work.scene()) else { return Ok(()) };
    let bodies = scene.node(part.node())?.bodies().iter().enumerate();
    let all = Vec::from_iter(
        bodies.filter_map(|(index, body)| Some((index, body.mesh()?.subshapes()))).flat_map(|(body, all)| {
            let ids: Vec<u64> = match kind {
                SubshapeKind::Edge => all.edges().iter().map(|edge| edge.id).collect(),
                SubshapeKind::Vertex => all.vertices().iter().map(|vertex| vertex.id).collect(),
                _ => all.face_ids().to_vec(),
            };
            ids.into_iter().map(move |id| Subshape { body, kind, id })
        }),
    );
    ensure!(!all.is_empty(), "The active item has no faces, edges or vertices of that kind. Select a part.");
    let last = all.iter().rposition(|&subshape| scene.selection().contains_subshape(&part, subshape));
    let next = [(part, all[last.map_or(0, |last| (last + 1) % all.len())])];
    let mut selection = work.document.selection_mut();
    Ok(if keeps_others { selection.add_subshapes(next) } else { selection.set_subshapes(next) }?)
}

/// From each selected vertex, or else from the origin of each item.
fn between_selected(scene: &Scene) -> Result<Measurement> {
    let mut anchors = Vec::new();
    for item in scene.selection().iter().take(4) {
        let bodies = scene.node(item.node())?.bodies();
        let vertices =
            scene.selection().subshapes(item).filter(|subshape| subshape.kind == SubshapeKind::Vertex);
        let points = vertices.take(4).filter_map(|Subshape { body, id, .. }| {
            let mesh = bodies.get(body)?.mesh()?;
            mesh.position(mesh.subshapes().vertex(id)?.index)
        });
        let points = Vec::from_iter(points);
        let points = if points.is_empty() { vec![Default::default()] } else { points };
        anchors.extend(points.into_iter().map(|point| Anchor::new(item.clone(), point)));
    }
    Ok(match &anchors[..] {
        [a, b] => Measurement::Distance([a, b].map(Anchor::clone)),
        [a, b, c] => Measurement::Angle([a, b, c].map(Anchor::clone)),
        _ => bail!("Select two items or vertices for a distance, or three for an angle."),
    })
}
