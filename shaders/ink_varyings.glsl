// What ink.vert hands to ink.frag. Define VARYING as `out` or `in` first.

// On the surface.
layout(location = 0) VARYING vec2 v_point;
// For the coarse field and the fine: its corner in the page's ems, and its texels an em.
layout(location = 1) flat VARYING vec3 v_coarse;
layout(location = 2) flat VARYING vec3 v_fine;
// Where each field's values start in the heap, or zero for none; and then each one's grid.
layout(location = 3) flat VARYING uvec4 v_starts;
// A drip's length and width, and how much of a letter is written. A drip's top is in v_coarse.xy.
layout(location = 4) flat VARYING vec3 v_shape;
layout(location = 5) flat VARYING vec4 v_color;
