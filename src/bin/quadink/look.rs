//! The lettering, ink and light that suit each material, for the demo, `render` and `bench`.

use glam::DVec2;
use quadink::ink::{Lettering, Light, Maps, Material, Page, Style, Surface};
use quadink::{Align, Anchor, Color, Font, Fonts, Label, Result};

use crate::orbit::Orbit;

pub struct Look {
    pub material: Material,
    pub font: Font,
    pub color: Color,
    pub words: &'static str,
    /// The height of an em, in metres.
    pub em: f64,
    pub line_height: f64,
    /// The width of the lines, in ems.
    measure: f64,
    /// The size of the surface, and of the part that is in view at first, in metres.
    size: DVec2,
    view: f64,
    shininess: f32,
    roughness: f32,
}

impl Look {
    pub fn of(material: Material) -> Result<Self> {
        Ok(match material {
            Material::Paper => Self {
                material,
                font: Font::from_bytes(include_bytes!("../../../assets/fonts/Kristi.ttf"))?,
                color: Color::hex(0x1c_24_48),
                words: "Gone to look at the sea. Back before the ink is dry!",
                em: 0.027,
                line_height: 1.0,
                measure: 5.7,
                size: DVec2::new(0.18, 0.115),
                view: 0.255,
                shininess: 10.0,
                roughness: 0.35,
            },
            Material::Brick => Self {
                material,
                font: Font::from_bytes(include_bytes!("../../../assets/fonts/BecauseWeLearn-Regular.otf"))?,
                color: Color::hex(0xf7_c9_2e),
                words: "WET PAINT",
                em: 0.5,
                line_height: 0.98,
                measure: 4.2,
                size: DVec2::splat(400.0),
                view: 2.5,
                shininess: 40.0,
                roughness: 0.6,
            },
            Material::Burlap => Self {
                material,
                font: Font::from_bytes(include_bytes!("../../../assets/fonts/LeagueSpartan-Bold.otf"))?,
                color: Color::hex(0x1e_22_2c),
                words: "SANTOS COFFEE",
                em: 0.075,
                line_height: 0.92,
                measure: 5.0,
                size: DVec2::splat(50.0),
                view: 0.39,
                shininess: 20.0,
                roughness: 0.7,
            },
        })
    }

    pub fn fonts(&self) -> Fonts {
        self.font.clone().into()
    }

    /// A blank page, in metres.
    pub fn page(&self, maps: Maps, seed: u32) -> Page {
        let mut surface = Surface::new(maps, self.size);
        (surface.shininess, surface.roughness) = (self.shininess, self.roughness);
        Page {
            surface,
            lettering: None,
            style: Style { seed, ..Style::on(self.material) },
            light: Light { pool: 1.3 * self.view, ..Light::default() },
        }
    }

    /// Words in the middle of that page.
    pub fn lettering(&self, words: &str, fonts: &Fonts) -> Result<Lettering> {
        let label = Label::new(words)
            .size(self.em)
            .color(self.color)
            .wrap(self.measure * self.em)
            .line_height(self.line_height);
        Lettering::new(label.align(Align::Center).anchor(Anchor::MiddleCenter), fonts)
    }

    /// The camera that shows it best.
    pub fn home(&self) -> Orbit {
        Orbit::over(DVec2::ZERO, DVec2::new(1.0, 0.625) * self.view).tilted(0.3, 0.0)
    }
}
