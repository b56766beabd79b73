// What every shader of the ink path knows of its page. src/render/ink/records.rs says what each member is.

#include "switches.glsl"

struct Page {
    mat3x4 clip_from_sheet;
    mat3x4 clip_from_ground;
    vec4 eye;
    vec3 light;
    float pool;
    vec3 light_color;
    float shininess;
    vec3 ambient;
    float roughness;
    vec3 lift;
    float depth_bias;
    vec2 half_size;
    vec2 maps_per_unit;
    vec2 bricks;
    vec2 noise_origin;
    float texels_per_unit;
    float relief;
    float displacement;
    float wander;
    float stains;
    float streaks;
    float grain;
    uint seed;
    mat2 ems_from_surface;
    float spread;
    float feather;
    float wick;
    float skip;
    float absorption;
    float opacity;
    float emboss;
    float wetness;
    float glow;
    float reach;
    vec2 clip_per_pixel;
};

layout(set = 0, binding = 1, std430) readonly buffer Pages { Page pages[]; };
#define page pages[0]

// Where the shadow of a point of the sheet falls, from that point; and how blurred it is.
vec3 shadow_of(vec2 point) {
    float height = max(dot(page.lift, vec3(point, 1.0)), 0.0);
    return vec3(-page.light.xy / max(page.light.z, 0.35), 0.75) * height;
}
