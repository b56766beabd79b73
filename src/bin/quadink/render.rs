//! `quadink render`: text to a PNG or an SVG.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::{DMat3, DVec2};
use quadink::cad::{Colors, MText, Style};
use quadink::standalone::Backdrop;
use quadink::{Anchor, Bounds, Camera, Color, Content, Font, Fonts, Label, Scene, Shape, Technique, Width};

use crate::args::{Markup, RenderArgs};
use crate::look::Look;
use crate::session::{Session, note_if_software};
use crate::svg::Svg;
use crate::{dxf, files, picture, render_ink, say};

/// The room around fitted text, in ems.
const PADDING: f64 = 0.25;
const INK_PADDING: f64 = 0.7;

pub fn run(args: &RenderArgs, session: &Session) -> Result<()> {
    let is_svg = files::is_svg_name(&args.output)?;
    ensure!(!is_svg || args.ink.ink.is_none(), "ink is not outlines, so write it to a PNG");
    let text = match &args.text_file {
        Some(path) => files::text(path)?,
        None => args.text.clone().unwrap_or_default(),
    };
    let look = args.ink.look()?;
    let mut scene = Scene::new(args.fonts.fonts(look.as_ref().map_or_else(Font::bundled, |look| look.font.clone()))?);
    scene.set_technique(args.technique.into());
    scene.set_debug_view(args.debug_view.into());
    let em = args.size.unwrap_or(if look.is_some() { 160.0 } else { 48.0 });
    let color = args.color.or(look.as_ref().map(|look| look.color)).unwrap_or(Color::BLACK);
    let label = label(args, text, em, color, look.as_ref(), scene.fonts())?;
    let Content::Text(text) = label.content.clone() else { unreachable!("it was made from text") };
    let label = scene.add(label)?;
    let measures = scene.measure(label)?;
    let padding = em * if look.is_some() { INK_PADDING } else { PADDING };
    let (pixels_from_text, size) = frame(args, measures.outer.union(measures.block), padding.max(1.0).ceil())?;
    let warn_of_characters = || {
        character_warnings(measures.missing, measures.uncolored, scene.fonts())
            .for_each(|warning| say(format!("warning: {warning}")))
    };
    if is_svg {
        let mut svg = Svg::new(size, args.background, &text);
        scene.paths(label)?.iter().for_each(|path| svg.ink(path, pixels_from_text));
        files::write(&args.output, &svg.finish())?;
        warn_of_characters();
        return Ok(());
    }
    picture::check_size(size)?;

    let camera = Camera::projective(pixels_from_text, size);
    let (mut backdrop, mut layers) = (Backdrop::from(args.background), Vec::new());
    match &look {
        Some(look) => {
            backdrop.pages.push(render_ink::page(args, look, scene.get(label)?, scene.fonts(), pixels_from_text, size)?)
        }
        None => layers.push((&scene, &camera)),
    }
    let ((png, tiles), device) = session.picture(|gpu| picture::draw(gpu, size, &backdrop, &layers))?;
    files::write(&args.output, &png)?;

    let views = || tiles.iter().flat_map(|tile| &tile.views);
    note_if_software(&device);
    warn_of_characters();
    let fallbacks: BTreeSet<char> =
        views().flat_map(|view| &view.fallbacks).filter_map(|glyph| text[glyph.text_index..].chars().next()).collect();
    for character in fallbacks {
        let technique = format!("{:?}", Technique::from(args.technique)).to_lowercase();
        say(format!("warning: {} cannot take the {technique} here, and was drawn from cells", describe(character)));
    }
    if views().any(|view| view.stats.stand_ins > 0) {
        say("warning: the glyphs did not all fit in GPU memory, and some were drawn coarsely");
    }
    if look.is_none() && views().all(|view| view.stats.glyphs() + view.stats.bars == 0) && !measures.ink.is_empty() {
        say("warning: none of the text can be seen on the canvas");
    }
    Ok(())
}

fn label(args: &RenderArgs, text: String, em: f64, color: Color, look: Option<&Look>, fonts: &Fonts) -> Result<Label> {
    let mut label = if args.markup == Markup::Mtext {
        let (mut style, mut map) = (Style::new(""), args.drawing_fonts.font_map(None)?);
        let mut mtext = MText::new(text.replace("\r\n", "\n"), em * fonts[0].metrics().cap_height);
        (style.fonts, mtext.colors) =
            (Some(fonts.clone()), Colors { foreground: dxf::foreground(args.background), ..Colors::all(color) });
        let label = mtext.convert(&style, &mut map)?.label.anchor(Anchor::BaselineLeft);
        dxf::substitutions(&map).for_each(|warning| say(format!("warning: {warning}")));
        label
    } else {
        Label::new(text).size(em).color(color)
    };
    (label.wrap, label.align, label.pen) = (args.wrap, args.align.into(), args.drawing_fonts.pen.map(Width::Units));
    label.line_height = args.line_height.or(label.line_height).or(look.map(|look| look.line_height));
    (label.letter_spacing, label.tab_width) = (args.letter_spacing, args.tab_width.unwrap_or(label.tab_width));
    (label.features, label.language) = (args.features.clone().unwrap_or_default(), args.language.clone());
    label.max_lines = args.max_lines.map(usize::from);
    Ok(label)
}

pub fn character_warnings(missing: &[char], uncolored: &[char], fonts: &[Font]) -> impl Iterator<Item = String> {
    let missing = missing.iter().map(|&character| {
        let flaw = fonts.iter().find_map(|font| Shape::from_glyph(font, font.glyph(character)?).err());
        format!("no font can draw {}{}", describe(character), flaw.map(|flaw| format!(": {flaw}")).unwrap_or_default())
    });
    missing.chain(uncolored.iter().map(|&character| {
        format!("{} is a bitmap or a gradient in its font, and was drawn as an outline", describe(character))
    }))
}

fn describe(character: char) -> String {
    format!("{character:?} (U+{:04X})", u32::from(character))
}

/// The map from the label's plane to pixels, and the size of the canvas, for text that takes up `extent`.
fn frame(args: &RenderArgs, extent: Bounds, padding: f64) -> Result<(DMat3, [u32; 2])> {
    let turned = DMat3::from_scale(DVec2::new(1.0, -1.0)) * DMat3::from_angle(args.rotate.to_radians());
    let mapped = |map: DMat3| extent.corners().map(|corner| map * corner.extend(1.0));
    let box_of = |map: DMat3| Bounds::around(mapped(map).map(|corner| corner.truncate() / corner.z));

    let origin = args.origin.unwrap_or_else(|| padding - box_of(turned).min.floor());
    let mut map = args.transform.unwrap_or(DMat3::IDENTITY) * DMat3::from_translation(origin) * turned;
    // A map and its negative are the same, except that only what maps to a positive w is seen.
    if mapped(map).iter().all(|corner| corner.z < 0.0) {
        map = -map;
    }
    if let Some(size) = args.canvas {
        return Ok((map, size));
    }
    ensure!(mapped(map).iter().all(|corner| corner.z > 0.0), "the text crosses the horizon, so give a --canvas");
    if args.origin.is_none() {
        map = DMat3::from_translation(padding - box_of(map).min.floor()) * map;
    }
    let size = (box_of(map).max + padding).ceil().max(DVec2::ONE);
    ensure!(map.is_finite() && size.max_element() <= f64::from(u32::MAX), "the text is too large for any canvas");
    Ok((map, size.as_uvec2().into()))
}
