// Reading grids of numbers from the heap.

layout(set = 0, binding = 0, std430) readonly buffer Heap { uint heap[]; };

vec2 unpack_pair(uint word) { return vec2(ivec2(word & 0xffffu, word >> 16)); }

// A whole number below 2^23, as an integer. Adding 2^23 leaves it in the low bits; lavapipe does a cast lane by lane.
uint to_index(float whole) { return floatBitsToUint(whole + 8388608.0) & 0x7fffffu; }

// The same, but under `count` even if it is not a number, which a clamp of floats does not promise.
uint index_under(float count, float whole) { return min(to_index(whole), to_index(count - 1.0)); }

// The values at the corners of a texel of a table or a distance field, and a point's place within it.
struct Texel {
    vec2 left;
    vec2 right;
    vec2 fraction;
};

// `point` must be within the grid. The values are interpolated by hand because filtering floats is optional in Vulkan.
Texel texel_at(uint start, vec2 grid, vec2 point) {
    vec2 corner = min(floor(point), grid - 1.0);
    uint below = start + index_under(grid.y * (grid.x + 1.0) - 1.0, corner.y * (grid.x + 1.0) + corner.x);
    uint above = below + to_index(grid.x + 1.0);
    vec2 left = uintBitsToFloat(uvec2(heap[below], heap[above]));
    return Texel(left, uintBitsToFloat(uvec2(heap[below + 1], heap[above + 1])), point - corner);
}

float interpolate(Texel texel) {
    vec2 across = mix(texel.left, texel.right, texel.fraction.x);
    return mix(across.x, across.y, texel.fraction.y);
}

// The value, and then its gradient for each texel.
vec3 with_gradient(Texel texel) {
    vec2 rise = texel.right - texel.left;
    vec2 across = texel.left + rise * texel.fraction.x;
    return vec3(interpolate(texel), mix(rise.x, rise.y, texel.fraction.y), across.y - across.x);
}
