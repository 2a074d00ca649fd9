use pleach::Bindings;

/// The program whose mouse buttons the views imitate.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mouse {
    Pleach,
    SolidWorks,
    Fusion,
    Onshape,
    Blender,
}

impl Mouse {
    pub(crate) const ALL: [(Self, &str); 5] = [
        (Self::Pleach, "Pleach"),
        (Self::SolidWorks, "SolidWorks"),
        (Self::Fusion, "Fusion"),
        (Self::Onshape, "Onshape"),
        (Self::Blender, "Blender"),
    ];

    pub(super) fn bindings(self) -> Bindings {
        match self {
            Self::Pleach => Bindings::two_buttons(),
            Self::SolidWorks => Bindings::solidworks(),
            Self::Fusion => Bindings::fusion(),
            Self::Onshape => Bindings::onshape(),
            Self::Blender => Bindings::blender(),
        }
    }

    /// How to orbit, pan and zoom.
    pub(crate) fn help(self) -> [(&'static str, &'static str); 3] {
        let (orbit, pan) = match self {
            Self::Pleach => ("Right drag, or Alt+drag", "Middle drag, or Shift+right"),
            Self::SolidWorks => ("Middle drag", "Ctrl+middle drag"),
            Self::Fusion => ("Shift+middle drag", "Middle drag"),
            Self::Onshape => ("Right drag", "Middle drag, or Ctrl+right"),
            Self::Blender => ("Middle drag", "Shift+middle drag"),
        };
        [("Orbit", orbit), ("Pan", pan), ("Zoom", "Wheel")]
    }
}
