//! A window as Vulkan is given it. On X11 that is through XCB, which every driver takes, and not Xlib, which SwiftShader does not.

use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use winit::window::Window;

pub struct Surface(pub Window);

impl std::ops::Deref for Surface {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.0
    }
}

impl HasDisplayHandle for Surface {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let handle = self.0.display_handle()?;
        #[cfg(target_os = "linux")]
        if let raw_window_handle::RawDisplayHandle::Xlib(xlib) = handle.as_raw() {
            let library = x11_dl::xlib_xcb::Xlib_xcb::open().map_err(|_| HandleError::Unavailable)?;
            let display = xlib.display.ok_or(HandleError::Unavailable)?;
            // SAFETY: the window keeps the display open, and with it the connection that it is built on.
            return Ok(unsafe {
                let connection = std::ptr::NonNull::new((library.XGetXCBConnection)(display.as_ptr().cast()));
                DisplayHandle::borrow_raw(raw_window_handle::XcbDisplayHandle::new(connection, xlib.screen).into())
            });
        }
        Ok(handle)
    }
}

impl HasWindowHandle for Surface {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let handle = self.0.window_handle()?;
        #[cfg(target_os = "linux")]
        if let raw_window_handle::RawWindowHandle::Xlib(xlib) = handle.as_raw() {
            let id = std::num::NonZero::new(xlib.window as u32).ok_or(HandleError::Unavailable)?;
            // SAFETY: it is the same window, which has one number in both libraries.
            return Ok(unsafe { WindowHandle::borrow_raw(raw_window_handle::XcbWindowHandle::new(id).into()) });
        }
        Ok(handle)
    }
}
