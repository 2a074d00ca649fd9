use pleach_frame::gpu::{Presenter, start_best};
use pleach_frame::{Backend, DrawStats, Frame, RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;

type Start = Box<dyn FnMut(Backend) -> Result<Box<dyn Presenter>, RenderError>>;

/// The one backend of a window, which is replaced when another is asked for or its device is lost.
pub(crate) struct Output {
    /// `None` after a failure to start it again.
    presenter: Option<Box<dyn Presenter>>,
    pub(crate) backend: Backend,
    start: Start,
}

impl Output {
    pub(crate) fn new(options: &RendererOptions, mut start: Start) -> Result<Self, RenderError> {
        let (backend, presenter) =
            start_best(options, &mut start, |started| started.renderer().info().is_software)?;
        Ok(Self { presenter: Some(presenter), backend, start })
    }

    pub(crate) fn presenter(&mut self) -> Result<&mut dyn Presenter, RenderError> {
        let presenter = self.presenter.take().map_or_else(|| (self.start)(self.backend), Ok)?;
        Ok(&mut **self.presenter.insert(presenter))
    }

    pub(crate) fn set_backend(&mut self, backend: Backend) -> Result<(), RenderError> {
        self.presenter = None;
        self.presenter = Some((self.start)(backend)?);
        self.backend = backend;
        Ok(())
    }

    pub(crate) fn show(&mut self, frame: &Frame, size: UVec2, vsync: bool) -> Result<DrawStats, RenderError> {
        let mut attempt = || {
            let presenter = self.presenter()?;
            let shown = presenter
                .renderer()
                .draw(frame)
                .and_then(|stats| presenter.present(size, vsync).map(|()| stats));
            self.presenter.take_if(|_| shown == Err(RenderError::DeviceLost));
            shown
        };
        match attempt() {
            Err(RenderError::DeviceLost) => attempt(),
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use pleach_frame::{Image, Renderer, RendererInfo};
    use pleach_geometry::Color;

    use super::*;

    #[derive(Default)]
    struct Machine {
        /// How many of the next presentations lose the device.
        losses: u32,
        lacks_opengl: bool,
        alive: u32,
        presented: Vec<String>,
    }

    struct Fake(Rc<RefCell<Machine>>, RendererInfo);

    impl Renderer for Fake {
        fn info(&self) -> &RendererInfo {
            &self.1
        }

        fn draw(&mut self, _: &Frame) -> Result<DrawStats, RenderError> {
            Ok(DrawStats::default())
        }

        fn read_image(&mut self) -> Result<Image, RenderError> {
            Err(RenderError::NothingDrawn)
        }
    }

    impl Presenter for Fake {
        fn renderer(&mut self) -> &mut dyn Renderer {
            self
        }

        fn present(&mut self, _: UVec2, _: bool) -> Result<(), RenderError> {
            let machine = &mut *self.0.borrow_mut();
            if let Some(fewer) = machine.losses.checked_sub(1) {
                machine.losses = fewer;
                return Err(RenderError::DeviceLost);
            }
            machine.presented.push(self.1.to_string());
            Ok(())
        }
    }

    impl Drop for Fake {
        fn drop(&mut self) {
            self.0.borrow_mut().alive -= 1;
        }
    }

    fn output() -> (Rc<RefCell<Machine>>, Output) {
        let machine = Rc::<RefCell<Machine>>::default();
        let mut starts = 0;
        let shared = Rc::clone(&machine);
        let start = move |backend: Backend| {
            if backend == Backend::OpenGl && shared.borrow().lacks_opengl {
                return Err(RenderError::Unavailable("no driver".into()));
            }
            assert_eq!(
                std::mem::replace(&mut shared.borrow_mut().alive, 1),
                0,
                "a window has one backend at a time"
            );
            starts += 1;
            Ok(Box::new(Fake(
                Rc::clone(&shared),
                RendererInfo::new(backend.to_string(), format!("device {starts}")),
            )) as _)
        };
        (machine, Output::new(&RendererOptions::default(), Box::new(start)).unwrap())
    }

    fn show(output: &mut Output) -> Result<(), RenderError> {
        output.show(&Frame::new(UVec2::ONE, Color::BLACK), UVec2::ONE, true).map(drop)
    }

    #[test]
    fn a_lost_device_is_replaced_once_for_each_frame() {
        let (machine, mut output) = output();
        for (losses, expected) in [(0, Ok(())), (1, Ok(())), (2, Err(RenderError::DeviceLost)), (0, Ok(()))] {
            machine.borrow_mut().losses = losses;
            assert_eq!(show(&mut output), expected);
        }
        assert_eq!(machine.borrow().presented, [1, 2, 4].map(|number| format!("Vulkan on device {number}")));
    }

    #[test]
    fn a_swap_that_fails_leaves_the_old_backend() {
        let (machine, mut output) = output();
        for lacks_opengl in [true, false] {
            machine.borrow_mut().lacks_opengl = lacks_opengl;
            assert_eq!(output.set_backend(Backend::OpenGl).is_err(), lacks_opengl);
            show(&mut output).unwrap();
        }
        assert_eq!(machine.borrow().presented, ["Vulkan on device 2", "OpenGL on device 3"]);
    }
}
