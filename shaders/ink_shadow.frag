#version 450
// A sheet's shadow: its rectangle moved away from the light and blurred, and the ambient light that it keeps off.

#include "ink_page.glsl"

layout(location = 0) in vec2 v_point;
layout(location = 0) out vec4 out_color;

float blurred_sheet(vec2 point, float blur) {
    vec2 inside = smoothstep(-1.0, 1.0, (page.half_size - abs(point)) / max(blur, 1e-9));
    return inside.x * inside.y;
}

void main() {
    vec3 shadow = shadow_of(clamp(v_point, -page.half_size, page.half_size));
    float kept = (1.0 - 0.5 * blurred_sheet(v_point - shadow.xy, shadow.z)) * (1.0 - 0.3 * blurred_sheet(v_point, 3.0 * shadow.z));
    out_color = vec4(0.0, 0.0, 0.0, 1.0 - (LINEAR_TARGET ? kept * kept : kept));
}
