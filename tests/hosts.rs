//! The passes and devices that hosts bring.

use ash::vk::{self, Format, Handle, SampleCountFlags as Samples};
use quadink::glam::{DMat3, DMat4, DVec2, DVec3, dcamera};
use quadink::{
    Anchor, Camera, Color, Corner, Depth, Frame, Host, Label, Output, Rect, Scene, Shape, TargetInfo, Technique, Width,
};

use crate::part::Part;
use crate::support::exact::{self, Error, SLANTED, UPRIGHT};
use crate::support::rig::{Painter, Rig, with_rig};
use crate::support::{alphas, assert_alike, installed, scene_of, upright};

const SIZE: [u32; 2] = [192, 128];
const UNORM: Format = Format::R8G8B8A8_UNORM;

fn plain() -> TargetInfo {
    TargetInfo::dynamic(UNORM)
}

pub fn painter(rig: &Rig, info: TargetInfo) -> Painter<'_> {
    rig.painter(rig.host.clone(), rig.stage(info, false, SIZE))
}

fn flat() -> Camera {
    Camera::flat(DVec2::ZERO, 1.0, SIZE)
}

/// A bar, a table, cells whole and in patches, a mesh, a halo and a rectangle.
fn sampler() -> Scene {
    let at = |text: &str, size: f64, y: f64| Label::new(text).size(size).at([-90.0, y, 0.0]);
    scene_of([
        at("S", 500.0, -300.0).color(Color::hex(0x3080c0)).rotation(0.01),
        at("    e", 170.0, -60.0).at([-200.0, -60.0, 0.0]).color(Color::hex(0x208020)),
        at("a bar of text", 1.2, 55.0),
        at("a table", 12.0, 40.0).underline(true),
        at("cells", 50.0, -10.0).color(Color::hex(0xc03020)).halo(Color::WHITE, Width::Pixels(2.0)),
    ])
}

#[test]
fn every_kind_of_pass_draws_the_same_picture() {
    let (scene, mut expected) = (sampler(), Vec::new());
    with_rig(false, |rig| {
        let (picture, view) = painter(rig, plain()).draw(&scene, &flat());
        assert_eq!(
            [view.stats.bars, view.stats.table_glyphs, view.stats.cell_glyphs, view.stats.mesh_glyphs],
            [1, 6, 6, 1]
        );
        expected = picture.pixels(0);
        let passes =
            [plain().subpass(2), plain().depth(Format::D16_UNORM), plain().depth(Format::D32_SFLOAT).reversed_z(true)];
        for info in passes.into_iter().chain([plain().samples(Samples::TYPE_4)]) {
            let mut painter = painter(rig, info);
            painter.stage.uses_secondary = painter.stage.info.subpass > 0;
            assert_alike(&painter.pixels(&scene, &flat()), &expected, 3, &format!("{:?}", painter.stage.info));
        }
    });
    with_rig(true, |rig| {
        let several = plain().attachments(&[Format::R32_UINT, UNORM, UNORM], 1).depth(Format::D32_SFLOAT);
        for (info, is_dynamic) in [(plain(), true), (several.clone(), true), (several, false)] {
            let mut painter = rig.painter(rig.host.clone(), rig.stage(info.clone(), is_dynamic, SIZE));
            let picture = painter.draw(&scene, &flat()).0;
            assert_alike(&picture.pixels(info.attachment), &expected, 3, &format!("{info:?}"));
            let others = (0..info.color_formats.len()).filter(|&index| index != info.attachment);
            assert!(others.flat_map(|index| picture.words(index)).all(|&word| word == 0));
        }
    });
}

#[test]
fn a_host_can_share_its_allocator_and_cache_or_come_in_by_raw_handles() {
    with_rig(false, |rig| unsafe {
        let expected = painter(rig, plain()).pixels(&sampler(), &flat());
        let (entry, own) = (ash::Entry::load().unwrap(), &rig.host);
        let loader = entry.static_fn().get_instance_proc_addr as *const _;
        let mut host = Host::from_raw(
            loader,
            own.instance.handle().as_raw(),
            own.physical_device.as_raw(),
            own.device.handle().as_raw(),
        );
        let cache = own.device.create_pipeline_cache(&Default::default(), None).unwrap();
        (host.allocator, host.pipeline_cache, host.threads) = (Some(rig.allocator.clone()), cache, 1);
        let ours =
            || rig.allocator.lock().unwrap().generate_report().allocations.iter().filter(|a| a.name != "rig").count();
        let mut painter = rig.painter(host, rig.stage(plain(), false, SIZE));
        assert!(painter.pixels(&sampler(), &flat()) == expected && ours() > 0);
        drop(painter);
        assert_eq!(ours(), 0);
        own.device.destroy_pipeline_cache(cache, None);
    });
}

#[test]
fn one_renderer_serves_several_scenes_targets_and_viewports_in_a_frame() {
    let (model, hud) = (sampler(), scene_of([Label::new("HUD").pinned(Corner::BottomRight, [4.0, 4.0]).size(20.0)]));
    let quarters = [0, 1, 2, 3].map(|index: u32| {
        let viewport = Rect { x: 96 * (index % 2), y: 64 * (index / 2), width: 96, height: 64 };
        let mut camera = Camera::flat(DVec2::new(-60.0, 10.0), 0.5 + f64::from(index), viewport);
        camera.scissor = Some(Rect { width: 96 - 20 * index, ..viewport });
        camera
    });
    with_rig(false, |rig| unsafe {
        let (mut alone, mut shared) = (painter(rig, plain()), painter(rig, plain().samples(Samples::TYPE_4)));
        let second_stage = rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_SRGB), false, SIZE);
        let second_target = shared.renderer.target(&second_stage.info).unwrap();
        let (commands, frame) = (rig.begin(), Frame { recording: 1, finished: 0 });
        let views = quarters.each_ref().map(|camera| shared.renderer.prepare(commands, frame, &model, camera).unwrap());
        let hud_view = shared.renderer.prepare(commands, frame, &hud, &flat()).unwrap();
        let renderer = &shared.renderer;
        // Drawing takes a shared reference, so another thread can do it.
        let draw_all = |commands| views.iter().for_each(|view| renderer.draw(commands, &shared.target, view));
        let first =
            rig.pass(commands, &shared.stage, |commands| std::thread::scope(|s| _ = s.spawn(|| draw_all(commands))));
        let second = rig.pass(commands, &second_stage, |commands| renderer.draw(commands, &second_target, &hud_view));
        rig.submit(commands);

        let mut expected = vec![[0; 4]; 192 * 128];
        for camera in &quarters {
            let Rect { x, y, width, height } = camera.scissor.unwrap();
            let unclipped = alone.pixels(&model, &Camera::new(camera.clip_from_world, camera.viewport));
            (y..y + height)
                .flat_map(|y| (x..x + width).map(move |x| (y * 192 + x) as usize))
                .for_each(|i| expected[i] = unclipped[i]);
        }
        assert_alike(&first.pixels(0), &expected, 3, "four viewports");
        assert!(second.pixels(0).iter().skip(192 * 100).any(|pixel| pixel[3] == 255));
    });
}

#[test]
fn the_resolved_multisampled_picture_of_each_technique_meets_the_coverage_limits() {
    let (font, bytes) = installed("LiberationSerif-Regular.ttf");
    let path = exact::glyph_path(&bytes, font.glyph('&').unwrap());
    let mut scene = scene_of([Label::new("&").fonts(font)]);
    with_rig(false, |rig| {
        let mut painter = painter(rig, plain().samples(Samples::TYPE_4));
        for (technique, size) in
            [(Technique::Table, 14.0), (Technique::Cells, 60.0), (Technique::Mesh, 72.0), (Technique::Mesh, 150.0)]
        {
            scene.set_technique(technique);
            for (turn, limit) in [(0.0, UPRIGHT), (0.3, SLANTED)] {
                let map = upright(size, 50.3, 120.4) * DMat3::from_angle(turn);
                let (picture, view) = painter.draw(&scene, &Camera::projective(map, SIZE));
                assert!(view.fallbacks.is_empty());
                Error::of(&alphas(&picture.pixels(0)), &exact::fill(&path, map, SIZE))
                    .assert_within(limit, &format!("{technique:?}"));
            }
        }
    });
}

#[test]
fn colours_and_weights_match_on_unorm_srgb_and_float() {
    with_rig(false, |rig| {
        let mut painters =
            [UNORM, Format::R8G8B8A8_SRGB, Format::R32G32B32A32_SFLOAT].map(|f| painter(rig, TargetInfo::dynamic(f)));
        let solid =
            scene_of([Label::new(Shape::from_svg("M-1 -1H1V1H-1Z").unwrap()).size(200.0).color(Color::hex(0x1e7fc8))]);
        for painter in &mut painters {
            assert_alike(&painter.pixels(&solid, &flat()), &[[0x1e, 0x7f, 0xc8, 255]; 192 * 128], 1, "a solid colour");
        }
        for size in [1.2, 7.0, 14.0, 40.0] {
            let mut weights = Vec::new();
            for (painter, (color, ground)) in
                (0..3).flat_map(|index| [(index, (Color::BLACK, 1.0)), (index, (Color::WHITE, 0.0))])
            {
                let scene = scene_of([Label::new("Weight of 10 ± 2\nSecond line")
                    .size(size)
                    .color(color)
                    .anchor(Anchor::MiddleCenter)]);
                painters[painter].stage.background = [ground, ground, ground, 1.0];
                let pixels = painters[painter].pixels(&scene, &flat());
                weights.push(pixels.iter().map(|pixel| (f32::from(pixel[1]) / 255.0 - ground).abs()).sum::<f32>());
            }
            assert!(weights.iter().all(|weight| (weight / weights[0] - 1.0).abs() < 0.05), "{size} px: {weights:?}");
        }
    });
}

#[test]
fn depth_hides_dims_or_leaves_a_label_and_ids_follow_it() {
    use dcamera::rh::proj::vulkan;
    let view = DMat4::from_translation(DVec3::NEG_Z * 100.0);
    let projections = [
        (vulkan::perspective(1.0, 1.5, 1.0, 500.0), false),
        (vulkan::perspective_infinite_reverse(1.0, 1.5, 1.0), true),
        (vulkan::orthographic(-96.0, 96.0, -64.0, 64.0, 1.0, 500.0), false),
    ];
    with_rig(false, |rig| {
        for (projection, is_reversed) in projections {
            let camera = Camera::new(projection * view, SIZE);
            let info = |format| TargetInfo::dynamic(format).depth(Format::D32_SFLOAT).reversed_z(is_reversed);
            let (mut colors, mut ids) =
                (painter(rig, info(UNORM)), painter(rig, info(Format::R32_UINT).output(Output::Ids)));
            let wall = Some(camera.clip_from_world.project_point3(DVec3::ZERO).z as f32);
            (colors.stage.wall, ids.stage.wall) = (wall, wall);
            // The alpha behind the wall, for a label at z.
            let cases = [
                (Depth::OnTop, -20.0, 255),
                (Depth::Tested, -20.0, 0),
                (Depth::Dimmed, -20.0, 77),
                (Depth::Tested, 0.0, 255),
                (Depth::Dimmed, 0.0, 255),
            ];
            for ((depth, z, behind), ems) in cases.into_iter().flat_map(|case| [(case, 4.0), (case, 0.05)]) {
                let square = Shape::from_svg(&format!("M-{ems} -{ems} H{ems} V{ems} H-{ems}Z")).unwrap();
                let scene = scene_of([Label::new(square).size(40.0 / ems).at([0.0, 0.0, z]).depth(depth)]);
                let (left, right, what) =
                    (64 * 192 + 86, 64 * 192 + 106, format!("{depth:?} at {z}, reversed: {is_reversed}"));
                let pixels = colors.pixels(&scene, &camera);
                assert_eq!([pixels[left][3], pixels[right][3]], [behind, 255], "{what}");
                let (picture, label) = (ids.draw(&scene, &camera).0, scene.ids().next());
                let found = [left, right, 0].map(|index| scene.label_at_pixel(picture.words(0)[index]));
                assert_eq!(found, [label.filter(|_| behind > 0), label, None], "{what}");
            }
        }
    });
}

#[test]
fn a_label_on_a_face_does_not_fight_with_it() {
    with_rig(false, |rig| unsafe {
        for (format, samples) in [(Format::D32_SFLOAT, Samples::TYPE_1), (Format::D16_UNORM, Samples::TYPE_4)] {
            let Painter { mut renderer, target, stage, .. } = painter(rig, plain().depth(format).samples(samples));
            let part = Part::new(&rig.host, stage.info.render_pass, samples).unwrap();
            let mut frames = (1..).map(|recording| Frame { recording, finished: recording - 1 });
            for (height, size) in [60.0, 20.0, 4.0].into_iter().flat_map(|height| [(height, 6.0), (height, 0.2)]) {
                let at = DVec3::new(0.0, -45.0, 12.0);
                let view = dcamera::rh::view::look_at_mat4(at + DVec3::new(9.0, -30.0, height), at, DVec3::Z);
                let camera = Camera::new(dcamera::rh::proj::vulkan::perspective(0.6, 1.5, 5.0, 400.0) * view, SIZE);
                let [on_top, tested, absent] = [(Depth::OnTop, true), (Depth::Tested, true), (Depth::Tested, false)]
                    .map(|(depth, visible)| {
                        let scene = scene_of([Label::new("FACE")
                            .at(at)
                            .size(size)
                            .anchor(Anchor::MiddleCenter)
                            .depth(depth)
                            .visible(visible)]);
                        let commands = rig.begin();
                        let view = renderer.prepare(commands, frames.next().unwrap(), &scene, &camera).unwrap();
                        let picture = rig.pass(commands, &stage, |commands: vk::CommandBuffer| {
                            part.draw(commands, stage.extent, camera.clip_from_world);
                            renderer.draw(commands, &target, &view);
                        });
                        rig.submit(commands);
                        picture.pixels(0)
                    });
                assert!(on_top != absent);
                assert_alike(&tested, &on_top, 1, &format!("{format:?} from {height} at {size}"));
            }
        }
    });
}

#[test]
fn ids_name_the_topmost_label_and_never_a_later_one() {
    let mut scene = sampler();
    with_rig(false, |rig| {
        let picture = painter(rig, TargetInfo::dynamic(Format::R32_UINT).output(Output::Ids)).draw(&scene, &flat()).0;
        let drawn: std::collections::HashSet<_> =
            picture.words(0).iter().filter_map(|&pixel| scene.label_at_pixel(pixel)).collect();
        assert_eq!(drawn, scene.ids().collect());
        let first = scene.ids().next().unwrap();
        let label = scene.remove(first).unwrap();
        scene.add(label).unwrap();
        assert_eq!(scene.label_at_pixel(first.to_pixel()), None);
    });
}
