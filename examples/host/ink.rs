//! The ink path in someone else's renderer, written to `ink.png`: a stamp on the face of the host's own part, and under
//! the part a sheet of paper that quadink draws.

mod engine;
mod part;
mod pipeline;

use std::error::Error;

use glam::{DAffine3, DVec3, dcamera};
use quadink::ink::{Drawn, Image, Lettering, Light, Maps, Material, Page, Style, Surface};
use quadink::{Anchor, Camera, Color, Fonts, Frame, Host, Label, Renderer, TargetInfo};

use engine::{COLOR, DEPTH, Engine, SAMPLES};
use part::Part;

const SIZE: [u32; 2] = [1280, 800];

fn page(surface: Surface, label: Label, style: Style) -> quadink::Result<Page> {
    let lettering = Lettering::new(label.anchor(Anchor::MiddleCenter), &Fonts::default())?;
    Ok(Page { surface, lettering: Some(lettering), style, light: Light::default() })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(SIZE)?;
    let mut host = Host::new(&engine.instance, engine.physical_device, &engine.device);
    host.allocator = Some(engine.allocator());
    // SAFETY: this is what the pass is, the frame is waited for, and the engine is dropped last.
    let (part, mut renderer) = unsafe { (Part::new(&host, engine.pass, SAMPLES)?, Renderer::new(host)?) };
    // SAFETY: as above.
    let target = unsafe { renderer.ink_target(&TargetInfo::new(engine.pass, COLOR).depth(DEPTH).samples(SAMPLES))? };

    // The world is in millimetres.
    let mut paper = Surface::new(Maps::generate(Material::Paper, 7), [250.0, 190.0]);
    (paper.map_width, paper.elevation) = (130.0, 3.0);
    paper.world_from_surface = DAffine3::from_translation(DVec3::new(0.0, -12.0, -3.0));
    let note =
        Label::new("First article, for inspection").size(17.0).at([0.0, -68.0, 0.0]).color(Color::hex(0x1c_24_48));

    // The host draws this surface. Its maps say only what the ink lies on, and ink is cut off outside its size.
    let metal = Maps::from_images(Image { size: [1, 1], pixels: &[[205, 212, 222, 255]] }, None, None, None)?;
    let mut face = Surface::new(metal, [44.0, 14.0]);
    (face.world_from_surface, face.drawn) = (DAffine3::from_translation(DVec3::new(0.0, -47.5, 12.0)), Drawn::ByHost);
    let stamp = Label::new("PASSED").size(9.5).color(Color::hex(0xb0_18_20));
    let smudged = Style { spread: 0.02, feather: 0.012, absorption: 0.7, ..Style::default() };
    let pages = [page(paper, note, Style::on(Material::Paper))?, page(face, stamp, smudged)?];

    let clip_from_world = dcamera::rh::proj::vulkan::perspective(0.6, 1.6, 50.0, 1000.0)
        * dcamera::rh::view::look_at_mat4(DVec3::new(50.0, -230.0, 220.0), DVec3::new(0.0, -22.0, 0.0), DVec3::Z);
    let (camera, frame) = (Camera::new(clip_from_world, SIZE), Frame { recording: 1, finished: 0 });
    let commands = engine.begin()?;
    // SAFETY: `commands` is recording the first frame.
    unsafe {
        let views = pages.each_ref().map(|page| renderer.prepare_ink(commands, frame, page, &camera));
        engine.begin_pass();
        part.draw(commands, engine.extent, clip_from_world);
        for view in views {
            renderer.draw_ink(commands, &target, &view?);
        }
    }
    engine.submit_and_wait()?;
    engine.save("ink.png")
}
