// The bolt holes of the example's flange.

const float TAU = 6.28318531;
const float HOLES = 6.0;
const float HOLE_RADIUS = 4.5;

vec2 hole_center(float index) { return 45.0 * vec2(cos(index * TAU / HOLES), sin(index * TAU / HOLES)); }
