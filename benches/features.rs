//! Times each feature at a usual size and at ten times that, through the library and the command.
//!
//! `cargo bench --bench features [-- PART_OF_A_NAME]`

use std::fmt::Write as _;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use quadink::cad::{FontMap, MText, Style};
use quadink::glam::DVec2;
use quadink::ink::{self, Lettering, Light, Maps, Material, Page};
use quadink::standalone::{Backdrop, Gpu, Offscreen, Options};
use quadink::{Camera, Color, Declutter, Font, Fonts, Label, LabelId, Scene, Units, Width};

const SIZE: [u32; 2] = [1920, 1080];
const ROUNDS: u32 = 7;
const PROSE: &str = "Sphinx of black quartz, judge my vow. ";

/// Takes a size, and gives the milliseconds.
type Case<'a> = &'a dyn Fn(usize) -> Result<f64>;

fn main() -> Result<()> {
    let gpu = Gpu::headless(&Options::default())?;
    let (strokes, folder) = (Font::bundled_strokes(), tempfile::tempdir()?);
    let on_text = |count: usize, options: &str| {
        let text = PROSE.repeat(count / PROSE.len());
        command(folder.path(), "in.txt", &text, &format!("--text-file=in.txt {options}"))
    };
    let cases: [(&str, usize, Case); 15] = [
        ("A frame of plain labels", 500, &|count| frames(&gpu, count, &|label| label)),
        ("With halos", 500, &|count| frames(&gpu, count, &|label| label.halo(Color::WHITE, Width::Pixels(1.5)))),
        ("With masks", 500, &|count| frames(&gpu, count, &|label| label.mask(Color::WHITE))),
        ("In a stroke font", 500, &|count| frames(&gpu, count, &|label| label.fonts(strokes.clone()))),
        ("100 picks among labels in view", 5000, &picks),
        ("Decluttering labels in view", 5000, &declutter),
        ("1,000 edits among labels", 50_000, &edits),
        ("MTEXT notes to labels", 5000, &mtext),
        ("A frame of ink, by letters", 200, &|count| inked(&gpu, count)),
        ("`render` to PNG, by letters", 400, &|count| on_text(count, "--wrap=1600 --size=24 -o out.png")),
        ("`render` to SVG", 4000, &|count| on_text(count, "--wrap=1600 --size=24 -o out.svg")),
        ("`render --markup mtext`", 400, &|count| on_text(count, "--wrap=1600 --size=24 --markup=mtext -o out.png")),
        ("`render --ink`", 100, &|count| on_text(count, "--wrap=1600 --size=60 --ink=paper -o out.png")),
        ("`render` a DXF to PNG, by texts", 5000, &|count| drawing(folder.path(), count, "out.png")),
        ("`render` a DXF to SVG", 5000, &|count| drawing(folder.path(), count, "out.svg")),
    ];
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{}\n\n| Work | Count | ms | At ten times the count | Ratio |\n|---|---|---|---|---|", gpu.info().name);
    for (name, count, case) in cases.into_iter().filter(|(name, ..)| name.contains(&wanted)) {
        let (usual, large) = (case(count)?, case(10 * count)?);
        println!("| {name} | {count} | {usual:.1} | {large:.1} | {:.1} |", large / usual);
    }
    Ok(())
}

/// `work` is given the number of the round.
fn median(mut work: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    let timed = |round: u32| {
        let started = Instant::now();
        work(round).map(|()| 1e3 * started.elapsed().as_secs_f64())
    };
    let mut times = (0..ROUNDS).map(timed).collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// Distinct labels of 14 px, scattered over the view. Half are upright.
fn scattered(count: usize, style: &dyn Fn(Label) -> Label) -> Result<(Scene, Vec<LabelId>)> {
    let (mut scene, mut random) = (Scene::default(), fastrand::Rng::with_seed(1));
    let add = |index: usize| {
        let place = [1800.0 * (random.f64() - 0.5), 1000.0 * (random.f64() - 0.5), 0.0];
        let label = Label::new(format!("LOT {index:06}")).size(14.0).units(Units::Pixels).at(place);
        scene.add(style(label.rotation((index % 2) as f64 * random.f64())))
    };
    let ids = (0..count).map(add).collect::<quadink::Result<_>>()?;
    Ok((scene, ids))
}

fn panned(round: u32) -> Camera {
    Camera::flat(DVec2::splat(round.into()), 1.0, SIZE)
}

fn frames(gpu: &Gpu, count: usize, style: &dyn Fn(Label) -> Label) -> Result<f64> {
    let (scene, mut canvas) = (scattered(count, style)?.0, Offscreen::new(gpu, SIZE)?);
    median(|round| Ok(canvas.draw(Color::WHITE, &[(&scene, &panned(round))]).map(drop)?))
}

fn picks(count: usize) -> Result<f64> {
    let (scene, camera) = (scattered(count, &|label| label)?.0, panned(0));
    median(|_| {
        let hits = (0..100).map(|step| scene.pick(&camera, DVec2::new(19.0, 10.0) * f64::from(step), 3.0).len());
        ensure!(hits.sum::<usize>() > 0, "nothing was hit");
        Ok(())
    })
}

fn declutter(count: usize) -> Result<f64> {
    let (scene, mut declutter) = (scattered(count, &|label| label)?.0, Declutter::default());
    median(|round| {
        declutter.update(&scene, &mut panned(round));
        Ok(())
    })
}

fn edits(count: usize) -> Result<f64> {
    let (mut scene, ids) = scattered(count, &|label| label)?;
    median(|round| {
        let mut edited = ids.iter().step_by(count / 1000).zip(1000 * round..);
        Ok(edited.try_for_each(|(&id, number)| scene.edit(id, |label| label.content = number.to_string().into()))?)
    })
}

fn note(index: usize) -> String {
    format!(r"Note {index}\P{{\C1;M8}}{{\H0.7x;\S+0.1^ -0.2;}}")
}

fn mtext(count: usize) -> Result<f64> {
    let (mut fonts, style) = (FontMap::default(), Style::new("romans.shx"));
    median(|_| {
        let mut scene = Scene::default();
        for index in 0..count {
            scene.add(MText::new(note(index), 2.5).convert(&style, &mut fonts)?.label)?;
        }
        Ok(())
    })
}

/// The letters fill the page, so more of them are smaller.
fn inked(gpu: &Gpu, count: usize) -> Result<f64> {
    let label = Label::new(PROSE.repeat(count / PROSE.len())).size(1500.0 / (count as f64).sqrt()).wrap(1700.0);
    let page = Page {
        surface: ink::Surface::new(Maps::generate(Material::Paper, 0), [2000.0, 1200.0]),
        lettering: Some(Lettering::new(label.at([-850.0, 400.0, 0.0]), &Fonts::from(Font::bundled()))?),
        style: ink::Style::on(Material::Paper),
        light: Light::default(),
    };
    let mut canvas = Offscreen::new(gpu, SIZE)?;
    median(|round| {
        let backdrop = Backdrop { pages: vec![(page.clone(), panned(round))], ..Color::WHITE.into() };
        Ok(canvas.draw(backdrop, &[]).map(drop)?)
    })
}

fn drawing(folder: &Path, count: usize, output: &str) -> Result<f64> {
    let (mut dxf, columns) = (String::from("0\nSECTION\n2\nENTITIES\n"), count.isqrt());
    for index in 0..count {
        let (kind, text) = if index % 4 == 0 { ("MTEXT", note(index)) } else { ("TEXT", format!("P-{index} %%c12")) };
        write!(dxf, "0\n{kind}\n10\n{}\n20\n{}\n40\n2.5\n1\n{text}\n", index % columns * 30, index / columns * 20)?;
    }
    command(folder, "in.dxf", &(dxf + "0\nENDSEC\n0\nEOF\n"), &format!("in.dxf -o {output}"))
}

/// From the start of the process to its end.
fn command(folder: &Path, input: &str, contents: &str, options: &str) -> Result<f64> {
    std::fs::write(folder.join(input), contents)?;
    median(|_| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quadink"));
        let output = command.current_dir(folder).arg("render").args(options.split(' ')).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })
}
