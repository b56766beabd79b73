// A pixel's coverage, from upright boxes that stand for its footprint on the glyph.

#include "form.glsl"
#include "cells.glsl"
#include "table.glsl"

// The box has the same spread along each axis as the parallelogram with sides dx and dy.
vec2 box_sides(vec2 dx, vec2 dy) {
    // The floor is for a glyph so large that neighbouring pixels round to one point.
    return sqrt(max(dx * dx + dy * dy, 1e-12));
}

float box_coverage(vec2 center, vec2 sides) {
    bool is_table = HAS_TABLE && (!HAS_CELLS || units_per_cell() == 0.0);
    return is_table ? table_coverage(center, sides) : cells_coverage(center, sides);
}

// dx and dy are the steps to the next pixels.
float footprint_coverage(vec2 center, vec2 dx, vec2 dy) {
    if (!HAS_EXTRAS) {
        return box_coverage(center, box_sides(dx, dy));
    }
    // One box would blur a slanting sliver, so the pixel is split.
    uvec2 counts = box_counts();
    vec2 share = 1.0 / vec2(counts);
    vec2 sides = box_sides(dx * share.x, dy * share.y);
    vec2 part = vec2(0.5);
    float sum = 0.0;
    for (uint left = counts.x * counts.y; left != 0; left--) {
        vec2 offset = part * share - 0.5;
        sum += box_coverage(center + dx * offset.x + dy * offset.y, sides);
        part = part.x + 1.0 < float(counts.x) ? vec2(part.x + 1.0, part.y) : vec2(0.5, part.y + 1.0);
    }
    return sum * share.x * share.y;
}
