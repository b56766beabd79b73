#version 450
// One quad a glyph, rectangle or bar: its box, grown to take in every pixel that it can tint.

#include "instance.glsl"

// Has a bit for each of 32 quads, set for those that start a placement.
struct Stretch {
    uint placements_before;
    uint starts;
};

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };
layout(set = 0, binding = 2, std430) readonly buffer Stretches { Stretch stretches[]; };

#include "bar.glsl"

void main() {
    uint quad = gl_VertexIndex >> 2;
    Stretch stretch = stretches[quad >> 5];
    Placement placement = placements[stretch.placements_before + bitCount(stretch.starts << (31 - (quad & 31))) - 1];
    if (HAS_BARS && (!HAS_EXTRAS || (placement.flags & IS_BARS) != 0)) {
        placement = unpack_bar(placement, quad - placement.first_quad);
    }

    FormHeader header = FormHeader(vec2(0.0), vec2(1.0), vec2(1.0), 0, 0.0);
    uint form = placement.content;
    vec2 position = vec2(0.0);
    if (!HAS_BARS || (placement.flags & IS_RECTANGLE) == 0) {
        if ((placement.flags & IS_SINGLE) == 0) {
            // A run has three words a glyph: its position and its form.
            uint glyph = placement.content + 3 * (quad - placement.first_quad);
            position = uintBitsToFloat(uvec2(heap[glyph], heap[glyph + 1]));
            form = heap[glyph + 2];
        }
        header = headers[form / HEADER_WORDS];
    }

    // With several samples, a tinted pixel must lie wholly in the quad and not just have its centre there.
    vec2 margin = (MULTISAMPLED ? 2.5 : COARSE_VERTICES ? 1.125 : 1.0) * placement.margin;
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
    vec2 whole = corner * (header.size + 2.0 * margin) - margin;
    vec2 point = whole;
    if (HAS_CELLS && (placement.flags & IS_PATCHES) != 0) {
        uint sides = heap[placement.first_cut + quad - placement.first_quad];
        uvec2 cell = uvec2(sides, sides >> 8) >> (16 * uvec2(corner)) & 0xffu;
        // Only the sides on the grid's border keep their margin.
        bvec2 is_outer = equal(cell, uvec2(corner) * uvec2(header.grid & 0xffffu, header.grid >> 16));
        point = mix(vec2(cell) / header.squares_per_em, whole, is_outer);
        if (MULTISAMPLED) {
            // A patch would lose samples at its sides, so the first is the whole quad and the others are empty.
            point = quad == placement.first_quad ? whole : vec2(0.0);
        }
    }
    if (COARSE_VERTICES) {
        point += step_to_grid(placement, position + header.origin + point);
    }
    v_point = point * header.squares_per_em;
    place(placement, form, header, position + header.origin + point);
}
