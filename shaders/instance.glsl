// What vertex shaders read: the plane that some glyphs lie on, and the form that each is drawn from.

#define VARYING out
#include "switches.glsl"
#include "varyings.glsl"
#include "srgb.glsl"

struct FormHeader {
    vec2 origin;
    vec2 size;
    vec2 squares_per_em;
    uint grid;
    float units_per_cell;
};

struct Placement {
    vec4 origin;
    vec4 x_axis;
    vec4 y_axis;
    vec2 margin;
    vec2 width;
    uint color;
    uint content;
    uint first_quad;
    uint flags;
    uint first_cut;
    uint id;
    float depth_bias;
    uint padding;
};

const uint HEADER_WORDS = 8;

layout(set = 0, binding = 0, std430) readonly buffer Headers { FormHeader headers[]; };
layout(set = 0, binding = 1, std430) readonly buffer Placements { Placement placements[]; };

layout(push_constant, std430) uniform Constants {
    vec2 clip_per_pixel;
    vec2 narrowing;
    float depth_step;
} constants;

// A straight-alpha colour in the space that the target blends in.
vec4 target_color(uint rgba) {
    vec4 color = unpackUnorm4x8(rgba);
    return LINEAR_TARGET ? vec4(decode_srgb(color.rgb), color.a) : color;
}

// Moves a vertex toward the eye: a little, or for a negative bias nearly to the near plane, which still clips it.
float biased_depth(vec4 clip, float bias) {
    if (bias < 0.0) {
        return REVERSED_DEPTH ? clip.w - (clip.w - clip.z) * exp2(-14.0) : clip.z * exp2(-24.0);
    }
    float shift = (bias + constants.depth_step) * clip.w + clip.z * exp2(-20.0);
    return REVERSED_DEPTH ? clip.z + shift : clip.z - shift;
}

// Writes every output but v_point, for a vertex at `point` on the placement's plane.
void place(Placement placement, uint form, FormHeader header, vec2 point) {
    // Triangles meet without gaps only if equal points give equal positions, whatever the optimiser prefers.
    precise vec4 clip = placement.origin + placement.x_axis * point.x + placement.y_axis * point.y;
    gl_Position = vec4(clip.xy * constants.narrowing, HAS_DEPTH ? biased_depth(clip, placement.depth_bias) : clip.z, clip.w);
    uint flags = HAS_EXTRAS ? placement.flags : 0;
    v_form = uintBitsToFloat(uvec4(form + HEADER_WORDS, header.grid, floatBitsToUint(header.units_per_cell), flags) | FLOAT_TAGS);
    v_color = target_color(placement.color);
#ifndef LAVAPIPE
    v_extras = HAS_EXTRAS ? uvec4(floatBitsToUint(placement.width), placement.first_cut, placement.id) : uvec4(0);
#endif
}
