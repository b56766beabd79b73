// The viewport, and the bias that keeps text clear of the face that it lies on.

layout(push_constant, std430) uniform Constants {
    vec2 clip_per_pixel;
    vec2 narrowing;
    float depth_step;
} constants;

// Moves a vertex toward the eye: a little, or for a negative bias nearly to the near plane, which still clips it.
float biased_depth(vec4 clip, float bias) {
    if (!HAS_DEPTH) {
        return clip.z;
    }
    if (bias < 0.0) {
        return REVERSED_DEPTH ? clip.w - (clip.w - clip.z) * exp2(-14.0) : clip.z * exp2(-24.0);
    }
    float shift = (bias + constants.depth_step) * clip.w + clip.z * exp2(-20.0);
    return REVERSED_DEPTH ? clip.z + shift : clip.z - shift;
}
