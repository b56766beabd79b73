//! A window: events in, frames out. It draws only when something has changed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use glam::DVec2;
use quadink::standalone::{Backdrop, Gpu, Layer, Presenter, Report};
use quadink::{DebugView, LabelId, Scene};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::{Window, WindowId};

use crate::orbit::Orbit;
use crate::profiler::{self, ProfileArgs, ReadOut};
use crate::session::{Session, note_if_software};
use crate::surface::Surface;
use crate::{capture, hud, say};

/// A window's first size, in logical pixels.
pub const WINDOW: [u32; 2] = [1280, 800];
const ZOOM_PER_NOTCH: f64 = 1.25;
/// What an arrow key drags by, and what a touchpad scrolls for one notch, in pixels.
const STEP: f64 = 40.0;
/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 4.0;
/// A frame's GPU time is shown three frames later, so this many follow a change before the window idles.
const SETTLING_FRAMES: u32 = 4;

#[derive(Args, PartialEq)]
pub struct WindowArgs {
    /// Redraw continuously, and exit after this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Redraw continuously, and not just when something changes. F6 turns this on and off
    #[arg(long)]
    continuous: bool,
    /// Do not wait for the display. F7 turns this on and off
    #[arg(long)]
    no_vsync: bool,
    #[command(flatten)]
    pub profile: ProfileArgs,
}

/// What the user did, other than zoom. Points are in the window's pixels. `is_other` is for the right button, or Shift.
pub enum Input {
    Hover(DVec2),
    /// The main button goes down there, or with `None` comes up.
    Press(Option<DVec2>),
    Click {
        at: DVec2,
        is_other: bool,
    },
    Drag {
        from: DVec2,
        to: DVec2,
        is_other: bool,
    },
    /// An arrow key, as the drag that it stands for.
    Arrow {
        drag: DVec2,
        is_other: bool,
    },
    Key(NamedKey),
    Text(String),
    SelectAll,
    Drop(PathBuf),
}

#[derive(PartialEq)]
pub enum Outcome {
    Unchanged,
    Changed,
    Quit,
}

impl From<bool> for Outcome {
    fn from(has_changed: bool) -> Self {
        if has_changed { Self::Changed } else { Self::Unchanged }
    }
}

/// What a window shows.
pub trait Shown {
    fn orbit(&mut self) -> &mut Orbit;
    fn handle(&mut self, input: Input) -> Result<Outcome>;
    /// Readies the frame for a window of `size`, with `density` pixels to a logical one.
    fn update(&mut self, size: [u32; 2], density: f64, last_frame: Option<&Report>) -> Result<()>;
    /// Whether there is nothing to see yet. Such frames do not count toward `--frames`.
    fn is_loading(&self) -> bool {
        false
    }
    /// Whether the picture is changing by itself.
    fn is_moving(&self) -> bool {
        self.is_loading()
    }
    /// The scene that the debug views apply to.
    fn subject(&mut self) -> Option<&mut Scene>;
    fn backdrop(&self) -> Backdrop;
    fn layers(&self) -> Vec<Layer<'_>>;
}

struct App<'a, S> {
    shown: S,
    session: &'a Session,
    presenter: Option<Presenter<Surface>>,
    last_frame: Option<Report>,
    frames_left: Option<u32>,
    /// How many have been shown.
    frames: u32,
    is_continuous: bool,
    has_vsync: bool,
    profile: ProfileArgs,
    /// Whether RenderDoc is in the window's device.
    can_capture: bool,
    wants_capture: bool,
    capture_device: Option<Gpu>,
    read_out: ReadOut,
    shows_read_out: bool,
    debug_view: DebugView,
    settling: u32,
    cursor: DVec2,
    /// The button that is down, and where it was pressed.
    held: Option<(MouseButton, DVec2)>,
    fingers: HashMap<u64, DVec2>,
    modifiers: ModifiersState,
    outcome: Result<()>,
}

/// `None` if there is no display.
pub fn display(session: &Session) -> Option<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // RenderDoc cannot present on Wayland, but such a desktop has an X server too.
    if (session.capture.is_some() || capture::is_loaded()) && std::env::var_os("DISPLAY").is_some() {
        #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    builder.build().ok()
}

pub fn run(events: EventLoop<()>, shown: impl Shown, args: &WindowArgs, session: &Session) -> Result<()> {
    let mut app = App {
        shown,
        session,
        presenter: None,
        last_frame: None,
        frames_left: args.frames,
        frames: 0,
        is_continuous: args.continuous,
        has_vsync: !args.no_vsync,
        profile: args.profile.clone(),
        can_capture: false,
        wants_capture: false,
        capture_device: None,
        read_out: ReadOut::new(),
        shows_read_out: false,
        debug_view: DebugView::Off,
        settling: SETTLING_FRAMES,
        cursor: DVec2::ZERO,
        held: None,
        fingers: HashMap::new(),
        modifiers: ModifiersState::empty(),
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    drop((app.shown, app.capture_device));
    app.profile.warn_if_missed();
    app.outcome.and_then(|()| session.check_validation())
}

impl<S: Shown> App<'_, S> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes =
            Window::default_attributes().with_title("quadink").with_inner_size(LogicalSize::<u32>::from(WINDOW));
        let window = events.create_window(attributes)?;
        window.set_ime_allowed(true);
        let presenter = self.presenter.insert(Presenter::new(Arc::new(Surface(window)), &self.session.options)?);
        note_if_software(presenter.gpu().info());
        presenter.set_vsync(self.has_vsync);
        presenter.window().request_redraw();
        self.can_capture = capture::is_loaded();
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(presenter) = self.presenter.as_mut().filter(|_| !events.exiting()) else { return Ok(()) };
        let Some(size) = presenter.fit(presenter.window().inner_size().into())? else { return Ok(()) };
        let density = presenter.window().scale_factor();
        self.shown.update(size, density, self.last_frame.as_ref())?;
        self.shown.subject().into_iter().for_each(|scene| scene.set_debug_view(self.debug_view));
        let report = self.last_frame.as_ref().filter(|_| self.shows_read_out);
        let panel =
            report.map(|report| self.read_out.compose(self.shown.orbit().extent() / density, report)).transpose()?;
        let (mut layers, camera, is_counted) =
            (self.shown.layers(), hud::camera(size, density), !self.shown.is_loading());
        layers.extend(panel.as_ref().map(|scene| (scene, &camera)));

        let last = self.read_out.last().filter(|_| self.frames > SETTLING_FRAMES);
        let mut file = is_counted.then(|| self.profile.take_if_due(self.frames + 1, last)).flatten();
        let wants_capture = std::mem::take(&mut self.wants_capture);
        if wants_capture && !self.can_capture {
            let captured =
                profiler::capture_offscreen(&self.shown, size, &self.session.options, &mut self.capture_device);
            captured.unwrap_or_else(|error| say(format!("warning: cannot capture: {error:#}")));
        } else if wants_capture && self.session.capture.is_some() {
            file = file.or_else(|| Some(capture::unused_name()));
        }
        presenter.window().pre_present_notify();
        let mut draw = || Ok(presenter.draw(self.shown.backdrop(), &layers)?);
        let is_captured = file.is_some() || (wants_capture && self.can_capture);
        if let Some(report) = if is_captured { capture::frame(file.as_deref(), draw)? } else { draw()? } {
            self.read_out.add(&report);
            self.last_frame = Some(report);
            let is_moving = self.shown.is_moving() || self.is_continuous || self.profile.is_counting();
            self.settling = if is_moving { SETTLING_FRAMES } else { self.settling.saturating_sub(1) };
            self.frames += u32::from(is_counted);
            self.frames_left = self.frames_left.map(|left| left - u32::from(is_counted));
        }
        match self.frames_left {
            Some(0) => events.exit(),
            None if self.settling == 0 => {}
            _ => presenter.window().request_redraw(),
        }
        Ok(())
    }

    fn zoom(&mut self, about: DVec2, factor: f64) -> Result<Outcome> {
        self.shown.orbit().zoom_about(about, factor);
        Ok(Outcome::Changed)
    }

    fn handle(&mut self, event: WindowEvent) -> Result<Outcome> {
        let is_shifted = self.modifiers.shift_key();
        let input = match event {
            WindowEvent::CloseRequested => return Ok(Outcome::Quit),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => return Ok(Outcome::Changed),
            WindowEvent::Touch(touch) => return self.touch(touch),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                return self.press(&event);
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => return self.zoom(self.cursor, delta.exp()),
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / STEP,
                };
                return self.zoom(self.cursor, ZOOM_PER_NOTCH.powf(notches));
            }
            WindowEvent::DroppedFile(path) => Input::Drop(path),
            WindowEvent::Ime(Ime::Commit(text)) => Input::Text(text),
            WindowEvent::CursorMoved { position, .. } => {
                let to = DVec2::new(position.x, position.y);
                let from = std::mem::replace(&mut self.cursor, to);
                self.held.map_or(Input::Hover(to), |(button, _)| Input::Drag {
                    from,
                    to,
                    is_other: button == MouseButton::Right || is_shifted,
                })
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.shown
                    .handle(Input::Press((state.is_pressed() && button == MouseButton::Left).then_some(self.cursor)))?;
                match std::mem::replace(&mut self.held, state.is_pressed().then_some((button, self.cursor))) {
                    Some((MouseButton::Left, pressed)) if pressed.distance(self.cursor) < CLICK_SLOP => {
                        Input::Click { at: self.cursor, is_other: is_shifted }
                    }
                    _ => return Ok(Outcome::Changed),
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                return Ok(Outcome::Unchanged);
            }
            _ => return Ok(Outcome::Unchanged),
        };
        self.shown.handle(input)
    }

    /// One finger drags, and two pinch.
    fn touch(&mut self, touch: Touch) -> Result<Outcome> {
        let to = DVec2::new(touch.location.x, touch.location.y);
        let from = self.fingers.insert(touch.id, to).unwrap_or(to);
        let other = self.fingers.iter().find(|&(&id, _)| id != touch.id).map(|(_, &at)| at);
        match (touch.phase, other) {
            (TouchPhase::Started, _) => self.shown.handle(Input::Press(other.is_none().then_some(to))),
            (TouchPhase::Moved, None) => self.shown.handle(Input::Drag { from, to, is_other: false }),
            (TouchPhase::Moved, Some(other)) => {
                self.zoom(to.midpoint(other), to.distance(other).max(1.0) / from.distance(other).max(1.0))
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, _) => {
                self.fingers.remove(&touch.id);
                self.shown.handle(Input::Press(None))
            }
        }
    }

    fn press(&mut self, key: &KeyEvent) -> Result<Outcome> {
        let (middle, is_other) = (self.shown.orbit().extent() / 2.0, self.modifiers.shift_key());
        let text = key.text.as_deref().unwrap_or_default().replace(char::is_control, "");
        let input = match &key.logical_key {
            Key::Named(key @ (NamedKey::F4 | NamedKey::F5 | NamedKey::F6 | NamedKey::F7 | NamedKey::F12)) => {
                return Ok(self.profile_key(*key));
            }
            Key::Named(NamedKey::PageUp) => return self.zoom(middle, ZOOM_PER_NOTCH),
            Key::Named(NamedKey::PageDown) => return self.zoom(middle, 1.0 / ZOOM_PER_NOTCH),
            Key::Named(NamedKey::ArrowLeft) => Input::Arrow { drag: DVec2::X * STEP, is_other },
            Key::Named(NamedKey::ArrowRight) => Input::Arrow { drag: DVec2::X * -STEP, is_other },
            Key::Named(NamedKey::ArrowUp) => Input::Arrow { drag: DVec2::Y * STEP, is_other },
            Key::Named(NamedKey::ArrowDown) => Input::Arrow { drag: DVec2::Y * -STEP, is_other },
            Key::Character(letter) if letter == "a" && self.modifiers.control_key() => Input::SelectAll,
            _ if !text.is_empty() => Input::Text(text),
            Key::Named(named) => Input::Key(*named),
            _ => return Ok(Outcome::Unchanged),
        };
        self.shown.handle(input)
    }

    fn profile_key(&mut self, key: NamedKey) -> Outcome {
        match (key, self.debug_view) {
            (NamedKey::F4, _) => self.shows_read_out ^= true,
            (NamedKey::F5, DebugView::Off) => self.debug_view = DebugView::Technique,
            (NamedKey::F5, DebugView::Technique) => self.debug_view = DebugView::Overdraw,
            (NamedKey::F5, DebugView::Overdraw) => self.debug_view = DebugView::Off,
            (NamedKey::F6, _) => self.is_continuous ^= true,
            (NamedKey::F7, _) => {
                self.has_vsync ^= true;
                self.presenter.iter_mut().for_each(|presenter| presenter.set_vsync(self.has_vsync));
            }
            _ => self.wants_capture = true,
        }
        Outcome::Changed
    }

    fn exit_on_error(&mut self, result: Result<()>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl<S: Shown> ApplicationHandler for App<'_, S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.presenter.is_none() {
            let opened = self.open(events);
            self.exit_on_error(opened, events);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = match event {
            WindowEvent::RedrawRequested => self.redraw(events),
            event => self.handle(event).map(|outcome| match (outcome, &self.presenter) {
                (Outcome::Quit, _) => events.exit(),
                (Outcome::Changed, Some(presenter)) => {
                    self.settling = SETTLING_FRAMES;
                    presenter.window().request_redraw();
                }
                _ => {}
            }),
        };
        self.exit_on_error(outcome, events);
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.presenter = None;
    }
}

/// Moves the highlight from the `current` label to the `next`. Returns whether they differ.
pub fn highlight(scene: &mut Scene, current: &mut Option<LabelId>, next: Option<LabelId>) -> quadink::Result<bool> {
    let before = std::mem::replace(current, next);
    for id in [before, next].into_iter().flatten() {
        scene.edit(id, |label| label.highlighted = Some(id) == next)?;
    }
    Ok(before != next)
}
