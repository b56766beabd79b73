#version 450
// A glyph from its cells or its area table.

#include "target.glsl"
#include "footprint.glsl"

void main() {
    out_color = paint(v_color, footprint_coverage(v_point, dFdxFine(v_point), dFdyFine(v_point)));
}
