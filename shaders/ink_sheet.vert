#version 450
// The sheet's rectangle or, as instance 1, that of its shadow.

#include "ink_page.glsl"
#include "depth.glsl"
#include "grid.glsl"

layout(location = 0) out vec2 v_point;

void main() {
    vec2 side = 2.0 * vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1) - 1.0;
    v_point = side * page.half_size;
    if (gl_InstanceIndex == 1) {
        vec3 longest = shadow_of(sign(page.lift.xy) * page.half_size);
        v_point += side * (abs(longest.xy) + 3.0 * longest.z);
    } else if (COARSE_VERTICES) {
        v_point += step_to_grid(page.clip_from_sheet, v_point, page.clip_per_pixel, 0.01 * page.half_size);
    }
    vec4 clip = (gl_InstanceIndex == 1 ? page.clip_from_ground : page.clip_from_sheet) * vec3(v_point, 1.0);
    gl_Position = vec4(clip.xy, biased_depth(clip, page.depth_bias), clip.w);
}
