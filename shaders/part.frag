#version 450
// The example's flange, shaded, with a line along each edge.

#include "part.glsl"

layout(location = 0) in vec3 v_position;
layout(location = 1) in vec3 v_normal;
layout(location = 2) in float v_across;

layout(location = 0) out vec4 out_color;

void main() {
    vec3 normal = normalize(v_normal);
    vec2 nearest_hole = hole_center(round(atan(v_position.y, v_position.x) * HOLES / TAU));
    float to_hole = distance(v_position.xy, nearest_hole) - HOLE_RADIUS;
    // Distances to the nearest edge, in pixels.
    float from_hole = to_hole / max(fwidth(to_hole), 1e-6);
    float from_edge = min(v_across, 1.0 - v_across) / max(fwidth(v_across), 1e-6);
    if (abs(normal.z) > 0.99) {
        if (to_hole < 0.0) {
            discard;
        }
        from_edge = min(from_edge, from_hole);
    }
    float key = dot(normal, normalize(vec3(-0.35, -0.6, 0.72)));
    float light = 0.66 + 0.26 * key + 0.12 * pow(max(dot(normal, normalize(vec3(-0.3, -0.9, 0.3))), 0.0), 12.0);
    out_color = vec4(mix(vec3(0.16, 0.18, 0.21), vec3(0.88, 0.92, 0.97) * light, smoothstep(0.2, 1.1, from_edge)), 1.0);
}
