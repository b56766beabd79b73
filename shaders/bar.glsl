// Text too small to read, as a parallelogram of the same weight.

// In the space of its placement. Each half of a word of `axes` is the upper half of a float.
struct Bar {
    float center[3];
    uint axes[3];
    uint color;
    uint id;
    // In the upper bits, a fraction that is as good as random. The lowest is set if the bar is on top.
    uint chance;
};

const uint BAR_WORDS = 9;
// A bar with less ink than this, in pixels, would be rounded away by an eight-bit attachment.
const float LEAST_INK = 4.0 / 255.0;

layout(set = 0, binding = 3, std430) readonly buffer Bars { Bar bars[]; };

Bar stored_bar(uint at) {
    float center[3] = float[](uintBitsToFloat(heap[at]), uintBitsToFloat(heap[at + 1]), uintBitsToFloat(heap[at + 2]));
    return Bar(center, uint[](heap[at + 3], heap[at + 4], heap[at + 5]), heap[at + 6], heap[at + 7], heap[at + 8]);
}

// The rectangle that a bar is short for. A placement of bars has its third axis where others have a margin and a width.
Placement unpack_bar(Placement space, uint index) {
    Bar bar;
    if ((space.flags & IS_SINGLE) != 0) {
        bar = bars[space.content + index];
    } else {
        bar = stored_bar(space.content + BAR_WORDS * index);
    }
    mat3x4 to_clip = mat3x4(space.x_axis, space.y_axis, vec4(space.margin, space.width));
    vec4 center = space.origin + to_clip * vec3(bar.center[0], bar.center[1], bar.center[2]);
    uvec3 axes = uvec3(bar.axes[0], bar.axes[1], bar.axes[2]);
    vec4 across = to_clip * uintBitsToFloat(axes << 16);
    vec4 up = to_clip * uintBitsToFloat(axes & 0xffff0000u);

    // A bar is too small for perspective to bend it.
    vec3 middle = center.xyz / center.w;
    vec3 x = (across.xyz - middle * across.w) / center.w;
    vec3 y = (up.xyz - middle * up.w) / center.w;
    vec4 pixels = vec4(x.xy, y.xy) / constants.clip_per_pixel.xyxy;
    float area = abs(pixels.x * pixels.w - pixels.y * pixels.z);

    // Of very faint bars only some are drawn, always the same ones, and these grow to carry the weight of the rest.
    float share = area * unpackUnorm4x8(bar.color).a / LEAST_INK;
    bool is_drawn = float(bar.chance >> 8) * exp2(-24.0) < share;
    float growth = is_drawn ? inversesqrt(min(share, 1.0)) : 0.0;
    vec2 margin = is_drawn ? 0.5 * (abs(pixels.zx) + abs(pixels.wy)) / (area * growth) : vec2(0.0);

    // The face that a bar lies on drops by this much across a pixel.
    float slope = is_drawn ? dot(margin, abs(vec2(x.z, y.z))) * growth : 0.0;
    float bias = (bar.chance & 1) != 0 ? -1.0 : slope + space.depth_bias;
    x *= growth;
    y *= growth;
    vec4 origin = vec4(middle - 0.5 * (x + y), 1.0);
    return Placement(origin, vec4(x, 0.0), vec4(y, 0.0), margin, vec2(0.0), bar.color, 0, 0, IS_RECTANGLE, 0, bar.id, bias, 0.0);
}
