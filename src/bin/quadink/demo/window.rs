//! The demo's window: events in, frames out. It draws only when something has changed.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;
use quadink::standalone::Presenter;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::{Window, WindowId};

use super::panel::Control;
use super::state::Demo;
use super::typing::Step;
use crate::session::{Session, note_if_software};

const ZOOM_PER_NOTCH: f64 = 1.25;
/// What an arrow key drags by, and what a touchpad scrolls for one notch, in pixels.
const STEP: f64 = 40.0;
/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
/// A frame's GPU time is shown three frames later, so this many follow a change before the window idles.
const SETTLING_FRAMES: u32 = 4;

struct App<'a> {
    demo: Demo,
    session: &'a Session,
    presenter: Option<Presenter<Window>>,
    frames_left: Option<u32>,
    settling: u32,
    cursor: DVec2,
    /// The button that is down, and where it was pressed.
    held: Option<(MouseButton, DVec2)>,
    fingers: HashMap<u64, DVec2>,
    modifiers: ModifiersState,
    outcome: Result<()>,
}

pub fn run(events: EventLoop<()>, demo: Demo, frames: Option<u32>, session: &Session) -> Result<()> {
    let mut app = App {
        demo,
        session,
        presenter: None,
        frames_left: frames,
        settling: SETTLING_FRAMES,
        cursor: DVec2::ZERO,
        held: None,
        fingers: HashMap::new(),
        modifiers: ModifiersState::empty(),
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.outcome.and_then(|()| session.check_validation())
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes =
            Window::default_attributes().with_title("quadink").with_inner_size(LogicalSize::<u32>::from(super::WINDOW));
        let window = events.create_window(attributes)?;
        window.set_ime_allowed(true);
        let presenter = self.presenter.insert(Presenter::new(Arc::new(window), &self.session.options)?);
        note_if_software(presenter.gpu().info());
        presenter.window().request_redraw();
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(presenter) = self.presenter.as_mut().filter(|_| !events.exiting()) else { return Ok(()) };
        let Some(size) = presenter.fit(presenter.window().inner_size().into())? else { return Ok(()) };
        self.demo.update(size, presenter.window().scale_factor())?;
        presenter.window().pre_present_notify();
        if let Some(report) = presenter.draw(self.demo.backdrop(), &self.demo.layers())? {
            self.demo.last_frame = Some(report);
            self.settling = self.settling.saturating_sub(1);
            self.frames_left = self.frames_left.map(|left| left - 1);
        }
        match self.frames_left {
            Some(0) => events.exit(),
            None if self.settling == 0 && !self.demo.is_moving() => {}
            _ => presenter.window().request_redraw(),
        }
        Ok(())
    }

    /// Returns whether the picture has changed.
    fn handle(&mut self, event: WindowEvent, events: &ActiveEventLoop) -> Result<bool> {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {}
            WindowEvent::Touch(touch) => self.touch(touch)?,
            WindowEvent::DroppedFile(path) => self.demo.load_font(&path)?,
            WindowEvent::Ime(Ime::Commit(text)) => self.demo.type_text(&text),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                self.press(&event, events)?
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                self.demo.orbit.zoom_about(self.cursor, delta.exp())
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / STEP,
                };
                self.demo.orbit.zoom_about(self.cursor, ZOOM_PER_NOTCH.powf(notches));
            }
            WindowEvent::CursorMoved { position, .. } => {
                let from = std::mem::replace(&mut self.cursor, DVec2::new(position.x, position.y));
                let Some((button, _)) = self.held else { return Ok(self.demo.hover(self.cursor)?) };
                self.demo.drag(from, self.cursor, button == MouseButton::Right || self.modifiers.shift_key());
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.demo.press((state.is_pressed() && button == MouseButton::Left).then_some(self.cursor))?;
                match std::mem::replace(&mut self.held, state.is_pressed().then_some((button, self.cursor))) {
                    Some((MouseButton::Left, pressed)) if pressed.distance(self.cursor) < CLICK_SLOP => {
                        self.demo.click(self.cursor, self.modifiers.shift_key())?
                    }
                    _ => {}
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                return Ok(false);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// One finger drags, and two pinch.
    fn touch(&mut self, touch: Touch) -> Result<()> {
        let to = DVec2::new(touch.location.x, touch.location.y);
        let from = self.fingers.insert(touch.id, to).unwrap_or(to);
        let other = self.fingers.iter().find(|&(&id, _)| id != touch.id).map(|(_, &at)| at);
        match (touch.phase, other) {
            (TouchPhase::Started, _) => self.demo.press(other.is_none().then_some(to))?,
            (TouchPhase::Moved, None) => self.demo.drag(from, to, false),
            (TouchPhase::Moved, Some(other)) => {
                self.demo
                    .orbit
                    .zoom_about(to.midpoint(other), to.distance(other).max(1.0) / from.distance(other).max(1.0));
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, _) => {
                self.fingers.remove(&touch.id);
                self.demo.press(None)?;
            }
        }
        Ok(())
    }

    fn press(&mut self, key: &KeyEvent, events: &ActiveEventLoop) -> Result<()> {
        let middle = self.demo.orbit.extent() / 2.0;
        match key.logical_key {
            Key::Named(NamedKey::Escape) => events.exit(),
            Key::Named(NamedKey::Tab) => self.demo.next_scene()?,
            Key::Named(NamedKey::Enter) => self.demo.work(Control::Play)?,
            Key::Named(NamedKey::Home) => self.demo.reset_view(),
            Key::Named(NamedKey::F1) => self.demo.shows_help ^= true,
            Key::Named(NamedKey::F2) => self.demo.next_technique(),
            Key::Named(NamedKey::F3) => self.demo.toggle_highlight(),
            Key::Named(NamedKey::Backspace) => self.demo.delete(Step::Back)?,
            Key::Named(NamedKey::Delete) => self.demo.delete(Step::On)?,
            Key::Named(NamedKey::PageUp) => self.demo.orbit.zoom_about(middle, ZOOM_PER_NOTCH),
            Key::Named(NamedKey::PageDown) => self.demo.orbit.zoom_about(middle, 1.0 / ZOOM_PER_NOTCH),
            Key::Named(NamedKey::ArrowLeft) => self.demo.arrow(DVec2::X * STEP, self.modifiers.shift_key())?,
            Key::Named(NamedKey::ArrowRight) => self.demo.arrow(DVec2::X * -STEP, self.modifiers.shift_key())?,
            Key::Named(NamedKey::ArrowUp) => self.demo.arrow(DVec2::Y * STEP, self.modifiers.shift_key())?,
            Key::Named(NamedKey::ArrowDown) => self.demo.arrow(DVec2::Y * -STEP, self.modifiers.shift_key())?,
            Key::Character(ref letter) if letter == "a" && self.modifiers.control_key() => self.demo.select_all(),
            _ => self.demo.type_text(key.text.as_deref().unwrap_or_default()),
        }
        Ok(())
    }

    fn exit_on_error(&mut self, result: Result<()>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.presenter.is_none() {
            let opened = self.open(events);
            self.exit_on_error(opened, events);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = match event {
            WindowEvent::RedrawRequested => self.redraw(events),
            event => self.handle(event, events).map(|has_changed| {
                if let Some(presenter) = self.presenter.as_ref().filter(|_| has_changed) {
                    self.settling = SETTLING_FRAMES;
                    presenter.window().request_redraw();
                }
            }),
        };
        self.exit_on_error(outcome, events);
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.presenter = None;
    }
}
