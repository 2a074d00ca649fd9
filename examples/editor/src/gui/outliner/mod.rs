//! The instance tree as rows, of which only those in sight exist.

mod row;
mod row_index;
mod scroll;
mod search;

use anyhow::Result;
use egui::{Event, EventFilter, Id, Key, Modifiers, Rect, Role, Sense, TextEdit, Ui, UiBuilder, WidgetInfo};
use pleach::{ChangeKind, Instance, Listener, Scene};

use super::command::Command;
use super::workspace::Work;
use row::Dragged;
use row_index::Rows;
use scroll::{ROW_HEIGHT, Scroll};
use search::Found;

#[derive(Default)]
pub(crate) struct Outliner {
    rows: Rows,
    scroll: Scroll,
    listener: Listener,
    query: String,
    /// While there is a query, these are the rows.
    found: Option<Found>,
    /// Where the arrow keys go on from.
    cursor: Option<Instance>,
    /// Where a range starts.
    anchor: Option<Instance>,
    /// With whether its field has been given the keys.
    renaming: Option<(Instance, bool)>,
}

impl Outliner {
    pub(crate) fn id() -> Id {
        Id::unique("outliner")
    }

    pub(crate) fn search_id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn begin_renaming(&mut self, work: &Work) {
        self.renaming = work.active().map(|active| (active, false));
        if self
            .found
            .as_ref()
            .is_some_and(|found| !work.active().is_some_and(|active| found.listed.contains(&active)))
        {
            (self.query, self.found) = Default::default();
        }
        self.reveal_active(work.scene());
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, work: &mut Work, commands: &mut Vec<Command>) -> Result<()> {
        ui.add_space(4.0);
        let query = self.query.clone();
        let had_keys = ui.memory(|memory| memory.has_focus(Self::id()));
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
        self.follow(work.scene(), self.query != query)?;
        if enters_list && self.len() > 0 {
            self.choose(work, 0, Modifiers::NONE)?;
            ui.memory_mut(|memory| memory.request_focus(Self::id()));
        }
        if let Some(found) = &self.found {
            ui.weak(found.summary());
        }

        let rect = ui.available_rect_before_wrap();
        let tree = ui.interact(rect, Self::id(), Sense::click());
        tree.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Outliner"));
        let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(Self::id(), filter));
        if had_keys {
            let keys = ui.input(|input| Vec::from_iter(input.events.iter().filter_map(pressed)));
            keys.into_iter().try_for_each(|(key, modifiers)| self.press(work, key, modifiers, commands))?;
        }

        let (room, rows) = self.scroll.show(ui, rect, self.len());
        let mut list = ui.new_child(UiBuilder::new().max_rect(room).accessibility_parent(Self::id()));
        list.shrink_clip_rect(room);
        let instances = Vec::from_iter(rows.clone().map_while(|row| self.instance(work.scene(), row)));
        let revision = work.scene().revision();
        for (index, instance) in instances.iter().enumerate() {
            // An earlier row may have moved it.
            if work.scene().revision() == revision || work.scene().is_alive(instance) {
                let rect = Rect::from_min_size(
                    room.min + [0.0, index as f32 * ROW_HEIGHT].into(),
                    [room.width(), ROW_HEIGHT].into(),
                );
                self.show_row(&mut list, rect, rows.start + index, instance, work, commands)?;
            }
        }
        self.renaming.take_if(|(renamed, _)| !instances.contains(renamed));
        ui.advance_cursor_after_rect(rect);
        if tree.clicked_by(egui::PointerButton::Primary) {
            work.document.selection_mut().clear();
        }
        let root = work.scene().root_instance().clone();
        tree.dnd_release_payload::<Dragged>().map_or(Ok(()), |dragged| work.reparent(&dragged.0, &root))
    }

    fn follow(&mut self, scene: &Scene, has_new_query: bool) -> Result<()> {
        let changes = self.listener.read(scene);
        let is_rearranged = changes.includes(ChangeKind::Structure);
        if is_rearranged {
            self.rows.outdate(scene);
        }
        if changes.needs_resync() && self.rows.len() == 0 {
            // A file is often one group in another, which would show as a single row.
            let only_child = |parent: &Instance| {
                let mut children = scene.child_instances(parent).ok()?;
                children.next().filter(|_| children.next().is_none())
            };
            std::iter::successors(only_child(scene.root_instance()), only_child)
                .for_each(|group| self.rows.set_unfolded(&group, true));
        }
        if has_new_query || is_rearranged {
            self.found =
                (!self.query.trim().is_empty()).then(|| Found::new(scene, &self.query)).transpose()?;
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
        active.ancestors().skip(1).for_each(|group| self.rows.set_unfolded(group, true));
        self.rows.update(scene);
        self.row_of(active).into_iter().for_each(|row| self.scroll.reveal(row));
        self.cursor = Some(active.clone());
        self.anchor = Some(active.clone());
    }

    fn press(
        &mut self,
        work: &mut Work,
        key: Key,
        modifiers: Modifiers,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let here = self.cursor.clone().and_then(|cursor| Some((self.row_of(&cursor)?, cursor)));
        let row = here.as_ref().map(|(row, _)| *row);
        let last = self.len().saturating_sub(1);
        let page = self.scroll.page.max(1);
        let is_group = |cursor: &Instance| {
            self.found.is_none() && work.scene().node(cursor.node()).is_ok_and(|node| node.is_group())
        };
        let target = match (key, &here) {
            (Key::ArrowDown | Key::PageDown, _) => {
                row.map_or(0, |row| row + if key == Key::PageDown { page } else { 1 })
            }
            (Key::ArrowUp | Key::PageUp, _) => {
                row.unwrap_or(0).saturating_sub(if key == Key::PageUp { page } else { 1 })
            }
            (Key::Home, _) => 0,
            (Key::End, _) => last,
            (Key::ArrowLeft | Key::ArrowRight, Some((_, cursor)))
                if is_group(cursor) && self.rows.is_unfolded(cursor) == (key == Key::ArrowLeft) =>
            {
                self.rows.set_unfolded(cursor, key == Key::ArrowRight);
                self.rows.update(work.scene());
                return Ok(());
            }
            (Key::ArrowRight, Some((row, cursor))) if is_group(cursor) => row + 1,
            (Key::ArrowLeft, Some((row, cursor))) => {
                cursor.parent().and_then(|parent| self.row_of(parent)).unwrap_or(*row)
            }
            (Key::Space, Some((row, _))) => return self.choose(work, *row, Modifiers::COMMAND),
            (Key::Enter, _) => {
                commands.push(Command::FitSelection);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.scroll.reveal(target.min(last));
        if modifiers.command {
            self.cursor = self.instance(work.scene(), target.min(last));
            return Ok(());
        }
        self.choose(work, target.min(last), modifiers)
    }

    /// Selects a row, toggles it with Ctrl, or selects the range up to it with Shift.
    fn choose(&mut self, work: &mut Work, row: usize, modifiers: Modifiers) -> Result<()> {
        let Some(instance) = self.instance(work.scene(), row) else { return Ok(()) };
        if let Some(start) =
            self.anchor.as_ref().filter(|_| modifiers.shift).and_then(|anchor| self.row_of(anchor))
        {
            let toward_row =
                (0..=start.abs_diff(row)).map(|step| if row < start { start - step } else { start + step });
            let range = Vec::from_iter(toward_row.filter_map(|row| self.instance(work.scene(), row)));
            work.document.selection_mut().set(range)?;
        } else {
            let mut selection = work.document.selection_mut();
            if modifiers.command { selection.toggle([&instance]) } else { selection.set([&instance]) }?;
            self.anchor = Some(instance.clone());
        }
        self.cursor = Some(instance);
        // A change that came from here must not move the cursor or unfold anything.
        if self.listener.read(work.scene()).includes(ChangeKind::Structure) {
            self.rows.outdate(work.scene());
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.found.as_ref().map_or(self.rows.len(), |found| found.listed.len())
    }

    fn instance(&self, scene: &Scene, row: usize) -> Option<Instance> {
        self.found
            .as_ref()
            .map_or_else(|| self.rows.instance(scene, row), |found| found.listed.get(row).cloned())
    }

    fn row_of(&self, instance: &Instance) -> Option<usize> {
        self.found.as_ref().map_or_else(
            || self.rows.row_of(instance),
            |found| found.listed.iter().position(|other| other == instance),
        )
    }
}

fn pressed(event: &Event) -> Option<(Key, Modifiers)> {
    if let Event::Key { key, modifiers, pressed: true, .. } = *event { Some((key, modifiers)) } else { None }
}
