// Coverage from straight edges.

// The share of a pixel in which a linear function is positive, given its value at the centre and its gradient.
// The share grows at a steady rate until the edge passes a corner of the pixel, and as a parabola after that.
float half_plane_coverage(float value, vec2 gradient) {
    vec2 slope = max(abs(gradient), 1e-20);
    float steep = max(slope.x, slope.y);
    float shallow = min(slope.x, slope.y);
    float depth = min(abs(value), 0.5 * (steep + shallow));
    float past_corner = max(depth - 0.5 * (steep - shallow), 0.0);
    return 0.5 + sign(value) * (depth - 0.5 * past_corner * min(past_corner / shallow, 1.0)) / steep;
}

// The share of a pixel within the unit square, less a border of `inset`. It is exact but for pixels at a corner.
float square_coverage(vec2 point, vec2 dx, vec2 dy, vec2 inset) {
    vec2 from_low = point - inset;
    vec2 from_high = point + inset - 1.0;
    vec2 gradient_x = vec2(dx.x, dy.x);
    vec2 gradient_y = vec2(dx.y, dy.y);
    float across = half_plane_coverage(from_low.x, gradient_x) - half_plane_coverage(from_high.x, gradient_x);
    float up = half_plane_coverage(from_low.y, gradient_y) - half_plane_coverage(from_high.y, gradient_y);
    return across * up;
}
