//! The manual's examples, each with what it takes for granted, so that they are compiled.
#![expect(dead_code, unused_variables)]

use std::path::Path;

use quadink::ash::{self, vk};
use quadink::glam::{DMat4, DVec2, DVec3};
use quadink::*;

#[test]
fn every_example_in_the_manual_is_compiled_here() {
    let (root, words) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), |text: &str| String::from_iter(text.split_whitespace()));
    let (compiled, mut count) = (words(include_str!("manual.rs")), 0);
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain([root.join("README.md")]).filter(|page| page.is_file()) {
        for example in std::fs::read_to_string(&page).unwrap().split("```").filter_map(|part| part.strip_prefix("rust"))
        {
            assert!(compiled.contains(&words(example)), "{}: {example}", page.display());
            count += 1;
        }
    }
    assert!(count > 0);
}

#[rustfmt::skip]
fn readme(
    (instance, physical_device, device): (ash::Instance, vk::PhysicalDevice, ash::Device),
    (render_pass, color_format, depth_format): (vk::RenderPass, vk::Format, vk::Format),
    (commands, recording, finished): (vk::CommandBuffer, u64, u64),
    (projection, view_matrix, [width, height]): (DMat4, DMat4, [u32; 2]),
    (point, cursor): (DVec3, DVec2),
) -> Result<()> {
    let mut scene = Scene::default();
    scene.add(Label::new("⌀12 H7").at(point).cap_height(3.5).anchor(Anchor::MiddleCenter))?;

    let mut renderer = unsafe { Renderer::new(Host::new(&instance, physical_device, &device))? };
    let target = unsafe { renderer.target(&TargetInfo::new(render_pass, color_format).depth(depth_format))? };

    // Each frame.
    let camera = Camera::new(projection * view_matrix, [width, height]);
    let view = unsafe { renderer.prepare(commands, Frame { recording, finished }, &scene, &camera)? }; // before the pass
    unsafe { renderer.draw(commands, &target, &view) };                                                // inside it
    let hovered = scene.pick(&camera, cursor, 3.0);
    Ok(())
}

#[rustfmt::skip]
fn cad(scene: &mut Scene, folder: &Path, point: DVec3) -> Result<()> {
    use quadink::cad::*;
    let mut fonts = FontMap::default();          // one for each drawing
    fonts.add_drawing_folder(folder)?;
    let mut note = MText::new(r"%%c12{\H0.7x;\S+0.1^ -0.2;}", 3.5);
    (note.position, note.attachment) = (point, 5);
    let label = note.convert(&Style::new("romans.shx"), &mut fonts)?.label;
    scene.add(label.pen(Width::Pixels(1.0)))?;
    Ok(())
}

#[rustfmt::skip]
fn fonts() -> Result<()> {
    let body = Font::installed("noto serif")?;                       // in any letter case
    let bold = Font::installed_as("Noto Serif", FaceStyle::BOLD)?;   // or "Noto Serif Bold"
    let korean = Font::open_face("NotoSansCJK-Regular.ttc", 1)?;
    let light = Font::open("Inter.woff2")?.with_axis("wght", 250.0)?;
    let scene = Scene::new(Fonts::from(body).or(korean));
    Ok(())
}

#[rustfmt::skip]
fn ink(
    (renderer, target_info): (&mut Renderer, TargetInfo),
    (commands, frame, camera): (vk::CommandBuffer, Frame, Camera),
    (fonts, seed): (Fonts, u32),
) -> Result<()> {
    use quadink::ink::{Lettering, Light, Maps, Material, Page, Style, Surface};
    let page = Page {
        surface: Surface::new(Maps::generate(Material::Paper, seed), [0.21, 0.297]),
        lettering: Some(Lettering::new(Label::new("Gone to sea").size(0.02), &fonts)?),
        style: Style::on(Material::Paper),
        light: Light::default(),
    };
    let target = unsafe { renderer.ink_target(&target_info)? };                    // once

    let view = unsafe { renderer.prepare_ink(commands, frame, &page, &camera)? };  // before the pass
    unsafe { renderer.draw_ink(commands, &target, &view) };                        // inside it
    Ok(())
}

#[rustfmt::skip]
fn labels(scene: &mut Scene, hole: DVec3) -> Result<()> {
    let note = Label::new("6 × ⌀9 THRU")
        .key(42)
        .at(hole)
        .surface(Surface::Screen)
        .units(Units::Pixels)
        .cap_height(12.0)
        .offset([60.0, 40.0])
        .mask(Color::WHITE)
        .leader(Color::BLACK, Width::Pixels(1.0));
    let id = scene.add(note)?;
    scene.edit(id, |label| label.highlighted = true)?;
    Ok(())
}

#[rustfmt::skip]
fn text(scene: &Scene, id: LabelId, hit: Hit, start: usize, italic: Fonts) -> Result<()> {
    const RED: Color = Color::hex(0xff0000);
    let area = Label::new("12 m2 net")
        .span(Span::new(4..5).scale(0.65).raise(0.35))
        .span(Span::new(6..9).fonts(italic).color(RED).underline(true));

    let carets = scene.carets(id)?;
    let index = carets.nearest(hit.point);          // from Scene::pick
    let (bar, next) = (carets.at(index), carets.after(index));
    let highlights = carets.selection(start..index); // several on a line that mixes directions
    Ok(())
}
