//! The instance tree as a virtual list: only the visible rows exist.

mod row;
mod row_index;
mod scroll;
mod search;

use anyhow::Result;
use egui::{Event, EventFilter, Id, Key, Modifiers, Rect, Role, Sense, TextEdit, Ui, UiBuilder, WidgetInfo};
use pleach::{ChangeKind, Instance, Listener, Scene};

use super::command::Command;
use super::workspace::Workspace;
use row::Dragged;
use row_index::RowIndex;
use scroll::{ROW_HEIGHT, Scroll};
use search::SearchResults;

#[derive(Default)]
pub(crate) struct Outliner {
    rows: RowIndex,
    scroll: Scroll,
    listener: Listener,
    query: String,
    /// While there is a query, its results replace the tree's rows.
    search_results: Option<SearchResults>,
    /// The row from which the arrow keys move.
    cursor: Option<Instance>,
    /// The row at which a range selection starts.
    anchor: Option<Instance>,
    /// The instance that is being renamed, and whether its field has been given the keyboard focus.
    renaming: Option<(Instance, bool)>,
}

impl Outliner {
    pub(crate) fn id() -> Id {
        Id::unique("outliner")
    }

    pub(crate) fn search_id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn begin_renaming(&mut self, workspace: &Workspace) {
        self.renaming = workspace.active().map(|active| (active, false));
        if self.search_results.as_ref().is_some_and(|search_results| {
            !workspace.active().is_some_and(|active| search_results.listed.contains(&active))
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
        ui.add_space(4.0);
        let query = self.query.clone();
        let had_keyboard_focus = ui.memory(|memory| memory.has_focus(Self::id()));
        let search = TextEdit::singleline(&mut self.query)
            .id(Self::search_id())
            .hint_text("Find by name")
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
        let instances = Vec::from_iter(rows.clone().map_while(|row| self.instance(workspace.scene(), row)));
        let revision = workspace.scene().revision();
        for (index, instance) in instances.iter().enumerate() {
            // An edit in an earlier row may have moved this instance.
            if workspace.scene().revision() == revision || workspace.scene().is_alive(instance) {
                let rect = Rect::from_min_size(
                    content_rect.min + [0.0, index as f32 * ROW_HEIGHT].into(),
                    [content_rect.width(), ROW_HEIGHT].into(),
                );
                self.show_row(&mut list, rect, rows.start + index, instance, workspace, commands)?;
            }
        }
        self.renaming.take_if(|(renamed, _)| !instances.contains(renamed));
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
        }
        if changes.needs_resync() && self.rows.len() == 0 {
            // A file is often one group in another, which would show as a single row.
            let only_child = |parent: &Instance| {
                let mut children = scene.child_instances(parent).ok()?;
                children.next().filter(|_| children.next().is_none())
            };
            for group in std::iter::successors(only_child(scene.root_instance()), only_child) {
                self.rows.set_expanded(&group, true);
            }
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
        if has_new_query
            || (changes.includes(ChangeKind::Selection) && scene.selection().active() != self.cursor.as_ref())
        {
            self.reveal_active(scene);
        }
        self.rows.update(scene);
        Ok(())
    }

    fn reveal_active(&mut self, scene: &Scene) {
        let Some(active) = scene.selection().active() else { return };
        for group in active.ancestors().skip(1) {
            self.rows.set_expanded(group, true);
        }
        self.rows.update(scene);
        if let Some(row) = self.row_of(active) {
            self.scroll.reveal(row);
        }
        self.cursor = Some(active.clone());
        self.anchor = Some(active.clone());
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
        let is_group = |cursor: &Instance| {
            self.search_results.is_none()
                && workspace.scene().node(cursor.node()).is_ok_and(|node| node.is_group())
        };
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
                if is_group(cursor) && self.rows.is_expanded(cursor) == (key == Key::ArrowLeft) =>
            {
                self.rows.set_expanded(cursor, key == Key::ArrowRight);
                self.rows.update(workspace.scene());
                return Ok(());
            }
            (Key::ArrowRight, Some((row, cursor))) if is_group(cursor) => row + 1,
            (Key::ArrowLeft, Some((row, cursor))) => {
                cursor.parent().and_then(|parent| self.row_of(parent)).unwrap_or(*row)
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
            self.cursor = self.instance(workspace.scene(), target.min(last));
            return Ok(());
        }
        self.select_row(workspace, target.min(last), modifiers)
    }

    /// Selects a row, toggles it with Ctrl, or selects the range up to it with Shift.
    fn select_row(&mut self, workspace: &mut Workspace, row: usize, modifiers: Modifiers) -> Result<()> {
        let Some(instance) = self.instance(workspace.scene(), row) else { return Ok(()) };
        if let Some(start) =
            self.anchor.as_ref().filter(|_| modifiers.shift).and_then(|anchor| self.row_of(anchor))
        {
            let toward_row =
                (0..=start.abs_diff(row)).map(|step| if row < start { start - step } else { start + step });
            let range = Vec::from_iter(toward_row.filter_map(|row| self.instance(workspace.scene(), row)));
            workspace.document.selection_mut().set(range)?;
        } else {
            let mut selection = workspace.document.selection_mut();
            if modifiers.command { selection.toggle([&instance]) } else { selection.set([&instance]) }?;
            self.anchor = Some(instance.clone());
        }
        self.cursor = Some(instance);
        // A selection that the outliner has made must not move the cursor or expand anything.
        if self.listener.read(workspace.scene()).includes(ChangeKind::Structure) {
            self.rows.invalidate(workspace.scene());
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.search_results.as_ref().map_or(self.rows.len(), |search_results| search_results.listed.len())
    }

    fn instance(&self, scene: &Scene, row: usize) -> Option<Instance> {
        self.search_results.as_ref().map_or_else(
            || self.rows.instance(scene, row),
            |search_results| search_results.listed.get(row).cloned(),
        )
    }

    fn row_of(&self, instance: &Instance) -> Option<usize> {
        self.search_results.as_ref().map_or_else(
            || self.rows.row_of(instance),
            |search_results| search_results.listed.iter().position(|other| other == instance),
        )
    }
}

fn pressed(event: &Event) -> Option<(Key, Modifiers)> {
    if let Event::Key { key, modifiers, pressed: true, .. } = *event { Some((key, modifiers)) } else { None }
}
