// What a target fixes when its pipelines are built, and the colour that follows from it.

// The attachment blends in linear light: its format is sRGB or floating point.
layout(constant_id = 0) const bool LINEAR_TARGET = false;
layout(constant_id = 1) const bool MULTISAMPLED = false;

vec3 decode_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

// A straight-alpha colour in the space that the target blends in.
vec4 target_color(uint rgba) {
    vec4 color = unpackUnorm4x8(rgba);
    return LINEAR_TARGET ? vec4(decode_srgb(color.rgb), color.a) : color;
}

// The premultiplied output for a pixel that is partly covered.
vec4 paint(vec4 color, float coverage) {
    float alpha = color.a * clamp(coverage, 0.0, 1.0);
    if (LINEAR_TARGET) {
        // Blending in linear light would thin dark text and fatten light text. These are the alphas that give the
        // encoded blend of black over white and of white over black, by a cubic within 0.005 of the sRGB curve.
        vec2 encoded = vec2(1.0 - alpha, alpha);
        vec2 decoded = encoded * (0.02 + encoded * (0.66 + 0.32 * encoded));
        float lightness = sqrt(dot(color.rgb, vec3(0.2126, 0.7152, 0.0722)));
        alpha = mix(1.0 - decoded.x, decoded.y, lightness);
    }
    return vec4(color.rgb * alpha, alpha);
}
