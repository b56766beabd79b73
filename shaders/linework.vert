#version 450
// The viewer's lines and filled triangles, each from six vertices. A line is a pixel wide, on a quad with room for its ramp.

struct Piece {
    float points[6];
    // An alpha of zero marks a line.
    uint color;
};

layout(set = 0, binding = 0, std430) readonly buffer Pieces { Piece pieces[]; };
layout(push_constant) uniform Constants {
    vec2 origin;
    vec2 pixels_per_unit;
    vec2 clip_per_pixel;
};

// The colour, and the distance from the middle of the line in pixels.
layout(location = 0) out vec4 v_paint;

vec2 pixel_of(Piece piece, int point) { return (vec2(piece.points[2 * point], piece.points[2 * point + 1]) - origin) * pixels_per_unit; }

void main() {
    Piece piece = pieces[gl_VertexIndex / 6];
    int corner = gl_VertexIndex % 6;
    vec4 color = unpackUnorm4x8(piece.color);
    vec2 from = pixel_of(piece, 0);
    vec2 to = pixel_of(piece, 1);
    vec2 pixel = corner == 1 ? to : corner == 2 ? pixel_of(piece, 2) : from;
    float side = 0.0;
    if (color.a == 0.0) {
        // Corners 0, 1, 2 and then 3, 2, 1 of a strip.
        int strip = corner < 3 ? corner : 6 - corner;
        vec2 along = from == to ? vec2(0.0) : normalize(to - from);
        side = float(2 * (strip & 1) - 1);
        pixel = (strip < 2 ? from : to) + side * vec2(-along.y, along.x);
    }
    v_paint = vec4(color.rgb, side);
    gl_Position = vec4(pixel * clip_per_pixel, 0.0, 1.0);
}
