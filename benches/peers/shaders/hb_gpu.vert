// Compiled after the source that HarfBuzz hands out.

layout(push_constant) uniform View {
    mat4 clip_from_world;
    vec2 viewport;
};

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 in_glyph;
layout(location = 2) in vec2 outward;
// The baseline's direction, times the font units in a unit of the world.
layout(location = 3) in vec2 along;
layout(location = 4) in uint first_texel;

layout(location = 0) out vec2 sample_at;
layout(location = 1) flat out uint glyph;

void main() {
    vec2 corner = position;
    sample_at = in_glyph;
    hb_gpu_dilate(corner, sample_at, outward, vec4(along, -along.y, along.x), clip_from_world, viewport);
    glyph = first_texel;
    gl_Position = clip_from_world * vec4(corner, 0.0, 1.0);
}
