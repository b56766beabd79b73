// What fragment shaders read: the words of the glyph's form, and where the pixel lies in it.

#define VARYING in
#include "switches.glsl"
#include "varyings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };

vec2 unpack_pair(uint word) { return vec2(ivec2(word & 0xffffu, word >> 16)); }

// A whole number below 2^23, as an integer. Adding 2^23 leaves it in the low bits; lavapipe does a cast lane by lane.
uint to_index(float whole) { return floatBitsToUint(whole + 8388608.0) & 0x7fffffu; }

uvec4 form() { return floatBitsToUint(v_form) & ~FLOAT_TAGS; }

// The first word after the header.
uint form_start() { return form().x; }

// Columns and rows.
vec2 form_grid() { return unpack_pair(form().y); }

// Zero for a table.
float units_per_cell() { return uintBitsToFloat(form().z); }

uint flags() { return form().w; }

// Into how many boxes the pixel is split, across and down.
uvec2 box_counts() { return uvec2(flags(), flags() >> 5) & 31u; }

#ifdef LAVAPIPE
uvec4 extras() { return uvec4(0); }
#else
uvec4 extras() { return v_extras; }
#endif

// The values at the corners of a texel of a table or a distance field, and a point's place within it.
struct Texel {
    vec2 left;
    vec2 right;
    vec2 fraction;
};

// `point` must be within the grid. The values are interpolated by hand because filtering floats is optional in Vulkan.
Texel texel_at(vec2 point) {
    vec2 grid = form_grid();
    vec2 corner = min(floor(point), grid - 1.0);
    uint below = form_start() + to_index(corner.y * (grid.x + 1.0) + corner.x);
    uint above = below + to_index(grid.x + 1.0);
    vec2 left = uintBitsToFloat(uvec2(heap[below], heap[above]));
    return Texel(left, uintBitsToFloat(uvec2(heap[below + 1], heap[above + 1])), point - corner);
}

float interpolate(Texel texel) {
    vec2 across = mix(texel.left, texel.right, texel.fraction.x);
    return mix(across.x, across.y, texel.fraction.y);
}
