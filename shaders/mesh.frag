#version 450
// A glyph from its Loop-Blinn mesh. The edge is where u² = v, and a straight one has u = 0.

#include "target.glsl"
#include "footprint.glsl"

// 1 where ink has u² < v, -1 where it has u² > v, 0 in the interior and 2 at a corner.
layout(location = 3) flat in float v_sign;

// The share of a pixel in which a linear function is positive, given its value at the centre and its gradient.
// The share grows at a steady rate until the edge passes a corner of the pixel, and as a parabola after that.
float half_plane_coverage(float value, vec2 gradient) {
    vec2 slope = max(abs(gradient), 1e-20);
    float steep = max(slope.x, slope.y);
    float shallow = min(slope.x, slope.y);
    float depth = min(abs(value), 0.5 * (steep + shallow));
    float past_corner = max(depth - 0.5 * (steep - shallow), 0.0);
    return 0.5 + sign(value) * (depth - 0.5 * past_corner * min(past_corner / shallow, 1.0)) / steep;
}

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
    out_color = paint(v_color, coverage);
}
