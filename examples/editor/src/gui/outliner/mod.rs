//! The instance tree as a virtual list: only the visible rows exist.

mod row;
mod scroll;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use egui::{Event, EventFilter, Id, Key, Modifiers, Rect, Role, Sense, TextEdit, Ui, UiBuilder, WidgetInfo};
use pleach::interop::outline::{Entry, RowIndex, SearchResults, faces_of};
use pleach::{ChangeKind, Listener, NodeId, Scene};

use super::bodies;
use super::command::Command;
use super::workspace::Workspace;
use row::Dragged;
use scroll::{ROW_HEIGHT, Scroll};

#[derive(Default)]
pub(crate) struct Outliner {
    rows: RowIndex,
    scroll: Scroll,
    listener: Listener,
    /// How many instances each shown node has in the whole model, since the last change of structure.
    quantities: HashMap<NodeId, u64>,
    query: String,
    /// While there is a query, its results replace the tree's rows.
    search_results: Option<SearchResults>,
    /// The row from which the arrow keys move.
    cursor: Option<Entry>,
    /// The row at which a range selection starts.
    anchor: Option<Entry>,
    /// The row that is being renamed, and whether its field has been given the keyboard focus.
    renaming: Option<(Entry, bool)>,
}

impl Outliner {
    pub(crate) fn id() -> Id {
        Id::unique("outliner")
    }

    pub(crate) fn search_id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn begin_renaming(&mut self, workspace: &Workspace) {
        self.renaming = active_entry(workspace.scene()).map(|active| (active, false));
        if self.search_results.as_ref().is_some_and(|search_results| {
            !self.renaming.as_ref().is_some_and(|(active, _)| {
                active.body.is_none() && search_results.listed.contains(&active.instance)
            })
        }) {
            self.query.clear();
            self.search_results = None;
        }
        self.reveal_active(workspace.scene());
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        ui.add_space(6.0);
        let query = self.query.clone();
        let had_keyboard_focus = ui.memory(|memory| memory.has_focus(Self::id()));
        let search = TextEdit::singleline(&mut self.query)
            .id(Self::search_id())
            .hint_text("Find by name")
            .margin(egui::vec2(6.0, 4.0))
            .desired_width(f32::INFINITY);
        let search = ui.add(search).accessible_name("Find by name");
        let is_pressed =
            |key| (search.has_focus() || search.lost_focus()) && ui.input(|input| input.key_pressed(key));
        let enters_list = is_pressed(Key::Enter) || is_pressed(Key::ArrowDown);
        if is_pressed(Key::Escape) {
            self.query.clear();
        }
        self.sync_with_scene(workspace.scene(), self.query != query)?;
        if enters_list && self.len() > 0 {
            self.select_row(workspace, 0, Modifiers::NONE)?;
            ui.memory_mut(|memory| memory.request_focus(Self::id()));
        }
        if let Some(search_results) = &self.search_results {
            ui.weak(search_results.summary());
        }

        let rect = ui.available_rect_before_wrap();
        let tree = ui.interact(rect, Self::id(), Sense::click());
        tree.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Outliner"));
        let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(Self::id(), filter));
        if had_keyboard_focus {
            let keys = ui.input(|input| Vec::from_iter(input.events.iter().filter_map(pressed)));
            for (key, modifiers) in keys {
                self.handle_key(workspace, key, modifiers, commands)?;
            }
        }

        let (content_rect, rows) = self.scroll.show(ui, rect, self.len());
        let mut list = ui.new_child(UiBuilder::new().max_rect(content_rect).accessibility_parent(Self::id()));
        list.shrink_clip_rect(content_rect);
        let entries = Vec::from_iter(rows.clone().map_while(|row| self.entry(workspace.scene(), row)));
        let revision = workspace.scene().revision();
        for (index, entry) in entries.iter().enumerate() {
            // An edit in an earlier row may have moved this instance.
            if workspace.scene().revision() == revision || workspace.scene().is_alive(&entry.instance) {
                let rect = Rect::from_min_size(
                    content_rect.min + [0.0, index as f32 * ROW_HEIGHT].into(),
                    [content_rect.width(), ROW_HEIGHT].into(),
                );
                self.show_row(&mut list, rect, rows.start + index, entry, workspace, commands)?;
            }
        }
        self.renaming.take_if(|(renamed, _)| !entries.contains(renamed));
        ui.advance_cursor_after_rect(rect);
        if tree.clicked_by(egui::PointerButton::Primary) {
            workspace.document.selection_mut().clear();
        }
        let root = workspace.scene().root_instance().clone();
        tree.dnd_release_payload::<Dragged>().map_or(Ok(()), |dragged| workspace.reparent(&dragged.0, &root))
    }

    fn sync_with_scene(&mut self, scene: &Scene, has_new_query: bool) -> Result<()> {
        let changes = self.listener.read(scene);
        let is_rearranged = changes.includes(ChangeKind::Structure);
        if is_rearranged {
            self.rows.invalidate(scene);
            self.quantities.clear();
        }
        if changes.needs_resync() && self.rows.row_count() == 0 {
            self.rows.expand_lone_groups(scene);
        }
        if has_new_query || is_rearranged {
            self.search_results = if self.query.trim().is_empty() {
                None
            } else {
                Some(SearchResults::new(scene, &self.query)?)
            };
        }
        if has_new_query {
            self.scroll.reveal(0);
        }
        if has_new_query || (changes.includes(ChangeKind::Selection) && active_entry(scene) != self.cursor) {
            self.reveal_active(scene);
        }
        self.rows.update(scene);
        Ok(())
    }

    fn reveal_active(&mut self, scene: &Scene) {
        let Some(active) = active_entry(scene) else { return };
        self.rows.reveal(scene, &active);
        if let Some(row) = self.row_of(&active) {
            self.scroll.reveal(row);
        }
        self.cursor = Some(active.clone());
        self.anchor = Some(active);
    }

    fn handle_key(
        &mut self,
        workspace: &mut Workspace,
        key: Key,
        modifiers: Modifiers,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let cursor_row = self.cursor.clone().and_then(|cursor| Some((self.row_of(&cursor)?, cursor)));
        let row = cursor_row.as_ref().map(|(row, _)| *row);
        let last = self.len().saturating_sub(1);
        let page = self.scroll.page.max(1);
        let can_expand =
            |cursor: &Entry| self.search_results.is_none() && cursor.can_expand(workspace.scene());
        let target = match (key, &cursor_row) {
            (Key::ArrowDown | Key::PageDown, _) => {
                row.map_or(0, |row| row + if key == Key::PageDown { page } else { 1 })
            }
            (Key::ArrowUp | Key::PageUp, _) => {
                row.unwrap_or(0).saturating_sub(if key == Key::PageUp { page } else { 1 })
            }
            (Key::Home, _) => 0,
            (Key::End, _) => last,
            (Key::ArrowLeft | Key::ArrowRight, Some((_, cursor)))
                if can_expand(cursor)
                    && self.rows.is_expanded(&cursor.instance) == (key == Key::ArrowLeft) =>
            {
                self.rows.set_expanded(&cursor.instance, key == Key::ArrowRight);
                self.rows.update(workspace.scene());
                return Ok(());
            }
            (Key::ArrowRight, Some((row, cursor))) if can_expand(cursor) => row + 1,
            (Key::ArrowLeft, Some((row, cursor))) => {
                cursor.parent().and_then(|parent| self.row_of(&parent.clone().into())).unwrap_or(*row)
            }
            (Key::Space, Some((row, _))) => return self.select_row(workspace, *row, Modifiers::COMMAND),
            (Key::Enter, _) => {
                commands.push(Command::FitSelection);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.scroll.reveal(target.min(last));
        if modifiers.command {
            self.cursor = self.entry(workspace.scene(), target.min(last));
            return Ok(());
        }
        self.select_row(workspace, target.min(last), modifiers)
    }

    /// Selects a row, toggles it with Ctrl, or selects the range up to it with Shift.
    fn select_row(&mut self, workspace: &mut Workspace, row: usize, modifiers: Modifiers) -> Result<()> {
        let Some(entry) = self.entry(workspace.scene(), row) else { return Ok(()) };
        if let Some(start) =
            self.anchor.as_ref().filter(|_| modifiers.shift).and_then(|anchor| self.row_of(anchor))
        {
            let toward_row =
                (0..=start.abs_diff(row)).map(|step| if row < start { start - step } else { start + step });
            let range = Vec::from_iter(toward_row.filter_map(|row| self.entry(workspace.scene(), row)));
            select(workspace, &range, false)?;
        } else {
            select(workspace, std::slice::from_ref(&entry), modifiers.command)?;
            self.anchor = Some(entry.clone());
        }
        self.cursor = Some(entry);
        // A selection that the outliner has made must not move the cursor or expand anything.
        if self.listener.read(workspace.scene()).includes(ChangeKind::Structure) {
            self.rows.invalidate(workspace.scene());
            self.quantities.clear();
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.search_results
            .as_ref()
            .map_or(self.rows.row_count(), |search_results| search_results.listed.len())
    }

    fn entry(&self, scene: &Scene, row: usize) -> Option<Entry> {
        self.search_results.as_ref().map_or_else(
            || self.rows.entry(scene, row),
            |search_results| search_results.listed.get(row).cloned().map(Entry::from),
        )
    }

    fn row_of(&self, entry: &Entry) -> Option<usize> {
        self.search_results.as_ref().map_or_else(
            || self.rows.row_of(entry),
            |search_results| search_results.listed.iter().position(|other| *other == entry.instance),
        )
    }
}

/// The row of the last selected body, or else of the active item.
fn active_entry(scene: &Scene) -> Option<Entry> {
    let instance = scene.selection().active()?.clone();
    let body = bodies::selected(scene).into_iter().rfind(|(part, _)| *part == instance).map(|(_, body)| body);
    Some(Entry { instance, body })
}

/// Selects or toggles rows. A body is selected by its faces, unless its part is among the rows too.
fn select(workspace: &mut Workspace, entries: &[Entry], toggles: bool) -> Result<()> {
    let scene = workspace.scene();
    let mut whole = Vec::new();
    let mut faces = Vec::new();
    let parts = HashSet::<_>::from_iter(
        entries.iter().filter(|entry| entry.body.is_none()).map(|entry| &entry.instance),
    );
    for Entry { instance, body } in entries {
        let before = faces.len();
        if let Some(body) = body.filter(|_| !parts.contains(instance)) {
            let own = bodies::find(scene, &(instance.clone(), body)).into_iter().flat_map(faces_of);
            faces.extend(own.map(|face| (instance.clone(), face)));
        }
        if faces.len() == before {
            whole.push(instance);
        }
    }
    let mut selection = workspace.document.selection_mut();
    Ok(match (toggles, faces.is_empty()) {
        (true, true) => selection.toggle(whole),
        (true, false) => selection.toggle_subshapes(faces),
        (false, true) => selection.set(whole),
        (false, false) => selection.set(whole).and_then(|()| selection.add_subshapes(faces)),
    }?)
}

fn pressed(event: &Event) -> Option<(Key, Modifiers)> {
    if let Event::Key { key, modifiers, pressed: true, .. } = *event { Some((key, modifiers)) } else { None }
}
