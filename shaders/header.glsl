// How a form's grid lies on its glyph.

struct FormHeader {
    vec2 origin;
    vec2 size;
    vec2 squares_per_em;
    uint grid;
    float units_per_cell;
};

const uint HEADER_WORDS = 8;

layout(set = 0, binding = 0, std430) readonly buffer Headers { FormHeader headers[]; };
