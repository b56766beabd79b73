// What vertex shaders read: a glyph in view, the plane that it lies on, and the form that it is drawn from.

#define VARYING out
#include "target.glsl"
#include "varyings.glsl"

struct FormHeader {
    vec2 origin;
    vec2 size;
    vec2 squares_per_em;
    uint grid;
    float units_per_cell;
};

struct Placement {
    vec4 origin;
    vec4 x_axis;
    vec4 y_axis;
    vec2 margin;
    uint color;
    uint boxes;
};

struct Instance {
    vec2 position;
    uint form;
    uint placement;
};

const uint HEADER_WORDS = 8;

layout(set = 0, binding = 0, std430) readonly buffer Headers { FormHeader headers[]; };
layout(set = 0, binding = 1, std430) readonly buffer Placements { Placement placements[]; };
layout(set = 0, binding = 2, std430) readonly buffer Instances { Instance instances[]; };

// Writes every output but v_point, for a vertex at `point`, in ems from the glyph's origin.
void place(Instance instance, Placement placement, FormHeader header, vec2 point) {
    vec2 on_plane = instance.position + point;
    // Triangles meet without gaps only if equal points give equal positions, whatever the optimiser prefers.
    precise vec4 clip = placement.origin + placement.x_axis * on_plane.x + placement.y_axis * on_plane.y;
    gl_Position = clip;
    uvec4 form = uvec4(instance.form + HEADER_WORDS, header.grid, floatBitsToUint(header.units_per_cell), placement.boxes);
    v_form = uintBitsToFloat(form | FLOAT_TAGS);
    v_color = target_color(placement.color);
}
