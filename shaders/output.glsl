// From a pixel's coverage to what is written: its colour, or with IDS defined its label.

#include "srgb.glsl"

// Section planes, each as a signed distance in pixels.
layout(set = 0, binding = 4, std430) readonly buffer Cuts { vec4 cuts[]; };

#ifdef IDS
layout(location = 0) out uint out_id;
#else
layout(location = 0) out vec4 out_color;
#endif

// The premultiplied output for a pixel that is partly covered.
vec4 paint(vec4 color, float coverage) {
    float alpha = color.a * clamp(coverage, 0.0, 1.0);
    if (LINEAR_TARGET) {
        // Blending in linear light would thin dark text and fatten light text. These are the alphas that give the
        // encoded blend of black over white and of white over black.
        vec3 decoded = decode_srgb(vec3(1.0 - alpha, alpha, 0.0));
        float lightness = sqrt(dot(color.rgb, vec3(0.2126, 0.7152, 0.0722)));
        alpha = mix(1.0 - decoded.x, decoded.y, lightness);
    }
    return vec4(color.rgb * alpha, alpha);
}

void write_output(float coverage) {
    if (HAS_EXTRAS) {
        coverage = (flags() & IS_SOLID) != 0 ? 1.0 : coverage;
        for (uint cut = 0; cut < flags() >> CUTS_SHIFT; cut++) {
            coverage *= clamp(dot(cuts[extras().z + cut].xyz, vec3(gl_FragCoord.xy, 1.0)) + 0.5, 0.0, 1.0);
        }
    }
#ifdef IDS
    // Low enough for hairlines and small text to be found.
    if (coverage < 0.1 || v_color.a == 0.0) {
        discard;
    }
    out_id = extras().w;
#else
    out_color = paint(v_color, coverage);
#endif
}
