//! The commands that menus and shortcuts run.

use egui::{Event, InputState, Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// Each command has a label, perhaps an icon and a sentence on what it does, and its shortcuts.
macro_rules! commands {
    ($($command:ident $label:literal $([$icon:ident $help:literal])? $(, $modifiers:ident + $key:ident)*;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Command { $($command),* }

        impl Command {
            pub(crate) const ALL: &[Self] = &[$(Self::$command),*];

            pub(crate) fn label(self) -> &'static str {
                match self { $(Self::$command => $label),* }
            }

            pub(crate) fn icon(self) -> Option<Icon> {
                match self { $(Self::$command => None$(.or(Some(Icon::$icon)))?),* }
            }

            pub(crate) fn help(self) -> &'static str {
                match self { $(Self::$command => concat!($($help)?)),* }
            }

            fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self { $(Self::$command => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),* }
            }
        }
    };
}

commands! {
    New "New" [FilePlus "Start an empty document."], CTRL + N;
    Open "Open…" [FolderOpen "Open a document, or a STEP, glTF, 3MF, STL, OBJ or PLY file."], CTRL + O;
    Insert "Insert…" [Import "Import a STEP, STL or other file into this model."], CTRL + I;
    Save "Save" [Save "Save the document with its history."], CTRL + S;
    SaveAs "Save as…", CTRL_SHIFT + S;
    ShareCopy "Share a copy…" [Share2 "Write a copy without the history and the deleted parts."];
    ClearDeleted "Clear deleted parts and the history…";
    Export "Export…" [FileOutput "Write the model as STEP, glTF, 3MF, STL, OBJ or PLY."], CTRL + E;
    ExportSelection "Export the selection…" [FileOutput "Write a part as STEP, STL or another format."], CTRL_SHIFT + E;
    ExportPartsList "Export the parts list…" [Table "Write the bill of materials as CSV."];
    ExportPicture "Export a picture…" [Image "Write a PNG image of the view, on white."];
    ExportDrawing "Export a drawing…" [FileText "Write a line drawing of the view as PDF or SVG."];
    Screenshot "Screenshot…", NONE + F12;
    Quit "Quit", CTRL + Q;

    Undo "Undo" [Undo2 "Take back the last edit."], CTRL + Z;
    Redo "Redo" [Redo2 "Make the undone edit again."], CTRL_SHIFT + Z, CTRL + Y;
    Cut "Cut, to reparent" [Scissors "Then select a group, and paste."], CTRL + X;
    Copy "Copy" [Copy "Copy the selection, also for another document."], CTRL + C;
    Paste "Paste" [ClipboardPaste "Add what was copied or cut."], CTRL + V;
    AddUse "Add another use" [CopyPlus "Duplicate the selection, which stays shared."], CTRL + D;
    MakeUnique "Make unique" [Unlink "Unshare the selection, so that edits leave its other uses alone."];
    Delete "Delete" [Trash2 "Remove the selection from the model."], NONE + Delete, CTRL + Backspace;
    Rename "Rename" [Pencil "Give the item another name."], NONE + F2;
    Group "Group" [Group "Put the selection into a new subassembly."], CTRL + G;
    Ungroup "Ungroup" [Ungroup "Dissolve the selected subassembly."], CTRL_SHIFT + G;
    Hide "Hide or show" [EyeOff "Hide the selection, or show it again."], NONE + H;
    ShowAll "Show all" [Eye "Show all that is hidden, and end an isolation."], SHIFT + H;
    SwitchScope "Switch the edit scope", NONE + U;
    Conventions "Unit and up axis" [Axis3d "Correct how the numbers of an imported file are read."];
    AddLight "Add a light" [Lightbulb "Add a lamp that shines from where you look."];
    AddCamera "Add a camera" [Video "Add a camera that sees what you see."];

    SelectAll "Select all", CTRL + A;
    SelectNone "Select none", CTRL_SHIFT + A;
    SelectInverse "Select the inverse";
    SelectUses "Select all uses" [Component "Select every instance of the selected parts."], SHIFT + U;
    Find "Find…" [Search "Search the model for a name."], CTRL + F;
    NextPicking "Parts, faces, edges or vertices", NONE + P;
    NextSubshape "Next face, edge or vertex", NONE + N;
    AddSubshape "Add the next one", SHIFT + N;

    SelectTool "Select" [MousePointer2 "Click a part, or drag a box."], NONE + V;
    MoveTool "Move" [Move3d "Drag the selection by an arrow, or click one and type a distance."], NONE + G;
    RotateTool "Rotate" [Rotate3d "Drag the selection by a ring, or click one and type an angle."], NONE + R;
    ScaleTool "Scale" [Scaling "Drag the selection larger or smaller."], NONE + T;
    MateTool "Mate by clicking" [Magnet "Put a face of one part onto a face of another."], CTRL_SHIFT + M;
    MoveBy "Move by a number…", SHIFT + G;
    TurnBy "Rotate by a number…", SHIFT + R;
    ScaleBy "Scale by a number…", SHIFT + T;
    Mate "Mate what is selected", CTRL + M;
    Deform "Deform meshes" [Spline "Make the gizmo move the selected faces, edges and vertices, and not their parts."];

    DistanceTool "Distance" [Ruler "Measure between two points, such as the pitch of two holes."], NONE + M;
    DiameterTool "Diameter" [Diameter "Measure a hole, a shaft or a round edge."], NONE + C;
    AngleTool "Angle" [TriangleRight "Measure the angle of three points."];
    ThicknessTool "Wall thickness" [FoldHorizontal "Measure through a wall, from the point that you click."], NONE + K;
    MeasureSelection "Measure what is selected", SHIFT + M;
    ClearMeasurements "Clear the measurements" [Eraser "Remove all measurements that were not kept."];
    AddDimension "Dimension what is selected" [RulerDimensionLine "Add a dimension that is saved."], CTRL + K;
    AddNote "Add a note" [StickyNote "Attach a text to the selection."], CTRL_SHIFT + K;
    Section "Section" [SquareSplitHorizontal "Cut through the selection, or through the whole model."], NONE + X;
    AddSection "Add a section plane";
    SectionAtSelection "Section on the selected face or hole", SHIFT + X;
    SectionBox "Section box";
    ItemTab "Size, material and mass" [Info "Show the properties and the weight of the selection."];
    PartsTab "Parts list" [List "Show the bill of materials (BOM), with quantities."];
    PmiTab "Tolerances and notes" [MapPin "List the PMI: dimensions, tolerances and datums."];
    ClashesTab "Find clashes" [Combine "Check for parts that interfere, touch or come too close."];

    FitAll "Fly to everything" [Maximize "Zoom to fit the whole model."], SHIFT + F;
    FitSelection "Fly to the selection" [Crosshair "Zoom to fit the selection."], NONE + F;
    Front "Front view", NONE + Num1;
    Back "Back view", CTRL + Num1;
    Right "Right view", NONE + Num3;
    Left "Left view", CTRL + Num3;
    Top "Top view", NONE + Num7;
    Bottom "Bottom view", CTRL + Num7;
    Isometric "Isometric view", NONE + Num0;
    Orthographic "Orthographic projection", NONE + Num5;
    NextMode "Next display mode", NONE + Z;
    Isolate "Isolate the selection" [Focus "Show only the selection, or everything again."], NONE + I;
    Ghost "Ghost the rest" [Ghost "Make all but the selection transparent."], SHIFT + I;
    EndIsolation "End the isolation";
    HideInView "Hide in the view only";
    Explode "Explode" [Expand "Take the assembly apart in the view, or put it together."], NONE + O;
    ExplodeTool "Edit the exploded view", SHIFT + O;
    Balloons "Balloons" [CircleDot "Number the parts as the parts list does."], NONE + B;
    KeepView "Keep this view" [Bookmark "Save the camera, the sections and all that shows."];
    LabelSelection "Label the selection";
    ShowAnnotations "Annotations", SHIFT + K;
    FourViews "Four views" [Grid2x2 "Add views from the top, the front and the right."], NONE + Num4;
    NextView "Next of the four", NONE + F7;
    SwitchTheme "Light or dark theme" [Contrast "Switch the colours of the whole window."];
    SettingsTab "Settings" [Settings "Choose the theme, the mouse's buttons, the grid and the shadows."];
    Statistics "Statistics", NONE + F3;
    Vsync "Wait for the display's refresh";
    SwapBackend "Draw with the next backend", CTRL + B;

    SearchCommands "Search the commands…" [Search "Find any command by what it does."], CTRL + P, NONE + Slash;
    Help "Keys" [Keyboard "List the shortcuts."], NONE + F1;
    StartScreen "Start screen" [House "Show the recent files, and how to orbit."];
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
            // A character is always text.
            let is_character = key == Key::Slash && modifiers.is_none();
            let found = found.filter(|command| !is_typing || (command.interrupts_typing() && !is_character));
            if let Some(&command) = found
                && (!repeat || matches!(command, Self::Undo | Self::Redo | Self::NextSubshape))
            {
                pressed.push(command);
            }
            found.is_none()
        });
        pressed
    }

    /// Whether the start screen stays when the command runs.
    pub(crate) fn suits_start_screen(self) -> bool {
        use Command::*;
        [New, Open, Quit, SwitchTheme, SearchCommands, Help, Menu, Dismiss, Cancel, SwapBackend]
            .contains(&self)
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
            SearchCommands,
            SwapBackend,
            Help,
            NextPanel,
            Menu,
            Dismiss,
        ]
        .contains(&self)
    }
}
