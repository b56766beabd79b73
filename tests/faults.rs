//! Vulkan calls that fail, and a long life.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};

use ash::vk::{self, Format};
use quadink::glam::DVec2;
use quadink::ink::{self, Image, Lettering, Maps, Page};
use quadink::{Camera, Color, Font, Frame, Host, Label, Renderer, Result, Scene, TargetInfo, Width};

use crate::support::memory;
use crate::support::rig::{Rig, with_rig};
use crate::support::{ideographs, installed, scene_of};

const SIZE: [u32; 2] = [96, 64];

thread_local! {
    static REAL: RefCell<Option<ash::DeviceFnV1_0>> = const { RefCell::new(None) };
    /// How many more calls succeed before one fails, and with what.
    static FUSE: Cell<(i64, vk::Result)> = const { Cell::new((-1, vk::Result::SUCCESS)) };
}

/// The rig's host, but each of these calls burns the fuse.
macro_rules! faulty_host {
    ($rig:expr, $($name:literal $field:ident($($argument:ident),*)),*) => {{
        $(unsafe extern "system" fn $field(device: vk::Device, $($argument: usize),*) -> vk::Result {
            let (left, error) = FUSE.get();
            FUSE.set((left - 1, error));
            let real = REAL.with_borrow(|real| real.as_ref().unwrap().$field as *const c_void);
            let real: unsafe extern "system" fn(vk::Device, $($argument: usize),*) -> vk::Result = unsafe { std::mem::transmute(real) };
            if left == 0 { error } else { unsafe { real(device, $($argument),*) } }
        })*
        let Host { instance, physical_device, device, .. } = &$rig.host;
        REAL.set(Some(device.fp_v1_0().clone()));
        let find = |name: &CStr| match name.to_str().unwrap() {
            $($name => $field as *const c_void,)*
            _ => unsafe { instance.get_device_proc_addr(device.handle(), name.as_ptr()) }.map_or(std::ptr::null(), |found| found as *const c_void),
        };
        Host::new(instance, *physical_device, &unsafe { ash::Device::load_with(find, device.handle()) })
    }};
}

/// Every argument of these is passed as a word on a 64-bit machine.
fn faulty_host(rig: &Rig) -> Host {
    faulty_host!(rig,
        "vkAllocateMemory" allocate_memory(a, b, c), "vkMapMemory" map_memory(a, b, c, d, e),
        "vkCreateBuffer" create_buffer(a, b, c), "vkBindBufferMemory" bind_buffer_memory(a, b, c),
        "vkCreateImage" create_image(a, b, c), "vkBindImageMemory" bind_image_memory(a, b, c),
        "vkCreateImageView" create_image_view(a, b, c), "vkCreateSampler" create_sampler(a, b, c),
        "vkCreateShaderModule" create_shader_module(a, b, c), "vkCreateQueryPool" create_query_pool(a, b, c),
        "vkCreateDescriptorSetLayout" create_descriptor_set_layout(a, b, c),
        "vkCreateDescriptorPool" create_descriptor_pool(a, b, c), "vkAllocateDescriptorSets" allocate_descriptor_sets(a, b),
        "vkCreatePipelineLayout" create_pipeline_layout(a, b, c),
        "vkCreateGraphicsPipelines" create_graphics_pipelines(a, b, c, d, e))
}

fn camera() -> Camera {
    Camera::flat(DVec2::new(40.0, -20.0), 1.0, SIZE)
}

/// Does `step`, and once more if it gives the fuse's error.
fn retried<T>(errors: &mut usize, mut step: impl FnMut() -> Result<T>) -> T {
    step().inspect_err(|_| *errors += 1).or_else(|_| step()).unwrap()
}

/// The validation layer reports whatever is leaked, when the device goes.
#[test]
fn when_any_one_call_fails_the_error_comes_back_and_the_next_try_works() {
    let font = installed("wqy-microhei.ttc").0;
    // The second outgrows the first heap.
    let scenes = [4, 30].map(|count| {
        scene_of([Label::new(ideographs(900, count)).fonts(font.clone()).size(24.0).wrap(90.0).line_height(0.2)])
    });
    let texel = Image { size: [1, 1], pixels: &[[200; 4]] };
    let page = Page {
        surface: ink::Surface::new(Maps::from_images(texel, None, None, None).unwrap(), [200.0, 200.0]),
        lettering: Some(Lettering::new(Label::new("ink").size(30.0), &Default::default()).unwrap()),
        style: Default::default(),
        light: Default::default(),
    };
    with_rig(false, |rig| unsafe {
        let (host, stage) = (faulty_host(rig), rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_UNORM), false, SIZE));
        let life = |fuse: i64, error: vk::Result| {
            FUSE.set((fuse, error));
            let mut errors = 0;
            let mut renderer = retried(&mut errors, || Renderer::new(host.clone()));
            let target = retried(&mut errors, || renderer.target(&stage.info));
            let ink_target = retried(&mut errors, || renderer.ink_target(&stage.info));
            let mut timer = renderer.timer(64).unwrap();
            let pictures = Vec::from_iter((1..).zip(&scenes).map(|(recording, scene)| {
                let frame = Frame { recording, finished: recording - 1 };
                let (commands, text, ink) = retried(&mut errors, || {
                    let commands = rig.begin();
                    let views = timer.begin(commands, frame).and_then(|()| {
                        Ok((
                            commands,
                            renderer.prepare(commands, frame, scene, &camera())?,
                            renderer.prepare_ink(commands, frame, &page, &camera())?,
                        ))
                    });
                    views.inspect_err(|_| renderer.abandon())
                });
                let picture = rig.pass(commands, &stage, |commands| {
                    renderer.draw_ink(commands, &ink_target, &ink);
                    renderer.draw(commands, &target, &text);
                });
                rig.submit(commands);
                (picture.pixels(0), text.stats.glyph_memory > 1 << 20)
            }));
            (pictures, errors)
        };
        let (due, _) = life(-1, vk::Result::SUCCESS);
        let calls = -1 - FUSE.get().0;
        assert!(calls > 60 && !due[0].1 && due[1].1);
        let errors = [vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, vk::Result::ERROR_OUT_OF_HOST_MEMORY];
        let reported = (0..calls).map(|fuse| {
            let (pictures, errors) = life(fuse, errors[fuse as usize % 2]);
            assert!(pictures.iter().zip(&due).all(|(drawn, due)| drawn.0 == due.0), "call {fuse}");
            errors as i64
        });
        // The allocator makes up for a few, from another kind of memory.
        let reported: i64 = reported.sum();
        println!("{calls} calls failed in turn, and {reported} gave errors");
        assert!(reported > calls - 8);
    });
}

#[test]
fn after_a_lost_device_a_new_renderer_draws_the_same_scene() {
    let (mut scene, mut pictures) = (scene_of([Label::new("kept").size(30.0).at([0.0, -30.0, 0.0])]), Vec::new());
    for _ in 0..2 {
        with_rig(false, |rig| {
            let stage = rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_UNORM), false, SIZE);
            let mut painter = rig.painter(faulty_host(rig), stage);
            pictures.push(painter.pixels(&scene, &camera()));
            let added = scene.add(Label::new("lost").size(30.0)).unwrap();
            FUSE.set((0, vk::Result::ERROR_DEVICE_LOST));
            let view = unsafe {
                painter.renderer.prepare(rig.begin(), Frame { recording: 2, finished: 1 }, &scene, &camera())
            };
            assert!(matches!(view, Err(quadink::Error::Vulkan(vk::Result::ERROR_DEVICE_LOST))));
            scene.remove(added).unwrap();
        });
    }
    crate::support::assert_alike(&pictures[1], &pictures[0], 0, "on the new device");
}

/// `QUADINK_SOAK_FRAMES` makes it longer.
#[test]
fn memory_stays_flat_through_edits_new_glyphs_and_new_fonts() {
    let frames: u64 = std::env::var("QUADINK_SOAK_FRAMES").map_or(2000, |count| count.parse().unwrap());
    let (chinese, variable) = (installed("wqy-microhei.ttc").0, installed("Inter-roman.var.ttf").0);
    let (mut random, bytes) =
        (fastrand::Rng::with_seed(3), std::sync::Arc::<[u8]>::from(installed("Cantarell-Thin.otf").1));
    with_rig(false, |rig| {
        let (mut host, mut scene) = (rig.host.clone(), Scene::default());
        (host.allocator, host.glyph_budget, host.threads) = (Some(rig.allocator.clone()), 2 << 20, 1);
        let mut painter = rig.painter(host, rig.stage(TargetInfo::dynamic(Format::R8G8B8A8_UNORM), false, SIZE));
        let mut ids = Vec::from_iter((0..12).map(|_| scene.add(Label::new("")).unwrap()));
        let mut peaks = [[0; 2]; 4];
        for recording in 1..=frames {
            let label = match random.u8(..4) {
                0 => Label::new(ideographs(random.u32(..600), 2)).fonts(chinese.clone()),
                1 => Label::new("ab").fonts(variable.with_axis("wght", random.u16(100..200).into()).unwrap()),
                2 => Label::new("cd").fonts(Font::from_bytes(bytes.clone()).unwrap()),
                _ => Label::new(recording.to_string()).halo(Color::WHITE, Width::Ems(0.1)),
            };
            let label = label.size(6.0 + 60.0 * random.f64()).at([60.0 * random.f64(), -40.0 * random.f64(), 0.0]);
            let id = &mut ids[random.usize(..12)];
            if random.bool() {
                scene.edit(*id, |old| *old = label).unwrap();
            } else {
                scene.remove(*id).unwrap();
                *id = scene.add(label).unwrap();
            }
            let (commands, frame) = (rig.begin(), Frame { recording, finished: recording.saturating_sub(2) });
            let view = unsafe { painter.renderer.prepare(commands, frame, &scene, &camera()) }.unwrap();
            rig.draw_in(commands, &painter.stage, |commands| unsafe {
                painter.renderer.draw(commands, &painter.target, &view)
            });
            rig.submit(commands);
            assert!(view.stats.glyphs() > 0);
            let on_gpu = rig.allocator.lock().unwrap().generate_report().total_allocated_bytes as i64;
            let [cpu, gpu] = &mut peaks[(4 * (recording - 1) / frames) as usize];
            (*cpu, *gpu) = (memory::held().max(*cpu), on_gpu.max(*gpu));
        }
        println!("the most bytes held in each quarter, on the CPU and the GPU: {peaks:?}");
        assert!(peaks[3][0] - peaks[1][0] < 200_000 && peaks[3][1] - peaks[1][1] < 500_000, "{peaks:?}");
    });
}
