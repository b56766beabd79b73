//! What the ink path's shaders read. Each struct has a namesake in `shaders/`.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec3, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::glyph::Form;
use crate::ink;
use crate::render::collect::rounding_of_depth;
use crate::render::records::ToClip;
use crate::scene::Lens;

pub(crate) const NONE: u32 = u32::MAX;

/// A letter or a drip, in the page's ems.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Mark {
    pub origin: Vec2,
    /// A drip's length and width.
    pub drip: Vec2,
    /// The addresses of a letter's fields, or `NONE`.
    pub coarse: u32,
    pub fine: u32,
    pub written: f32,
    pub color: u32,
}

/// All is in the surface's coordinates. The members with no comment are those of the public types.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Page {
    /// From (x, y, 1) on the surface, and on the ground under it.
    pub clip_from_sheet: [Vec4; 3],
    pub clip_from_ground: [Vec4; 3],
    /// Homogeneous: a direction, for an orthographic camera.
    pub eye: Vec4,
    pub light: Vec3,
    pub pool: f32,
    pub light_color: Vec3,
    pub shininess: f32,
    pub ambient: Vec3,
    pub roughness: f32,
    /// The elevation, as a function of (x, y, 1).
    pub lift: Vec3,
    pub depth_bias: f32,
    pub half_size: Vec2,
    pub maps_per_unit: Vec2,
    pub bricks: Vec2,
    pub noise_origin: Vec2,
    pub texels_per_unit: f32,
    /// The range of the maps' height.
    pub relief: f32,
    pub displacement: f32,
    pub wander: f32,
    pub stains: f32,
    pub streaks: f32,
    pub grain: f32,
    pub seed: u32,
    /// A 2×2 matrix. The page's ems have their origin at the surface's.
    pub ems_from_surface: Vec4,
    pub spread: f32,
    pub feather: f32,
    pub wick: f32,
    pub skip: f32,
    pub absorption: f32,
    pub opacity: f32,
    pub emboss: f32,
    pub wetness: f32,
    pub glow: f32,
    /// How far from a letter its ink can show, in ems.
    pub reach: f32,
    pub clip_per_pixel: Vec2,
}

/// From the surface as it is lifted, and as it would lie, to homogeneous pixels.
pub(super) fn planes(surface: &ink::Surface, lens: &Lens) -> [DMat4; 2] {
    let ground = lens.pixels_from_model * DMat4::from(surface.world_from_surface);
    let lifted = DMat4::from_cols(
        DVec4::X.with_z(surface.slope.x),
        DVec4::Y.with_z(surface.slope.y),
        DVec4::Z,
        DVec4::W.with_z(surface.elevation),
    );
    [ground * lifted, ground]
}

impl Page {
    /// `pixel` is the width of a pixel on the farthest letter, in ems.
    pub(super) fn new(page: &ink::Page, lens: &Lens, to_clip: ToClip, pixel: f32) -> Self {
        let ink::Page { surface, style, light, lettering } = page;
        let (maps, variety) = (&surface.maps.0, surface.maps.0.variety);
        let [sheet, ground] = planes(surface, lens);
        let texels = Vec2::from(maps.diffuse.size.map(|side| side as f32));
        let (map_width, relief) = (surface.map_width as f32, maps.depth * surface.map_width as f32);
        let ems_from_surface =
            lettering.as_ref().map(|text| text.0.surface_from_ems.matrix2.inverse().as_mat2()).unwrap_or_default();
        let parallax = relief * surface.displacement * ems_from_surface.y_axis.length();
        let frayed =
            style.spread + 3.5 * style.feather + style.wick + 4.0 * style.emboss.abs() + parallax + 0.025 + 1.5 * pixel;
        let mut random = fastrand::Rng::with_seed(u64::from(variety.seed) << 32 | u64::from(style.seed));
        Self {
            clip_from_sheet: to_clip.columns([sheet.x_axis, sheet.y_axis, sheet.w_axis]),
            clip_from_ground: to_clip.columns([ground.x_axis, ground.y_axis, ground.w_axis]),
            eye: eye(sheet).as_vec4(),
            light: surface.world_from_surface.inverse().transform_vector3(light.direction).normalize().as_vec3(),
            pool: light.pool.min(1e15) as f32,
            light_color: light.color,
            shininess: surface.shininess,
            ambient: light.ambient,
            roughness: surface.roughness,
            lift: surface.slope.extend(surface.elevation).as_vec3(),
            depth_bias: 0.5 * depth_slope(sheet) as f32 + rounding_of_depth(lens),
            half_size: surface.size.as_vec2() / 2.0,
            maps_per_unit: texels.x / texels / map_width,
            bricks: variety.bricks,
            noise_origin: Vec2::new(random.f32(), random.f32()),
            texels_per_unit: texels.x / map_width,
            relief,
            displacement: surface.displacement,
            wander: variety.wander,
            stains: variety.stains,
            streaks: variety.streaks,
            grain: variety.grain,
            seed: variety.seed,
            ems_from_surface: ems_from_surface.to_cols_array().into(),
            spread: style.spread,
            feather: style.feather,
            wick: style.wick,
            skip: style.skip,
            absorption: style.absorption,
            opacity: style.opacity,
            emboss: style.emboss,
            wetness: style.wetness,
            glow: style.glow,
            reach: if style.glow > 0.0 { f32::MAX } else { frayed.max(0.0) }.min(Form::STROKES_REACH as f32),
            clip_per_pixel: to_clip.scale.as_vec2(),
        }
    }
}

/// The one point that has no pixel, on the side that z points to.
fn eye(pixels_from_sheet: DMat4) -> DVec4 {
    let [x, y, w] = [0, 1, 3].map(|row| pixels_from_sheet.row(row));
    let eye = DVec4::from(DVec4::AXES.map(|axis| DMat4::from_cols(x, y, w, axis).determinant()));
    eye / eye.length() * eye.z.signum()
}

/// How much the plane's depth changes across a pixel.
fn depth_slope(pixels_from_sheet: DMat4) -> f64 {
    let [x, y, z, w]: [DVec3; 4] = [0, 1, 2, 3].map(|row| pixels_from_sheet.row(row).xyw());
    let slope = (DMat3::from_cols(x, y, w).inverse() * z).truncate().abs().element_sum();
    if slope.is_finite() { slope } else { 0.0 }
}
