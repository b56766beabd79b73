// The share of a pixel within `width` ems of a glyph's ink, from its signed distance field.
float halo_coverage(vec2 point, vec2 dx, vec2 dy, float width) {
    vec2 on_grid = clamp(point, vec2(0.0), form_grid());
    vec3 field = with_gradient(texel_at(form_start(), form_grid(), on_grid));
    return point == on_grid ? half_plane_coverage(width - field.x, vec2(dot(field.yz, dx), dot(field.yz, dy))) : 0.0;
}
