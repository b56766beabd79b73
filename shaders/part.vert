#version 450
// The example's flange, in millimetres: bands of revolution about its axis, then one for each bolt hole.

#include "part.glsl"

layout(push_constant) uniform Constants { mat4 clip_from_world; };

layout(location = 0) out vec3 v_position;
layout(location = 1) out vec3 v_normal;
// Runs from 0 to 1 across a band.
layout(location = 2) out float v_across;

// Radius and height, round the section.
const vec2 PROFILE[11] = vec2[](
    vec2(14, 0), vec2(60, 0), vec2(60, 10.5), vec2(58.5, 12), vec2(28, 12), vec2(25, 15),
    vec2(25, 38.5), vec2(23.5, 40), vec2(15.5, 40), vec2(14, 38.5), vec2(14, 0));
const int BANDS = 10;
const float SEGMENTS = 128.0;

void main() {
    int band = gl_InstanceIndex;
    bool is_hole = band >= BANDS;
    vec2 from = is_hole ? vec2(HOLE_RADIUS, 12.0) : PROFILE[band];
    vec2 to = is_hole ? vec2(HOLE_RADIUS, 0.0) : PROFILE[band + 1];
    vec2 center = is_hole ? hole_center(float(band - BANDS)) : vec2(0.0);

    float angle = TAU * fract(float(gl_VertexIndex >> 1) / SEGMENTS);
    vec2 outward = vec2(cos(angle), sin(angle));
    v_across = float(gl_VertexIndex & 1);
    vec2 point = v_across == 0.0 ? from : to;
    vec2 along = normalize(to - from);
    v_position = vec3(center + outward * point.x, point.y);
    v_normal = vec3(outward * along.y, -along.x);
    gl_Position = clip_from_world * vec4(v_position, 1.0);
}
