// What fragment shaders read: the words of the glyph's form, and where the pixel lies in it.

#define VARYING in
#include "switches.glsl"
#include "varyings.glsl"
#include "texel.glsl"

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
