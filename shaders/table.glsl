// The area of ink in an upright box, from a summed-area table.

// The area below and left of a point, in texels. It is interpolated here because filtering floats is optional in Vulkan.
float area_before(vec2 point) {
    vec2 grid = form_grid();
    vec2 inside = clamp(point, vec2(0.0), grid);
    vec2 texel = min(floor(inside), grid - 1.0);
    vec2 fraction = inside - texel;
    uint below = form_start() + to_index(texel.y * (grid.x + 1.0) + texel.x);
    uint above = below + to_index(grid.x + 1.0);
    vec2 left = uintBitsToFloat(uvec2(heap[below], heap[above]));
    vec2 right = uintBitsToFloat(uvec2(heap[below + 1], heap[above + 1]));
    vec2 across = mix(left, right, fraction.x);
    return mix(across.x, across.y, fraction.y);
}

// `center` and `sides` are in texels.
float table_coverage(vec2 center, vec2 sides) {
    vec2 low = center - 0.5 * sides;
    vec2 high = center + 0.5 * sides;
    float area = area_before(high) - area_before(vec2(low.x, high.y)) - area_before(vec2(high.x, low.y)) + area_before(low);
    return area / (sides.x * sides.y);
}
