// What fragment shaders read: the words of the glyph's form, and where the pixel lies in it.

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };

layout(location = 0) in vec2 v_point;
layout(location = 1) flat in uvec4 v_form;
layout(location = 2) flat in vec4 v_color;

layout(location = 0) out vec4 out_color;

// The first word after the header.
uint form_start() { return v_form.x; }

// Columns and rows.
uvec2 form_grid() { return uvec2(v_form.y & 0xffffu, v_form.y >> 16); }

// Zero for a table.
float units_per_cell() { return uintBitsToFloat(v_form.z); }

// Into how many boxes the pixel is split, across and down.
uvec2 box_counts() { return uvec2(v_form.w & 0xffu, v_form.w >> 8); }
