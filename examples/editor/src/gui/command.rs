//! The commands that menus and shortcuts run.

use egui::{Event, InputState, Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($command:ident $label:literal $(, $modifiers:ident + $key:ident)*;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Command { $($command),* }

        impl Command {
            pub(crate) const ALL: &[Self] = &[$(Self::$command),*];

            pub(crate) fn label(self) -> &'static str {
                match self { $(Self::$command => $label),* }
            }

            fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$command => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),* }
            }
        }
    };
}

commands! {
    New "New", CTRL + N;
    Open "Open…", CTRL + O;
    Insert "Insert…", CTRL + I;
    Save "Save", CTRL + S;
    SaveAs "Save as…", CTRL_SHIFT + S;
    ShareCopy "Share a copy…";
    ClearDeleted "Clear deleted parts and the history…";
    Export "Export…", CTRL + E;
    ExportSelection "Export the selection…", CTRL_SHIFT + E;
    ExportPartsList "Export the parts list…";
    ExportPicture "Export a picture…";
    ExportDrawing "Export a drawing…";
    Screenshot "Screenshot…", NONE + F12;
    Quit "Quit", CTRL + Q;

    Undo "Undo", CTRL + Z;
    Redo "Redo", CTRL_SHIFT + Z, CTRL + Y;
    Cut "Cut, to reparent", CTRL + X;
    Copy "Copy", CTRL + C;
    Paste "Paste", CTRL + V;
    AddUse "Add another use", CTRL + D;
    MakeUnique "Make unique";
    Delete "Delete", NONE + Delete, CTRL + Backspace;
    Rename "Rename", NONE + F2;
    Group "Group", CTRL + G;
    Ungroup "Ungroup", CTRL_SHIFT + G;
    Hide "Hide or show", NONE + H;
    ShowAll "Show all", SHIFT + H;
    SwitchScope "Switch the edit scope", NONE + U;

    SelectAll "All", CTRL + A;
    SelectNone "None", CTRL_SHIFT + A;
    SelectInverse "Inverse";
    SelectUses "All uses", SHIFT + U;
    Find "Find…", CTRL + F;
    NextPicking "Parts, faces, edges or vertices", NONE + P;
    NextSubshape "Next face, edge or vertex", NONE + N;
    AddSubshape "Add the next one", SHIFT + N;

    SelectTool "Select", NONE + V;
    MoveTool "Move", NONE + G;
    RotateTool "Rotate", NONE + R;
    ScaleTool "Scale", NONE + T;
    DistanceTool "Distance", NONE + M;
    AngleTool "Angle";
    ThicknessTool "Wall thickness", NONE + K;
    MateTool "Mate by clicking", CTRL_SHIFT + M;
    ExplodeTool "Edit the exploded view", SHIFT + O;
    MoveBy "Move by a number…", SHIFT + G;
    TurnBy "Rotate by a number…", SHIFT + R;
    ScaleBy "Scale by a number…", SHIFT + T;
    Mate "Mate what is selected", CTRL + M;
    Deform "Deform meshes by their faces, edges and vertices";
    MeasureSelection "Measure what is selected", SHIFT + M;
    ClearMeasurements "Clear the measurements";
    AddDimension "Dimension what is selected", CTRL + K;
    AddNote "Add a note", CTRL_SHIFT + K;
    Section "Section", NONE + X;
    AddSection "Add a section plane";
    SectionAtSelection "Section on the selected face or hole", SHIFT + X;
    SectionBox "Section box";

    FitAll "Fly to everything", SHIFT + F;
    FitSelection "Fly to the selection", NONE + F;
    NextMode "Next display mode", NONE + Z;
    Isolate "Isolate the selection", NONE + I;
    Ghost "Ghost the rest", SHIFT + I;
    HideInView "Hide in the view only";
    Explode "Explode", NONE + O;
    Balloons "Balloons", NONE + B;
    KeepView "Keep this view";
    LabelSelection "Label the selection";
    ShowAnnotations "Annotations", SHIFT + K;
    FourViews "Four views", NONE + Num4;
    NextView "Next of the four", NONE + F7;
    Statistics "Statistics", NONE + F3;
    Vsync "Wait for the display's refresh";
    SwapBackend "Draw with the next backend", CTRL + B;

    Help "Keys", NONE + F1;
    NextPanel "Go to the next panel", NONE + F6;
    Menu "Go to the menu", NONE + F10;
    Dismiss "Dismiss messages", NONE + F8;
    Cancel "Cancel reading or exporting", SHIFT + Escape;
}

impl Command {
    pub(crate) fn shortcut(self) -> Option<&'static KeyboardShortcut> {
        self.shortcuts().first()
    }

    /// Removes the shortcuts from the input, and returns their commands. Most shortcuts are off while text is being
    /// typed.
    pub(crate) fn take_pressed(input: &mut InputState, is_typing: bool) -> Vec<Self> {
        let mut pressed = Vec::new();
        input.events.retain(|event| {
            let Event::Key { key, modifiers, pressed: true, repeat, .. } = *event else { return true };
            let is_pressed = |shortcut: &KeyboardShortcut| {
                shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
            };
            let found = Self::ALL.iter().find(|command| command.shortcuts().iter().any(is_pressed));
            let found = found.filter(|command| !is_typing || command.interrupts_typing());
            if let Some(&command) = found
                && (!repeat || matches!(command, Self::Undo | Self::Redo | Self::NextSubshape))
            {
                pressed.push(command);
            }
            found.is_none()
        });
        pressed
    }

    fn interrupts_typing(self) -> bool {
        use Command::*;
        [
            New,
            Open,
            Insert,
            Save,
            SaveAs,
            Export,
            ExportSelection,
            Screenshot,
            Quit,
            Find,
            SwapBackend,
            Help,
            NextPanel,
            Menu,
            Dismiss,
        ]
        .contains(&self)
    }
}
