// What fragment shaders read: the words of the glyph's form, and where the pixel lies in it.

#define VARYING in
#include "varyings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };

layout(location = 0) out vec4 out_color;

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

// Into how many boxes the pixel is split, across and down.
uvec2 box_counts() { return uvec2(form().w & 0xffu, form().w >> 8); }
