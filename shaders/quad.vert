#version 450
// One quad a glyph: the box of its ink, grown to take in every pixel that the ink can tint.

#include "instance.glsl"

void main() {
    Instance instance = instances[gl_VertexIndex >> 2];
    Placement placement = placements[instance.placement];
    FormHeader header = headers[instance.form / HEADER_WORDS];

    // With several samples, a tinted pixel must lie wholly in the quad and not just have its centre there.
    vec2 margin = MULTISAMPLED ? 2.5 * placement.margin : placement.margin;
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
    vec2 point = corner * (header.size + 2.0 * margin) - margin;
    v_point = point * header.squares_per_em;
    place(instance, placement, header, header.origin + point);
}
