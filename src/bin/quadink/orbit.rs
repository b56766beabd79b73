//! The camera: it pans, zooms about a point, tilts and turns over the xy plane.

use glam::{DMat4, DVec2, DVec3, Vec4Swizzles, dcamera};
use quadink::Camera;

const FIELD_OF_VIEW: f64 = 0.7;
const ZOOMS: std::ops::RangeInclusive<f64> = 0.002..=2.0e6;
/// Just short of edge on, in radians.
const MAX_TILT: f64 = 1.54;

#[derive(Clone, Copy)]
pub struct Orbit {
    /// The point of the world in the middle of the view.
    pub focus: DVec2,
    /// One when the subject fits the window.
    pub zoom: f64,
    tilt: f64,
    turn: f64,
    /// The width and height of the subject.
    subject: DVec2,
    /// The window's size in pixels.
    pub size: [u32; 2],
}

impl Orbit {
    /// Looks straight down on something of this size.
    pub fn over(focus: DVec2, subject: DVec2) -> Self {
        Self { focus, zoom: 1.0, tilt: 0.0, turn: 0.0, subject, size: subject.ceil().max(DVec2::ONE).as_uvec2().into() }
    }

    /// The same in this one's window.
    pub fn refitted(self, focus: DVec2, subject: DVec2) -> Self {
        Self { size: self.size, ..Self::over(focus, subject) }
    }

    /// Moves and zooms until a part of the subject fits the window.
    pub fn close_in(&mut self, focus: DVec2, part: DVec2) {
        let factor = (self.extent() / part).min_element() / self.scale();
        self.focus = focus;
        self.zoom_about(self.extent() / 2.0, factor);
    }

    pub fn tilted(self, tilt: f64, turn: f64) -> Self {
        Self { tilt, turn, ..self }
    }

    /// Draws back just so far that the tilt pushes nothing out of the window that was in it.
    pub fn drawn_back(self) -> Self {
        Self { zoom: self.zoom / (1.0 + (0.5 * FIELD_OF_VIEW).tan() * self.tilt.sin().abs()), ..self }
    }

    pub fn extent(&self) -> DVec2 {
        self.size.map(f64::from).into()
    }

    /// Pixels to a unit of the world, at the focus.
    pub fn scale(&self) -> f64 {
        self.zoom * (self.extent() / self.subject).min_element()
    }

    fn matrix(&self) -> DMat4 {
        let extent = self.extent();
        let distance = 0.5 * extent.y / (0.5 * FIELD_OF_VIEW).tan();
        let projection =
            dcamera::rh::proj::vulkan::perspective_infinite(FIELD_OF_VIEW, extent.x / extent.y, 0.05 * distance);
        projection
            * DMat4::from_translation(DVec3::NEG_Z * distance)
            * DMat4::from_rotation_x(-self.tilt)
            * DMat4::from_rotation_z(self.turn)
            * DMat4::from_scale(DVec3::splat(self.scale()))
    }

    pub fn camera(&self) -> Camera {
        Camera::new(self.matrix() * DMat4::from_translation(-self.focus.extend(0.0)), self.size)
    }

    /// From the focus to the point of the plane under a pixel, unless that is at or above the horizon.
    fn under(&self, pixel: DVec2) -> Option<DVec2> {
        let matrix = self.matrix();
        let plane = glam::DMat3::from_cols(matrix.x_axis.xyw(), matrix.y_axis.xyw(), matrix.w_axis.xyw());
        let point = plane.inverse() * (2.0 * pixel / self.extent() - 1.0).extend(1.0);
        (point.z * matrix.w_axis.w > 0.05).then(|| point.truncate() / point.z)
    }

    pub fn point_under(&self, pixel: DVec2) -> Option<DVec2> {
        Some(self.focus + self.under(pixel)?)
    }

    /// Drags the point under `from` to `to`.
    pub fn pan(&mut self, from: DVec2, to: DVec2) {
        if let (Some(from), Some(to)) = (self.under(from), self.under(to)) {
            self.focus += from - to;
        }
    }

    /// Zooms so that the point under `pixel` stays there.
    pub fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        let zoom = (self.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        self.focus += self.under(pixel).unwrap_or_default() * (1.0 - self.zoom / zoom);
        self.zoom = zoom;
    }

    /// Tilts and turns by a drag of so many pixels.
    pub fn swing(&mut self, drag: DVec2) {
        let angles = 3.0 * drag / self.extent().y;
        self.turn += angles.x;
        self.tilt = (self.tilt - angles.y).clamp(-MAX_TILT, MAX_TILT);
    }
}

#[test]
fn the_point_under_the_cursor_stays_there_through_a_deep_tilted_zoom() {
    let (mut orbit, cursor) =
        (Orbit::over(DVec2::new(640.0, -400.0), DVec2::new(1280.0, 800.0)), DVec2::new(900.0, 520.0));
    orbit.swing(DVec2::new(130.0, -240.0));
    let point = (orbit.focus + orbit.under(cursor).unwrap()).extend(0.0);
    (0..60).for_each(|_| orbit.zoom_about(cursor, 1.2));
    let seen = (orbit.camera().clip_from_world.project_point3(point).truncate() + 1.0) * orbit.extent() / 2.0;
    assert!(orbit.zoom > 50_000.0 && seen.distance(cursor) < 0.01, "{seen}");
}
