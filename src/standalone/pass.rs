//! The two render passes: a plain one, and a multisampled one with depth for text over a caller's model.

use std::sync::{Arc, OnceLock};

use ash::vk::{self, ImageUsageFlags as Usage};

use super::Gpu;
use crate::ink::Page;
use crate::vulkan::{Device, Image, Owned};
use crate::{Camera, Color, InkTarget, Renderer, Result, Target, TargetInfo};

/// Something of the caller's, drawn under the text and against the same depth buffer.
///
/// # Safety
/// `draw` records only commands that are valid in the pass, and what they use lasts as long as `self`.
pub unsafe trait Model: Send + Sync {
    /// Whether it needs neither depth nor several samples, and so is drawn in the plain pass, which is quicker.
    fn is_flat(&self) -> bool {
        false
    }

    /// Records the model. Any depth has been cleared to one, and the viewport and scissor are not set.
    ///
    /// # Safety
    /// `commands` is recording on `gpu`, inside the pass that `pass` describes, which holds the camera's viewport.
    unsafe fn draw(&self, gpu: &Gpu, pass: &TargetInfo, commands: vk::CommandBuffer, camera: &Camera) -> Result<()>;
}

/// What lies under the text: a colour, perhaps a model, and any pages of ink.
#[derive(Clone)]
pub struct Backdrop {
    /// What the image is cleared to.
    pub color: Color,
    /// It is kept until the frame has finished.
    pub model: Option<(Arc<dyn Model>, Camera)>,
    /// Drawn after the model, from first to last.
    pub pages: Vec<(Page, Camera)>,
}

impl From<Color> for Backdrop {
    fn from(color: Color) -> Self {
        Self { color, model: None, pages: Vec::new() }
    }
}

pub(super) struct Pass {
    pub target: Target,
    /// Made when first needed.
    pub ink_target: OnceLock<InkTarget>,
    pub info: TargetInfo,
    _handle: Owned<vk::RenderPass>,
}

/// A framebuffer, with the views and the images that only it uses.
pub(super) struct Framebuffer {
    pub handle: Owned<vk::Framebuffer>,
    _views: Vec<Owned<vk::ImageView>>,
    _images: Vec<Image>,
}

impl Pass {
    /// A pass that ends with an image of `format`, which the device must be able to blend on, in `final_layout`.
    pub fn new(
        gpu: &Gpu,
        renderer: &Renderer,
        format: vk::Format,
        final_layout: vk::ImageLayout,
        for_model: bool,
    ) -> Result<Self> {
        let mut info = TargetInfo::new(vk::RenderPass::null(), format);
        if for_model {
            // SAFETY: the physical device is the instance's.
            let able = unsafe {
                gpu.0.instance.raw.get_physical_device_format_properties(gpu.0.physical, vk::Format::D32_SFLOAT)
            };
            // Every device has one of these two formats, and four samples.
            let has_float = able.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT);
            let depth = if has_float { vk::Format::D32_SFLOAT } else { vk::Format::X8_D24_UNORM_PACK32 };
            info = info.depth(depth).samples(vk::SampleCountFlags::TYPE_4);
        }
        let handle = render_pass(&gpu.0.device, &info, final_layout)?;
        info.render_pass = *handle;
        // SAFETY: the pass was made from `info`.
        Ok(Self { target: unsafe { renderer.target(&info)? }, ink_target: OnceLock::new(), info, _handle: handle })
    }

    /// # Safety
    /// `image` is a colour attachment of this size and of the pass's format, and outlives the result.
    pub unsafe fn framebuffer(
        &self,
        device: &Arc<Device>,
        image: vk::Image,
        extent: vk::Extent2D,
    ) -> Result<Framebuffer> {
        let (color, depth) = (self.info.color_formats[0], self.info.depth_format);
        let (mut images, mut views) = (Vec::new(), Vec::new());
        let mut add_view = |image: vk::Image, format: vk::Format| {
            let aspect = if format == depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
            let whole = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            // SAFETY: each image is of the format given with it.
            unsafe {
                device
                    .create_image_view(&info.subresource_range(whole), None)
                    .map(|view| views.push(device.own("attachment", view)))
            }
        };
        add_view(image, color)?;
        if depth != vk::Format::UNDEFINED {
            for (format, usage) in [(color, Usage::COLOR_ATTACHMENT), (depth, Usage::DEPTH_STENCIL_ATTACHMENT)] {
                // SAFETY: `new` chose what the device supports, and the size is that of a valid attachment.
                let image = unsafe { Image::new(device, "multisampled", format, &[extent], self.info.samples, usage)? };
                add_view(image.handle(), format)?;
                images.push(image);
            }
        }
        let handles: Vec<vk::ImageView> = views.iter().map(|view| **view).collect();
        let info = vk::FramebufferCreateInfo::default().render_pass(self.info.render_pass).attachments(&handles);
        // SAFETY: the views are those of the pass's attachments, in order.
        let handle = unsafe {
            device.own(
                "framebuffer",
                device.create_framebuffer(&info.width(extent.width).height(extent.height).layers(1), None)?,
            )
        };
        Ok(Framebuffer { handle, _views: views, _images: images })
    }

    /// For each attachment that the pass may have.
    pub fn clear_values(&self, color: Color) -> [vk::ClearValue; 3] {
        let [r, g, b, alpha] = color.to_array().map(|channel| f32::from(channel) / 255.0);
        let is_linear = crate::vulkan::blends_linear_light(self.info.color_formats[0]);
        let [r, g, b] = if is_linear { color.to_linear().to_array() } else { [r, g, b] }.map(|channel| alpha * channel);
        let color = vk::ClearValue { color: vk::ClearColorValue { float32: [r, g, b, alpha] } };
        [color, color, vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } }]
    }
}

/// The attachments are the image and then, if there is depth, the multisampled colour and the depth.
fn render_pass(
    device: &Arc<Device>,
    info: &TargetInfo,
    final_layout: vk::ImageLayout,
) -> Result<Owned<vk::RenderPass>> {
    use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
    let image = vk::AttachmentDescription::default()
        .format(info.color_formats[0])
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
        .final_layout(final_layout);
    let scratch = image.samples(info.samples).store_op(vk::AttachmentStoreOp::DONT_CARE);
    let layouts =
        [Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL];
    let uses = [0, 1, 2].map(|attachment| vk::AttachmentReference { attachment, layout: layouts[attachment as usize] });
    let subpass = vk::SubpassDescription::default();
    let (attachments, subpass) = if info.depth_format == vk::Format::UNDEFINED {
        (vec![image], subpass.color_attachments(&uses[..1]))
    } else {
        let resolved = image.load_op(vk::AttachmentLoadOp::DONT_CARE);
        (
            vec![
                resolved,
                scratch.final_layout(layouts[1]),
                scratch.format(info.depth_format).final_layout(layouts[2]),
            ],
            subpass.resolve_attachments(&uses[..1]).color_attachments(&uses[1..2]).depth_stencil_attachment(&uses[2]),
        )
    };
    // The image was last drawn on, copied from or acquired, and may be copied from next.
    let drawing = Stage::COLOR_ATTACHMENT_OUTPUT | Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
    let writes = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
    let dependencies = [
        vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(drawing | Stage::TRANSFER)
            .src_access_mask(writes)
            .dst_stage_mask(drawing)
            .dst_access_mask(writes | Access::COLOR_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_READ),
        vk::SubpassDependency::default()
            .dst_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(Stage::TRANSFER)
            .dst_access_mask(Access::TRANSFER_READ),
    ];
    let subpasses = [subpass];
    let info =
        vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses).dependencies(&dependencies);
    // SAFETY: the description is complete.
    Ok(unsafe { device.own("pass", device.create_render_pass(&info, None)?) })
}
