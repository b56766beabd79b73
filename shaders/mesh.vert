#version 450
// A vertex of a glyph's Loop-Blinn mesh.

#include "instance.glsl"

struct MeshVertex {
    vec2 position;
    vec2 uv;
};

layout(set = 0, binding = 0, std430) readonly buffer Vertices { MeshVertex vertices[]; };

layout(location = 4) flat out float v_sign;

void main() {
    Placement placement = placements[gl_InstanceIndex];
    MeshVertex vertex = vertices[gl_VertexIndex >> 2];
    if (COARSE_VERTICES) {
        // The gradients of u and v follow the vertex.
        MeshVertex gradients = vertices[(gl_VertexIndex >> 2) + 1];
        vec2 step = step_to_grid(placement, vertex.position);
        vertex = MeshVertex(vertex.position + step, vertex.uv + step * mat2(gradients.position, gradients.uv));
    }
    v_point = vertex.uv;
    v_sign = float((gl_VertexIndex & 3) - 1);
    place(placement, placement.content, headers[placement.content / HEADER_WORDS], vertex.position);
}
