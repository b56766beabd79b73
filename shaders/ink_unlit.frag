#version 450
// A surface as a plain textured quad.

#include "ink_surface.glsl"

layout(location = 0) in vec2 v_point;
layout(location = 0) out vec4 out_color;

void main() {
    vec3 root = texture(diffuse_map, v_point * page.maps_per_unit + 0.5).rgb;
    out_color = vec4(for_target(root * root), 1.0);
}
