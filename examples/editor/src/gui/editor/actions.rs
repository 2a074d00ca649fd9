//! Runs the commands.

use anyhow::{Result, bail, ensure};
use egui::Context;
use pleach::{Duplicate, Scope, StandardView, Subshape, SubshapeKind};

use super::command_search::CommandSearch;
use super::{Clipboard, Editor, Request};
use crate::gui::bodies;
use crate::gui::command::Command;
use crate::gui::files::{FileOperation, PendingAction};
use crate::gui::inspector::{Tab, TransformKind, annotations, camera, light, mate, measures};
use crate::gui::outliner::Outliner;
use crate::gui::viewport::{DISPLAY_MODES, PICK_MODES, THEMES, Tool, Viewport};
use crate::gui::widgets::cycle;
use crate::gui::workspace::Workspace;

const MAX_LABELS: usize = 200;

impl Editor {
    pub(super) fn run(&mut self, command: Command, context: &Context) -> Result<()> {
        use Command::*;
        let Self { workspace, viewport, files, notifications, .. } = self;
        let focus = |id| context.memory_mut(|memory| memory.request_focus(id));
        let selected = |workspace: &Workspace| Vec::from_iter(workspace.scene().selection().iter().cloned());
        let bodies =
            if matches!(command, Delete | Hide) { bodies::selected(workspace.scene()) } else { Vec::new() };
        match command {
            New => files.start_empty(),
            Open => files.choose(FileOperation::Open, workspace),
            Insert => files.choose(FileOperation::Insert, workspace),
            Save if workspace.document.has_gesture() => {
                bail!("Finish the drag or the typed value first. Nothing was saved.")
            }
            Save => files.save(workspace),
            SaveAs => files.choose(FileOperation::Save, workspace),
            ShareCopy => files.choose(FileOperation::Share, workspace),
            ClearDeleted => files.ask_to_clear_deleted(),
            Export => files.choose(FileOperation::Export, workspace),
            ExportSelection => files.choose(FileOperation::ExportSelection, workspace),
            ExportPartsList => {
                files.choose(FileOperation::ExportPartsList(self.inspector.parts_layout()), workspace)
            }
            ExportPicture => files.choose(FileOperation::Picture, workspace),
            ExportDrawing => files.choose(FileOperation::Drawing, workspace),
            Screenshot => files.choose(FileOperation::Screenshot, workspace),
            Quit => files.close_document(PendingAction::Quit),

            Undo => _ = workspace.document.undo(),
            Redo => _ = workspace.document.redo(),
            Cut => {
                self.clipboard = Some(Clipboard::Cut(selected(workspace)));
                notifications.set_status("Select the new parent, and paste.".into());
            }
            Copy => {
                self.clipboard =
                    Some(Clipboard::Copy(workspace.scene().copy(workspace.scene().selection())?.into()));
                notifications.set_status("Copied.".into());
            }
            Paste => self.paste()?,
            AddUse => workspace.edit("Add a use", |edit, scope| {
                let added = edit.duplicate(&edit.selection(), Duplicate::NewUse, scope)?;
                edit.selection_mut().set(added)
            })?,
            MakeUnique => _ = workspace.edit("Make unique", |edit, _| edit.make_unique(&edit.selection()))?,
            Delete if workspace.scene().selection().is_empty() => {
                annotations::remove_selected(workspace, &mut viewport.settings)?
            }
            Delete if !bodies.is_empty() => workspace.delete_bodies(&bodies)?,
            Delete => {
                let name = match &selected(workspace)[..] {
                    [only] => format!("Delete {}", workspace.label(only)),
                    all => format!("Delete {} items", all.len()),
                };
                workspace.edit(&name, |edit, scope| edit.delete(&edit.selection(), scope))?;
            }
            Rename => self.outliner.begin_renaming(workspace),
            Group => workspace.edit("Group", |edit, scope| {
                let group = edit.group(&edit.selection(), "Group", scope)?;
                edit.selection_mut().set([group])
            })?,
            Ungroup => workspace.edit("Ungroup", |edit, scope| {
                let freed = edit.ungroup(&edit.selection(), scope)?;
                edit.selection_mut().set(freed)
            })?,
            Hide if let Some(last) = bodies.last() => {
                let is_hidden = bodies::find(workspace.scene(), last).is_some_and(|body| !body.is_visible());
                workspace.set_bodies_visible(&bodies, is_hidden)?;
            }
            Hide => {
                let is_hidden = |active| workspace.scene().look(&active).is_ok_and(|look| !look.visible);
                workspace.set_visible(&selected(workspace), workspace.active().is_some_and(is_hidden))?;
            }
            ShowAll => {
                viewport.settings.change_appearance(|own| own.without_isolation().hiding([].iter()));
                workspace.edit("Show all", |edit, _| edit.show_all())?;
            }
            AddLight | AddCamera => {
                if command == AddLight {
                    light::add(workspace, viewport)
                } else {
                    camera::add(workspace, viewport)
                }?;
                self.inspector.tab = Tab::Item;
            }
            Conventions => {
                workspace.document.selection_mut().clear();
                (viewport.settings.selected_annotation, self.inspector.tab) = (None, Tab::Item);
            }
            SwitchScope => {
                workspace.scope =
                    if workspace.scope == Scope::AllUses { Scope::ThisInstance } else { Scope::AllUses };
                notifications.set_status(format!(
                    "Edits now apply to {}.",
                    if workspace.scope == Scope::AllUses { "all uses" } else { "this instance" }
                ));
            }

            SelectAll => {
                let scene = workspace.scene();
                let all = scene
                    .child_instances(scene.root_instance())?
                    .filter(|child| scene.look(child).is_ok_and(|look| look.visible));
                let all = Vec::from_iter(all);
                workspace.document.selection_mut().set(all)?;
            }
            SelectNone => workspace.document.selection_mut().clear(),
            SelectInverse => workspace.document.selection_mut().invert()?,
            SelectUses => workspace.document.selection_mut().select_all_uses()?,
            Find => focus(Outliner::search_id()),
            NextPicking => notifications.set_status(format!(
                "A click selects: {}.",
                cycle(&mut viewport.settings.picking, &PICK_MODES)
            )),
            NextSubshape | AddSubshape => {
                select_next_subshape(
                    workspace,
                    viewport.settings.picking.unwrap_or(SubshapeKind::Face),
                    command == AddSubshape,
                )?;
            }

            SelectTool | MoveTool | RotateTool | ScaleTool | DistanceTool | DiameterTool | AngleTool
            | ThicknessTool | MateTool | ExplodeTool => {
                viewport.settings.tool = Tool::of(command).unwrap_or(Tool::Select);
                notifications.set_status(viewport.settings.tool.hint().into());
                match viewport.settings.tool {
                    Tool::Measure(_) => self.inspector.tab = Tab::Measure,
                    Tool::Mate => self.inspector.tab = Tab::Item,
                    _ => {}
                }
            }
            MoveBy => focus(self.inspector.reveal(TransformKind::Move)),
            TurnBy => focus(self.inspector.reveal(TransformKind::Rotate)),
            ScaleBy => focus(self.inspector.reveal(TransformKind::Scale)),
            Mate => mate::apply(workspace, &viewport.settings)?,
            Deform => viewport.settings.deforms ^= true,
            MeasureSelection => {
                let (text, measurement) = measures::of_selection(workspace.scene(), &viewport.settings)?;
                notifications.set_status(text);
                viewport.settings.measurements.extend(measurement);
            }
            ClearMeasurements => viewport.settings.measurements.clear(),
            AddDimension => {
                let measurement = measures::dimension_of_selection(workspace.scene())?;
                annotations::add(workspace, &mut viewport.settings, &measurement.into())?;
            }
            AddNote => {
                annotations::add_note(workspace, &mut viewport.settings)?;
                focus(self.inspector.reveal_annotation_text());
            }
            Section | AddSection | SectionAtSelection | SectionBox => {
                match command {
                    Section => viewport.toggle_section(workspace.scene()),
                    AddSection => viewport.add_section(workspace.scene()),
                    SectionAtSelection => viewport.add_section_at_selection(workspace.scene()),
                    _ => viewport.set_section_box(workspace.scene()),
                }?;
                if !viewport.settings.sections.is_empty() {
                    self.inspector.tab = Tab::Sections;
                }
            }
            ItemTab => self.inspector.tab = Tab::Item,
            PartsTab => self.inspector.tab = Tab::Parts,
            PmiTab => self.inspector.tab = Tab::Pmi,
            ClashesTab => self.inspector.tab = Tab::Clashes,
            SettingsTab => self.inspector.tab = Tab::Settings,

            FitAll => viewport.fly_to_all(workspace.scene())?,
            FitSelection => viewport.fly_to_selection(workspace.scene())?,
            Front | Back | Right | Left | Top | Bottom | Isometric => {
                let side = match command {
                    Front => StandardView::Front,
                    Back => StandardView::Back,
                    Right => StandardView::Right,
                    Left => StandardView::Left,
                    Top => StandardView::Top,
                    Bottom => StandardView::Bottom,
                    _ => StandardView::Isometric,
                };
                viewport.active_view().fly_to_side(side, workspace.scene().up_axis());
            }
            Orthographic => viewport.switch_projection(),
            SwitchTheme => _ = cycle(&mut viewport.settings.theme, &THEMES),
            NextMode => {
                notifications.set_status(format!("{}.", cycle(&mut viewport.settings.mode, &DISPLAY_MODES)))
            }
            Isolate | Ghost | EndIsolation => {
                let was_isolated = viewport.settings.appearance.isolated().is_some();
                viewport.settings.change_appearance(|own| match (command, own.isolated(), own.unghosted()) {
                    _ if workspace.scene().selection().is_empty() => own.without_isolation(),
                    (Isolate, None, _) => own.without_isolation().isolating(selected(workspace)),
                    (Ghost, _, None) => own.without_isolation().ghosting_all_but(selected(workspace)),
                    _ => own.without_isolation(),
                });
                if was_isolated != viewport.settings.appearance.isolated().is_some() {
                    viewport.fly_to_all(workspace.scene())?;
                }
            }
            HideInView => viewport.settings.change_appearance(|own| {
                own.clone().hiding(own.hidden().iter().chain(workspace.scene().selection()))
            }),
            Explode => {
                viewport.toggle_explosion(workspace.scene())?;
                if viewport.is_exploded() {
                    self.inspector.tab = Tab::Views;
                }
            }
            Balloons => viewport.settings.shows_balloons ^= true,
            KeepView => viewport.keep_view(workspace)?,
            LabelSelection => {
                let labelled =
                    if viewport.settings.labelled.is_empty() { selected(workspace) } else { Vec::new() };
                ensure!(labelled.len() <= MAX_LABELS, "At most {MAX_LABELS} items can be labelled.");
                viewport.settings.labelled = labelled;
            }
            ShowAnnotations => viewport.settings.shows_annotations ^= true,
            FourViews => viewport.toggle_split(&mut workspace.document)?,
            NextView => viewport.activate_next(),
            Statistics => viewport.settings.shows_statistics ^= true,
            Vsync => self.vsync ^= true,
            SwapBackend => self.requests.push(Request::SwapBackend),

            SearchCommands => {
                self.command_search = Some(CommandSearch::default());
                focus(CommandSearch::field_id());
            }
            Help => self.shows_help = true,
            StartScreen => self.shows_start_screen = true,
            NextPanel => {
                let focused = context.memory(|memory| memory.focused());
                let tab_order =
                    [(Viewport::id(), Outliner::id()), (Outliner::id(), self.inspector.first_tab)];
                focus(
                    tab_order
                        .into_iter()
                        .find(|&(from, _)| Some(from) == focused)
                        .map_or(Viewport::id(), |(_, to)| to),
                );
            }
            Menu => focus(self.first_menu),
            Cancel => files.cancel(),
            Dismiss => notifications.dismiss(),
        }
        Ok(())
    }

    fn paste(&mut self) -> Result<()> {
        let Self { workspace, clipboard, .. } = self;
        let root = workspace.scene().root_instance().clone();
        match clipboard {
            Some(Clipboard::Cut(instances)) => {
                ensure!(
                    instances.iter().all(|instance| workspace.scene().follow(instance).is_ok()),
                    "What was cut has been deleted since."
                );
                // If the cut instances are still selected, they are pasted into the root.
                workspace.reparent(
                    instances,
                    &workspace.active().filter(|active| !instances.contains(active)).unwrap_or(root),
                )?;
                *clipboard = None;
            }
            Some(Clipboard::Copy(scene)) => workspace.edit("Paste", |edit, scope| {
                let pasted = edit.paste(scene, &root, scope)?;
                edit.selection_mut().set(pasted)
            })?,
            None => {}
        }
        Ok(())
    }
}

fn select_next_subshape(workspace: &mut Workspace, kind: SubshapeKind, keeps_others: bool) -> Result<()> {
    let (Some(part), scene) = (workspace.active(), workspace.scene()) else { return Ok(()) };
    let bodies = scene.node(part.node())?.bodies().iter();
    let all = Vec::from_iter(bodies.filter_map(|body| Some((body.id(), body.mesh()?.subshapes()))).flat_map(
        |(body, all)| {
            let ids: Vec<u64> = match kind {
                SubshapeKind::Edge => all.edges().iter().map(|edge| edge.id).collect(),
                SubshapeKind::Vertex => all.vertices().iter().map(|vertex| vertex.id).collect(),
                _ => all.face_ids().to_vec(),
            };
            ids.into_iter().map(move |id| Subshape { body, kind, id })
        },
    ));
    ensure!(!all.is_empty(), "The active item has no faces, edges or vertices of that kind. Select a part.");
    let last = all.iter().rposition(|&subshape| scene.selection().contains_subshape(&part, subshape));
    let next = [(part, all[last.map_or(0, |last| (last + 1) % all.len())])];
    let mut selection = workspace.document.selection_mut();
    Ok(if keeps_others { selection.add_subshapes(next) } else { selection.set_subshapes(next) }?)
}
