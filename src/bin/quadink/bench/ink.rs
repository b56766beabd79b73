//! The ink scene on brick, orbiting. Each frame is drawn three ways in turn, so that their times can be compared.

use std::time::Instant;

use anyhow::Result;
use quadink::Color;
use quadink::ink::{Drawn, Maps, Material, Page};
use quadink::standalone::{Backdrop, Offscreen};

use super::{SIZE, Sample, WARM_UP, print, summary};
use crate::args::BenchArgs;
use crate::look::Look;
use crate::session::{Session, note_if_software};

pub fn run(args: &BenchArgs, session: &Session) -> Result<()> {
    let (started, look) = (Instant::now(), Look::of(Material::Brick)?);
    let bare = look.page(Maps::generate(Material::Brick, 0), 0);
    let inked = Page { lettering: Some(look.lettering(look.words, &look.fonts())?), ..bare.clone() };
    let mut plain = bare.clone();
    plain.surface.drawn = Drawn::Unlit;
    let set_up = started.elapsed();

    let ((samples, marks), device) = session.headless(|gpu| {
        let (mut canvas, mut samples, mut marks) = (Offscreen::new(gpu, SIZE)?, [(); 3].map(|()| Vec::new()), 0);
        let mut profile = args.profile.clone();
        for frame in -WARM_UP..args.frames as i32 {
            let mut orbit = look.home().tilted(0.3 + 0.25 * (0.16 * f64::from(frame)).sin(), 0.01 * f64::from(frame));
            orbit.size = SIZE;
            for (page, samples) in [&inked, &bare, &plain].into_iter().zip(&mut samples) {
                let backdrop = Backdrop { pages: vec![(page.clone(), orbit.camera())], ..Color::BLACK.into() };
                let sample = Sample::of(Instant::now(), samples, &mut profile, || canvas.draw(backdrop.clone(), &[]))?;
                marks = marks.max(sample.report.pages[0].marks());
                samples.push(sample);
            }
        }
        profile.warn_if_missed();
        Ok((samples, marks))
    })?;
    note_if_software(&device);
    let [mut results, bare, plain] = samples.map(|samples| summary(&device.name, set_up, &samples));
    results["glyphs"] = marks.into();
    results["surface_ms"] = bare["frame_ms"].clone();
    results["plain_quad_ms"] = plain["frame_ms"].clone();
    print(args, &results)
}
