//! An ash application that adds quadink's annotations to a model of its own, and writes the picture to `host.png`.
//!
//! All of quadink's part is in this file. `engine` and `part` are what such an application has already.

mod dimensions;
mod engine;
mod part;
mod pipeline;

use std::error::Error;

use glam::{DVec3, dcamera};
use quadink::{Camera, Frame, Host, Renderer, Scene, TargetInfo};

use engine::{COLOR, DEPTH, Engine, SAMPLES};
use part::Part;

const SIZE: [u32; 2] = [1280, 800];

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(SIZE)?;
    let mut host = Host::new(&engine.instance, engine.physical_device, &engine.device);
    host.allocator = Some(engine.allocator());
    // SAFETY: the pass has colour and depth, each frame is waited for, and the engine is dropped last.
    let part = unsafe { Part::new(&host, engine.pass, SAMPLES)? };

    let mut scene = Scene::default();
    for label in dimensions::labels()? {
        scene.add(label)?;
    }
    // SAFETY: as for the part.
    let mut renderer = unsafe { Renderer::new(host)? };
    // SAFETY: this is what the pass is.
    let target = unsafe { renderer.target(&TargetInfo::new(engine.pass, COLOR).depth(DEPTH).samples(SAMPLES))? };

    for recording in 1..=3 {
        let eye = DVec3::new(30.0 * recording as f64, -200.0, 150.0);
        let clip_from_world = dcamera::rh::proj::vulkan::perspective(0.62, 1.6, 50.0, 1000.0)
            * dcamera::rh::view::look_at_mat4(eye, DVec3::new(0.0, 0.0, 6.0), DVec3::Z);
        let camera = Camera::new(clip_from_world, SIZE);

        let note = clip_from_world.project_point3(DVec3::new(0.0, -76.0, 0.0));
        let cursor = (note.truncate() + 1.0) * glam::DVec2::new(640.0, 400.0);
        if let Some(hit) = scene.pick(&camera, cursor, 3.0).first() {
            scene.edit(hit.label, |label| label.highlighted = true)?;
        }

        let commands = engine.begin()?;
        // SAFETY: `commands` is recording, and every earlier frame has been waited for.
        unsafe {
            let view = renderer.prepare(commands, Frame { recording, finished: recording - 1 }, &scene, &camera)?;
            engine.begin_pass();
            part.draw(commands, engine.extent, clip_from_world);
            renderer.draw(commands, &target, &view);
        }
        engine.submit_and_wait()?;
    }

    engine.save("host.png")
}
