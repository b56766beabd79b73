// What the vertex shaders hand to the fragment shaders. Define VARYING as `out` or `in` first.

// Among the cells or texels, or Loop-Blinn coordinates.
layout(location = 0) VARYING vec2 v_point;

// lavapipe draws an upright quad as one rectangle, at half the cost of two triangles, but only if no input is flat.
// It also interpolates equal values without error, which Vulkan does not promise. Not for perspective: its clipper
// then spoils them.
#ifdef LAVAPIPE
#define CONSTANT noperspective
#else
#define CONSTANT flat
#endif

// The first word after the header, the grid, the units in a cell, and the flags.
layout(location = 1) CONSTANT VARYING vec4 v_form;
layout(location = 2) CONSTANT VARYING vec4 v_color;
#ifndef LAVAPIPE
// The width of a halo, a pen or a frame, the first cut, and the label's id.
layout(location = 3) flat VARYING uvec4 v_extras;
#endif

// Makes the bits of v_form's integers those of normal floats.
const uvec4 FLOAT_TAGS = uvec4(1, 1, 0, 1) << 29;
