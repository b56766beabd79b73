#version 450
// A glyph from its cells or its area table, a glyph's halo, a stroke glyph, or a rectangle.

#include "footprint.glsl"
#include "edges.glsl"
#include "halo.glsl"
#include "pen.glsl"
#include "output.glsl"

void main() {
    vec2 dx = dFdxFine(v_point);
    vec2 dy = dFdyFine(v_point);
    vec2 width = uintBitsToFloat(extras().xy);
    float coverage;
    if (HAS_BARS && (!HAS_EXTRAS || (flags() & IS_RECTANGLE) != 0)) {
        coverage = square_coverage(v_point, dx, dy, vec2(0.0));
        if (HAS_EXTRAS && width.x > 0.0) {
            coverage -= square_coverage(v_point, dx, dy, width);
        }
    } else if (HAS_EXTRAS && (flags() & IS_HALO) != 0) {
        coverage = halo_coverage(v_point, dx, dy, width.x);
    } else if (HAS_EXTRAS && (flags() & IS_PEN) != 0) {
        coverage = pen_coverage(v_point, dx, dy, unpackUnorm2x16(extras().x) * units_per_cell(), width.y);
    } else {
        coverage = footprint_coverage(v_point, dx, dy);
    }
    write_output(coverage);
}
