//! Every glyph of whole fonts, drawn in all three forms and held to the reference.

use quadink::glam::{DMat3, DVec2, UVec2};
use quadink::{Label, Scene, Shape, Technique};

use crate::support::exact::{self, Error};
use crate::support::{installed, upright, with_canvas};

const SIDE: u32 = 1536;

/// Returns the share of glyphs that got a mesh.
fn check(file: &str) -> f64 {
    let (font, bytes) = installed(file);
    let inks = (0..font.glyph_count()).map(|glyph| (glyph, font.ink(glyph).expect("every glyph can be read")));
    let (blank, inked): (Vec<_>, Vec<_>) = inks.partition(|(_, ink)| ink.is_empty());
    for (glyph, _) in blank {
        assert_eq!(kurbo::Shape::area(&exact::glyph_path(&bytes, glyph)), 0.0, "glyph {glyph} of {file} is lost");
    }
    let paths: Vec<_> = inked.iter().map(|&(glyph, _)| exact::glyph_path(&bytes, glyph)).collect();

    let mut without_mesh = 0;
    for (technique, size) in [(Technique::Table, 12.0), (Technique::Cells, 24.0), (Technique::Mesh, 70.0)] {
        with_canvas([SIDE, SIDE], |canvas| {
            let mut glyphs = inked.iter().zip(&paths).peekable();
            while glyphs.peek().is_some() {
                // Glyphs are shelved until the canvas is full.
                let (mut scene, mut tiles, mut corner, mut shelf) = (Scene::default(), Vec::new(), UVec2::ZERO, 0);
                scene.set_technique(technique);
                while let Some(&(&(glyph, ink), path)) = glyphs.peek() {
                    let tile = (ink.size() * size).as_uvec2() + 4;
                    if corner.x + tile.x > SIDE {
                        (corner, shelf) = (UVec2::new(0, corner.y + shelf), 0);
                    }
                    if corner.y + tile.y > SIDE || tiles.len() == 2000 {
                        break;
                    }
                    let origin = DVec2::new(-ink.min.x, ink.max.y) * size + 1.3;
                    let at = corner.as_dvec2() + origin;
                    scene
                        .add(Label::new(Shape::from_glyph(&font, glyph).unwrap()).size(size).at([at.x, -at.y, 0.0]))
                        .unwrap();
                    tiles.push((
                        glyph,
                        corner,
                        tile,
                        exact::fill(path, upright(size, origin.x, origin.y), tile.into()),
                    ));
                    (corner.x, shelf) = (corner.x + tile.x, shelf.max(tile.y));
                    glyphs.next();
                }
                let (drawn, view) = canvas.coverage(&scene, DMat3::from_scale(DVec2::new(1.0, -1.0)));
                assert!(technique == Technique::Mesh || view.fallbacks.is_empty());
                without_mesh += view.fallbacks.len();
                for (glyph, corner, tile, due) in tiles {
                    let rows = (corner.y..corner.y + tile.y)
                        .map(|y| &drawn[(y * SIDE + corner.x) as usize..][..tile.x as usize]);
                    let error = Error::of(&rows.collect::<Vec<_>>().concat(), &due);
                    // Rounding to eight bits, and the reference's scanlines, each err a little on every edge pixel.
                    let edge_pixels = due.iter().filter(|&&due| (0.001..0.999).contains(&due)).count() as f64;
                    let area_is_right =
                        (error.ink - error.ink_due).abs() <= 0.002 * error.ink_due + 0.008 * edge_pixels + 0.01;
                    assert!(area_is_right && error.worst < 0.12, "glyph {glyph} of {file} as {technique:?}: {error:?}");
                }
            }
        });
    }
    println!("{file}: {} glyphs have ink, and {without_mesh} of them have no mesh", inked.len());
    1.0 - without_mesh as f64 / inked.len() as f64
}

#[test]
fn a_serif() {
    assert!(check("LiberationSerif-Regular.ttf") >= 0.99);
}

#[test]
fn a_sans_with_composites() {
    assert!(check("DejaVuSans.ttf") >= 0.99);
}

#[test]
fn overlapping_contours() {
    assert!(check("Inter-roman.var.ttf") >= 0.99);
}

#[test]
fn cubics() {
    assert!(check("Cantarell-Regular.otf") >= 0.99);
}

#[test]
fn cjk() {
    assert!(check("wqy-microhei.ttc") >= 0.99);
}
