#version 450
// One quad for each letter and each drip.

#define VARYING out
#include "ink_page.glsl"
#include "ink_varyings.glsl"
#include "header.glsl"
#include "depth.glsl"
#include "grid.glsl"
#include "srgb.glsl"

struct Mark {
    vec2 origin;
    vec2 drip;
    uint coarse;
    uint fine;
    float written;
    uint color;
};

const uint NONE = 0xffffffffu;
// How far the coarse field reaches beyond the ink, in ems.
const float FIELD_REACH = 0.375;

layout(set = 0, binding = 2, std430) readonly buffer Marks { Mark marks[]; };

void main() {
    Mark mark = marks[gl_VertexIndex >> 2];
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
    vec2 low = mark.origin - vec2(0.03, mark.drip.x + 0.03);
    vec2 high = mark.origin + 0.03;
    v_coarse = vec3(mark.origin, 0.0);
    v_fine = vec3(0.0);
    v_starts = uvec4(0);
    if (mark.coarse != NONE) {
        FormHeader header = headers[mark.coarse / HEADER_WORDS];
        v_coarse = vec3(mark.origin + header.origin, header.squares_per_em.x);
        v_starts.xz = uvec2(mark.coarse + HEADER_WORDS, header.grid);
        low = v_coarse.xy + FIELD_REACH;
        high = v_coarse.xy + header.size - FIELD_REACH;
    }
    if (mark.fine != NONE) {
        FormHeader header = headers[mark.fine / HEADER_WORDS];
        v_fine = vec3(mark.origin + header.origin, header.squares_per_em.x);
        v_starts.yw = uvec2(mark.fine + HEADER_WORDS, header.grid);
    }
    v_shape = vec3(mark.drip, mark.written);
    vec4 color = unpackUnorm4x8(mark.color);
    v_color = vec4(decode_srgb(color.rgb), color.a);
    v_point = inverse(page.ems_from_surface) * mix(low - page.reach, high + page.reach, corner);
    if (COARSE_VERTICES) {
        v_point += step_to_grid(page.clip_from_sheet, v_point, page.clip_per_pixel, vec2(0.01 / length(page.ems_from_surface[0])));
    }
    vec4 clip = page.clip_from_sheet * vec3(v_point, 1.0);
    gl_Position = vec4(clip.xy, biased_depth(clip, page.depth_bias), clip.w);
}
