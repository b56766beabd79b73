// The area of ink in an upright box, from a summed-area table.

// The area below and left of a point, in texels.
float area_before(vec2 point) {
    return interpolate(texel_at(form_start(), form_grid(), clamp(point, vec2(0.0), form_grid())));
}

// `center` and `sides` are in texels.
float table_coverage(vec2 center, vec2 sides) {
    vec2 low = center - 0.5 * sides;
    vec2 high = center + 0.5 * sides;
    float area = area_before(high) - area_before(vec2(low.x, high.y)) - area_before(vec2(high.x, low.y)) + area_before(low);
    return area / (sides.x * sides.y);
}
