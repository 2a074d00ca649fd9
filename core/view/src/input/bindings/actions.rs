//! The names of the actions that views act on, for [`Bindings`](crate::Bindings).
//!
//! An action that is named for a direction goes the opposite way for a negative value.

macro_rules! actions {
    ($($(#[$doc:meta])* $constant:ident = $name:literal;)*) => {
        $($(#[$doc])* pub const $constant: &str = concat!("pleach:", $name);)*
    };
}

actions! {
    /// Drag to orbit.
    ORBIT = "orbit";
    /// Drag to pan.
    PAN = "pan";
    /// Drag upward to zoom in.
    ZOOM = "zoom";
    /// Drag to turn the camera about the eye.
    LOOK = "look";
    /// Zooms to the pointer by one step for each unit of value.
    ZOOM_STEP = "zoom-step";
    /// Hold to orbit the camera to the right around the target.
    ORBIT_RIGHT = "orbit-right";
    /// Hold to orbit the camera up over the target.
    ORBIT_UP = "orbit-up";
    /// Hold to roll the picture clockwise. This has no effect with [`Orbit::Turntable`](crate::Orbit::Turntable).
    ROLL_RIGHT = "roll-right";
    /// Hold to move the camera to the right. Bound to the wheel, it moves 40 pixels a line.
    PAN_RIGHT = "pan-right";
    /// Hold to move the camera up. Bound to the wheel, it moves 40 pixels a line.
    PAN_UP = "pan-up";
    /// Hold to zoom in on the target.
    ZOOM_IN = "zoom-in";
    /// Hold to look to the right.
    LOOK_RIGHT = "look-right";
    /// Hold to look up.
    LOOK_UP = "look-up";
    /// Hold to fly along the line of sight. An orthographic view zooms instead.
    FLY_FORWARD = "fly-forward";
    /// Hold to fly to the right.
    FLY_RIGHT = "fly-right";
    /// Hold to fly along the scene's up axis.
    FLY_UP = "fly-up";
    /// Looks from the front.
    VIEW_FRONT = "view-front";
    /// Looks from the back.
    VIEW_BACK = "view-back";
    /// Looks from the left.
    VIEW_LEFT = "view-left";
    /// Looks from the right.
    VIEW_RIGHT = "view-right";
    /// Looks from above.
    VIEW_TOP = "view-top";
    /// Looks from below.
    VIEW_BOTTOM = "view-bottom";
    /// Looks from the front, the right and above in equal measure.
    VIEW_ISOMETRIC = "view-isometric";
    /// Switches between perspective and orthographic.
    SWITCH_PROJECTION = "switch-projection";
    /// Flies to where everything fills the picture.
    FIT_ALL = "fit-all";
    /// Flies to where the selection fills the picture.
    FIT_SELECTION = "fit-selection";
    /// Click or drag to select.
    SELECT = "select";
    /// Click or drag to add to the selection.
    SELECT_ADD = "select-add";
    /// Click or drag to deselect what is selected, and select what is not.
    SELECT_TOGGLE = "select-toggle";
    /// Hold while starting a drag, for a lasso in place of a box, or the other way round.
    SWITCH_BAND = "switch-band";
    /// Selects the parents of the selected items.
    SELECT_PARENT = "select-parent";
    /// Undoes one step of [`SELECT_PARENT`], or else selects the children.
    SELECT_CHILD = "select-child";
    /// Selects the next sibling of the active item.
    SELECT_NEXT = "select-next";
    /// Selects the previous sibling of the active item.
    SELECT_PREVIOUS = "select-previous";
    /// Selects every visible child of the root.
    SELECT_ALL = "select-all";
    /// Drag a selected part to move the selection, in a view that has a [`Mover`](crate::Mover), or drag a handle.
    MOVE = "move";
    /// Hold during the drag of a gizmo, to switch snapping on if it is off, and off if it is on.
    SWITCH_SNAPPING = "switch-snapping";
    /// Cancels a drag, or if there is none, deselects everything.
    CANCEL = "cancel";
}
