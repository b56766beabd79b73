//! Facts about formats.

use ash::vk::Format;

/// Whether an attachment of this format holds linear light as far as blending is concerned.
pub(crate) fn blends_linear_light(format: Format) -> bool {
    matches!(
        format,
        Format::R8G8B8A8_SRGB
            | Format::B8G8R8A8_SRGB
            | Format::A8B8G8R8_SRGB_PACK32
            | Format::R8G8B8_SRGB
            | Format::B8G8R8_SRGB
            | Format::R16G16B16_SFLOAT
            | Format::R16G16B16A16_SFLOAT
            | Format::R32G32B32_SFLOAT
            | Format::R32G32B32A32_SFLOAT
            | Format::B10G11R11_UFLOAT_PACK32
            | Format::E5B9G9R9_UFLOAT_PACK32
    )
}
