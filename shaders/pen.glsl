// The share of a pixel that a pen covers as it follows the centre lines listed in its cell. src/glyph/pen.rs has the layout.

vec2 heap_point(uint at) { return uintBitsToFloat(uvec2(heap[at], heap[at + 1])); }

// From the origin to the nearest point of a quadratic that turns only a little, and its direction there.
vec4 nearest_on(vec2 from, vec2 control, vec2 to) {
    vec2 chord = to - from;
    vec2 first = 2.0 * (control - from);
    vec2 bend = chord - first;
    float t = clamp(-dot(from, chord) / max(dot(chord, chord), 1e-20), 0.0, 1.0);
    vec2 tangent;
    for (int pass = 0; pass < 2; pass++) {
        tangent = first + 2.0 * t * bend;
        t = clamp(t - dot(from + t * (first + t * bend), tangent) / max(dot(tangent, tangent), 1e-20), 0.0, 1.0);
    }
    return vec4(from + t * (first + t * bend), tangent);
}

// The pen is an upright ellipse on the glyph, with radii of `in_cells`, grown by `in_pixels` on the screen.
// Only the nearest line counts, so strokes blend once where they meet.
float pen_coverage(vec2 point, vec2 dx, vec2 dy, vec2 in_cells, float in_pixels) {
    mat2 to_pixels = inverse(mat2(dx, dy));
    mat2 ellipse = mat2(to_pixels[0] * in_cells.x, to_pixels[1] * in_cells.y);
    // Distance is measured in a space where the pen and a pixel together are round. This is the square root of a 2x2 matrix.
    mat2 spread = ellipse * transpose(ellipse);
    float area = abs(determinant(ellipse));
    mat2 root = (spread + mat2(area)) * inversesqrt(spread[0][0] + spread[1][1] + 2.0 * area + 1e-20);
    mat2 from_pixels = inverse(root + mat2(in_pixels + 0.5));
    mat2 from_cells = from_pixels * to_pixels;

    vec2 cell = clamp(floor(point), vec2(0.0), form_grid() - 1.0);
    uint index = form_start() + index_under(form_grid().x * form_grid().y, cell.y * form_grid().x + cell.x);
    vec4 nearest = vec4(1e3, 0.0, 0.0, 0.0);
    for (uint entry = heap[index], end = heap[index + 1]; entry < end; entry++) {
        uint piece = form_start() + heap[form_start() + entry];
        vec4 found = nearest_on(
            from_cells * (heap_point(piece) - point),
            from_cells * (heap_point(piece + 2) - point),
            from_cells * (heap_point(piece + 4) - point));
        nearest = dot(found.xy, found.xy) < dot(nearest.xy, nearest.xy) ? found : nearest;
    }

    // On the line itself, its direction gives the normal.
    vec2 away = dot(nearest.xy, nearest.xy) > 1e-4 ? nearest.xy : vec2(-nearest.w, nearest.z + 1e-9);
    vec2 normal = away * from_pixels;
    float gap = abs(dot(nearest.xy, away)) * inversesqrt(dot(normal, normal));
    normal = normalize(normal);
    float radius = length(normal * ellipse) + in_pixels;
    return half_plane_coverage(radius - gap, normal) - half_plane_coverage(-radius - gap, normal);
}
