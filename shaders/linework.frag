#version 450
// The viewer's lines and filled triangles.

layout(location = 0) in vec4 v_paint;
layout(location = 0) out vec4 out_color;

void main() { out_color = vec4(v_paint.rgb, 1.0) * max(1.0 - abs(v_paint.a), 0.0); }
