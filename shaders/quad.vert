#version 450
// One quad a glyph, rectangle or bar: its box, grown to take in every pixel that it can tint.

#include "instance.glsl"

// Says what each of 32 quads is, with a bit for those that start a placement and one for those that are bars.
struct Stretch {
    uint placements_before;
    uint starts;
    uint bars_before;
    uint bars;
};

struct Bar {
    vec2 center;
    float depth;
    float depth_bias;
    uint x_axis;
    uint y_axis;
    uint color;
    uint id;
};

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };
layout(set = 0, binding = 2, std430) readonly buffer Stretches { Stretch stretches[]; };
layout(set = 0, binding = 3, std430) readonly buffer Bars { Bar bars[]; };

// Each half of the word is the upper half of a float.
vec2 unpack_axis(uint word) { return uintBitsToFloat(uvec2(word << 16, word & 0xffff0000u)); }

// The rectangle that a bar is short for.
Placement unpack_bar(Bar bar) {
    vec2 x = unpack_axis(bar.x_axis);
    vec2 y = unpack_axis(bar.y_axis);
    vec2 margin = 0.5 * vec2(abs(y.x) + abs(y.y), abs(x.x) + abs(x.y)) / abs(x.x * y.y - x.y * y.x);
    x *= constants.clip_per_pixel;
    y *= constants.clip_per_pixel;
    vec4 origin = vec4(bar.center - 0.5 * (x + y), bar.depth, 1.0);
    return Placement(origin, vec4(x, 0, 0), vec4(y, 0, 0), margin, vec2(0), bar.color, 0, 0, IS_RECTANGLE, 0, bar.id, bar.depth_bias, 0);
}

void main() {
    uint quad = gl_VertexIndex >> 2;
    Stretch stretch = stretches[quad >> 5];
    uint bit = 1u << (quad & 31);
    uint so_far = bit | (bit - 1);

    Placement placement;
    if (HAS_BARS && (!HAS_EXTRAS || (stretch.bars & bit) != 0)) {
        placement = unpack_bar(bars[stretch.bars_before + bitCount(stretch.bars & so_far) - 1]);
    } else {
        placement = placements[stretch.placements_before + bitCount(stretch.starts & so_far) - 1];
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
    vec2 margin = MULTISAMPLED ? 2.5 * placement.margin : placement.margin;
    vec2 corner = vec2(gl_VertexIndex & 1, (gl_VertexIndex >> 1) & 1);
    vec2 point = corner * (header.size + 2.0 * margin) - margin;
    v_point = point * header.squares_per_em;
    place(placement, form, header, position + header.origin + point);
}
