#version 450
// A lit surface with no ink on it.

#include "ink_surface.glsl"

layout(location = 0) in vec2 v_point;
layout(location = 0) out vec4 out_color;

void main() {
    vec2 dx = dFdxFine(v_point);
    vec2 dy = dFdyFine(v_point);
    out_color = vec4(for_target(shade(look_at(v_point, dx, dy))), 1.0) * on_sheet(v_point, dx, dy);
}
