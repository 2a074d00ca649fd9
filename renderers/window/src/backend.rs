use pleach_frame::gpu::{Presenter, start_best};
use pleach_frame::{Backend, DrawStats, Frame, RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;

type PresenterFactory = Box<dyn FnMut(Backend) -> Result<Box<dyn Presenter>, RenderError>>;

/// The running backend of a window. It is replaced when another backend is asked for, or its device is lost.
pub(crate) struct ActiveBackend {
    /// `None` after a lost device or a failed start, until the next use starts the backend again.
    presenter: Option<Box<dyn Presenter>>,
    pub(crate) backend: Backend,
    create_presenter: PresenterFactory,
}

impl ActiveBackend {
    pub(crate) fn new(
        options: &RendererOptions,
        mut create_presenter: PresenterFactory,
    ) -> Result<Self, RenderError> {
        let (backend, presenter) =
            start_best(options, &mut create_presenter, |started| started.renderer().info().is_software)?;
        Ok(Self { presenter: Some(presenter), backend, create_presenter })
    }

    pub(crate) fn presenter(&mut self) -> Result<&mut dyn Presenter, RenderError> {
        let presenter = match self.presenter.take() {
            Some(presenter) => presenter,
            None => (self.create_presenter)(self.backend)?,
        };
        Ok(&mut **self.presenter.insert(presenter))
    }

    pub(crate) fn set_backend(&mut self, backend: Backend) -> Result<(), RenderError> {
        self.presenter = None;
        self.presenter = Some((self.create_presenter)(backend)?);
        self.backend = backend;
        Ok(())
    }

    /// Also returns whether the window system has taken the picture.
    pub(crate) fn present(
        &mut self,
        frame: &Frame,
        size: UVec2,
        vsync: bool,
    ) -> Result<(DrawStats, bool), RenderError> {
        let mut attempt = || {
            let presenter = self.presenter()?;
            let presented = presenter
                .renderer()
                .draw(frame)
                .and_then(|stats| Ok((stats, presenter.present(size, vsync)?)));
            if presented == Err(RenderError::DeviceLost) {
                self.presenter = None;
            }
            presented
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
    struct FakeDriver {
        /// How many of the next presentations lose the device.
        device_losses: u32,
        lacks_opengl: bool,
        alive: u32,
        presented: Vec<String>,
    }

    struct FakePresenter(Rc<RefCell<FakeDriver>>, RendererInfo);

    impl Renderer for FakePresenter {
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

    impl Presenter for FakePresenter {
        fn renderer(&mut self) -> &mut dyn Renderer {
            self
        }

        fn present(&mut self, _: UVec2, _: bool) -> Result<bool, RenderError> {
            let driver = &mut *self.0.borrow_mut();
            if let Some(remaining) = driver.device_losses.checked_sub(1) {
                driver.device_losses = remaining;
                return Err(RenderError::DeviceLost);
            }
            driver.presented.push(self.1.to_string());
            Ok(true)
        }
    }

    impl Drop for FakePresenter {
        fn drop(&mut self) {
            self.0.borrow_mut().alive -= 1;
        }
    }

    fn active_backend() -> (Rc<RefCell<FakeDriver>>, ActiveBackend) {
        let driver = Rc::<RefCell<FakeDriver>>::default();
        let mut starts = 0;
        let shared = Rc::clone(&driver);
        let create_presenter = move |backend: Backend| {
            if backend == Backend::OpenGl && shared.borrow().lacks_opengl {
                return Err(RenderError::Unavailable("no driver".into()));
            }
            assert_eq!(
                std::mem::replace(&mut shared.borrow_mut().alive, 1),
                0,
                "a window has one backend at a time"
            );
            starts += 1;
            Ok(Box::new(FakePresenter(
                Rc::clone(&shared),
                RendererInfo::new(backend.to_string(), format!("device {starts}")),
            )) as _)
        };
        (
            driver,
            ActiveBackend::new(
                &RendererOptions::default().with_backend(Backend::Vulkan),
                Box::new(create_presenter),
            )
            .unwrap(),
        )
    }

    fn present(active_backend: &mut ActiveBackend) -> Result<(), RenderError> {
        active_backend.present(&Frame::new(UVec2::ONE, Color::BLACK), UVec2::ONE, true).map(drop)
    }

    #[test]
    fn a_lost_device_is_replaced_once_for_each_frame() {
        let (driver, mut active_backend) = active_backend();
        for (device_losses, expected) in
            [(0, Ok(())), (1, Ok(())), (2, Err(RenderError::DeviceLost)), (0, Ok(()))]
        {
            driver.borrow_mut().device_losses = device_losses;
            assert_eq!(present(&mut active_backend), expected);
        }
        assert_eq!(driver.borrow().presented, [1, 2, 4].map(|number| format!("Vulkan on device {number}")));
    }

    #[test]
    fn a_swap_that_fails_leaves_the_old_backend() {
        let (driver, mut active_backend) = active_backend();
        for lacks_opengl in [true, false] {
            driver.borrow_mut().lacks_opengl = lacks_opengl;
            assert_eq!(active_backend.set_backend(Backend::OpenGl).is_err(), lacks_opengl);
            present(&mut active_backend).unwrap();
        }
        assert_eq!(driver.borrow().presented, ["Vulkan on device 2", "OpenGL on device 3"]);
    }
}
