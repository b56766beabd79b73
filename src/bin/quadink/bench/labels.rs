//! Labels on a site plan, under a moving camera and a stream of edits.

use anyhow::Result;
use glam::DVec2;
use quadink::{Camera, Content, Declutter, LabelId, Scene, Surface, Units};

use super::{Animation, SCREEN, SIZE};
use crate::args::BenchArgs;
use crate::site_plan::{CENTER, PITCH, SitePlan};

const EDITS: usize = 10;
/// The camera goes round a circle of this radius in pixels, by this many radians a frame.
const PAN_RADIUS: f64 = 40.0;
const PAN_STEP: f64 = 0.15;
const SWEEP: f64 = 200.0;

pub fn set_up<'a>(scene: &mut Scene, args: &'a BenchArgs) -> Result<Animation<'a>> {
    let plan = SitePlan::new(args.count as usize);
    let label = |index: usize| {
        let mut label = plan.label(index);
        if args.cjk {
            label.content = text(index, true);
        }
        if args.declutter {
            label.surface(Surface::Screen).units(Units::Pixels).cap_height(9.0).rotation(0.0)
        } else {
            label
        }
    };
    let ids = (0..plan.count).map(|index| scene.add(label(index))).collect::<quadink::Result<Vec<LabelId>>>()?;

    let scale = (SCREEN.element_product() / f64::from(args.visible.min(args.count))).sqrt() / PITCH;
    let (mut declutter, mut edits) = (Declutter::default(), 0);
    Ok(Box::new(move |scene, frame| {
        let (pan, zoom) = match args.sweep {
            true => (DVec2::ZERO, SWEEP.powf(f64::from(frame.max(0)) / f64::from(args.frames))),
            false => (DVec2::from_angle(PAN_STEP * f64::from(frame)) * PAN_RADIUS, 1.0),
        };
        for _ in 0..EDITS {
            edits += 1;
            // Spread evenly over the view.
            let spot = (DVec2::new(0.754_877_666, 0.569_840_291) * edits as f64).fract() - 0.5;
            let index = plan.index_at(spot * SCREEN / (scale * zoom));
            scene.edit(ids[index], |label| label.content = text(plan.count + edits, args.cjk))?;
        }
        let mut camera = Camera::flat(CENTER + pan / scale, scale * zoom, SIZE);
        if args.declutter {
            declutter.update(scene, &mut camera);
        }
        Ok(camera)
    }))
}

fn text(seed: usize, is_chinese: bool) -> Content {
    if is_chinese {
        let ideograph =
            |place: usize| char::from_u32(0x4e00 + ((seed * 7919 + place * (104_729 + seed / 3000)) % 3000) as u32);
        (0..5).filter_map(ideograph).collect::<String>().into()
    } else {
        format!("REV {:07}", seed % 10_000_000).into()
    }
}
