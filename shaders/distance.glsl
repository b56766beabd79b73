// A glyph's signed distance field.

// The distance to the outline in ems, negative in the ink, and then its gradient for each texel.
vec3 signed_distance(vec2 point) {
    Texel texel = texel_at(clamp(point, vec2(0.0), form_grid()));
    vec2 rise = texel.right - texel.left;
    vec2 across = texel.left + rise * texel.fraction.x;
    return vec3(interpolate(texel), mix(rise.x, rise.y, texel.fraction.y), across.y - across.x);
}

// The share of a pixel within `width` ems of the ink.
float halo_coverage(vec2 point, vec2 dx, vec2 dy, float width) {
    vec3 field = signed_distance(point);
    bool is_on_grid = point == clamp(point, vec2(0.0), form_grid());
    return is_on_grid ? half_plane_coverage(width - field.x, vec2(dot(field.yz, dx), dot(field.yz, dy))) : 0.0;
}
