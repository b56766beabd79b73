#version 450
// A glyph from its Loop-Blinn mesh. The edge is where u^2 = v, and a straight one has u = 0.

#include "footprint.glsl"
#include "edges.glsl"
#include "output.glsl"

// 1 where ink has u^2 < v, -1 where it has u^2 > v, 0 in the interior and 2 at a corner.
layout(location = 4) flat in float v_sign;

void main() {
    vec2 uv = v_point;
    vec2 dx = dFdxFine(uv);
    vec2 dy = dFdyFine(uv);
    float coverage = 1.0;
    if (v_sign == 2.0) {
        coverage = footprint_coverage(v_point, dx, dy);
    } else if (v_sign != 0.0) {
        vec2 gradient = 2.0 * uv.x * vec2(dx.x, dy.x) - vec2(dx.y, dy.y);
        // Across a pixel, a curve lies on average this far inside its tangent.
        float u_along_edge = dx.x * gradient.y - dy.x * gradient.x;
        float sag = u_along_edge * u_along_edge / max(12.0 * dot(gradient, gradient), 1e-30);
        coverage = half_plane_coverage((uv.y - uv.x * uv.x - sag) * v_sign, gradient);
    }
    write_output(coverage);
}
