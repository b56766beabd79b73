// What vertex shaders read: the plane that some glyphs lie on, and the form that each is drawn from.

#define VARYING out
#include "switches.glsl"
#include "varyings.glsl"
#include "srgb.glsl"
#include "header.glsl"
#include "depth.glsl"
#include "grid.glsl"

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
    float pen_pixels;
};

layout(set = 0, binding = 1, std430) readonly buffer Placements { Placement placements[]; };

// A straight-alpha colour in the space that the target blends in.
vec4 target_color(uint rgba) {
    vec4 color = unpackUnorm4x8(rgba);
    return LINEAR_TARGET ? vec4(decode_srgb(color.rgb), color.a) : color;
}

vec2 step_to_grid(Placement placement, vec2 point) {
    return step_to_grid(mat3x4(placement.x_axis, placement.y_axis, placement.origin), point, constants.clip_per_pixel, placement.margin);
}

// Writes every output but v_point, for a vertex at `point` on the placement's plane.
void place(Placement placement, uint form, FormHeader header, vec2 point) {
    // Triangles meet without gaps only if equal points give equal positions, whatever the optimiser prefers.
    precise vec4 clip = placement.origin + placement.x_axis * point.x + placement.y_axis * point.y;
    gl_Position = vec4(clip.xy * constants.narrowing, biased_depth(clip, placement.depth_bias), clip.w);
    uint flags = HAS_EXTRAS ? placement.flags : 0;
    v_form = uintBitsToFloat(uvec4(form + HEADER_WORDS, header.grid, floatBitsToUint(header.units_per_cell), flags) | FLOAT_TAGS);
    v_color = target_color(placement.color);
#ifndef LAVAPIPE
    // A pen has three measures, so its radii share a word.
    uvec2 pen = uvec2(packUnorm2x16(placement.width), floatBitsToUint(placement.pen_pixels));
    uvec2 width = (flags & IS_PEN) != 0 ? pen : floatBitsToUint(placement.width);
    v_extras = HAS_EXTRAS ? uvec4(width, placement.first_cut, placement.id) : uvec4(0);
#endif
}
