// For devices with COARSE_VERTICES, where rounding a vertex would drag the picture with it.

// The step on a plane from `point` to one that needs no rounding. It is zero if it would pass `most`, as when seen edge on.
vec2 step_to_grid(mat3x4 plane, vec2 point, vec2 clip_per_pixel, vec2 most) {
    precise vec4 clip = plane[2] + plane[0] * point.x + plane[1] * point.y;
    vec2 grid = clip_per_pixel / 16.0;
    precise vec2 rounded = round(clip.xy / (clip.w * grid)) * grid;
    mat2 rates = mat2(plane[0].xy - rounded * plane[0].w, plane[1].xy - rounded * plane[1].w);
    precise vec2 step = inverse(rates) * (rounded * clip.w - clip.xy);
    return clip.w > 0.0 && all(lessThan(abs(step), max(most, 1e-30))) ? step : vec2(0.0);
}
