// What is fixed when a pipeline is built. src/render/target.rs sets them.

// The attachment blends in linear light: its format is sRGB or floating point.
layout(constant_id = 0) const bool LINEAR_TARGET = false;
layout(constant_id = 1) const bool MULTISAMPLED = false;
layout(constant_id = 2) const bool HAS_DEPTH = false;
layout(constant_id = 3) const bool REVERSED_DEPTH = false;
// A pipeline leaves out what none of its quads needs.
layout(constant_id = 4) const bool HAS_TABLE = true;
layout(constant_id = 5) const bool HAS_CELLS = true;
layout(constant_id = 6) const bool HAS_BARS = true;
// Split pixels, halos, pens, rectangles and section planes.
layout(constant_id = 7) const bool HAS_EXTRAS = true;
// The device rounds vertices to fewer than eight bits of a pixel, and may have only four.
layout(constant_id = 8) const bool COARSE_VERTICES = false;

// A placement's flags: five bits each for the boxes across and down a pixel, these, and then the count of its cuts.
const uint IS_HALO = 1u << 10;
const uint IS_RECTANGLE = 1u << 11;
const uint IS_SINGLE = 1u << 12;
const uint IS_BARS = 1u << 13;
const uint IS_PEN = 1u << 14;
const uint IS_SOLID = 1u << 15;
const uint IS_PATCHES = 1u << 16;
const uint CUTS_SHIFT = 17;
