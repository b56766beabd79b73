// A surface's maps and their lighting, in its own coordinates. The surface and its ink both use this, and so agree.

#include "ink_page.glsl"
#include "srgb.glsl"

layout(set = 0, binding = 3) uniform sampler2D diffuse_map;
layout(set = 0, binding = 4) uniform sampler2D relief_map;
layout(set = 0, binding = 5) uniform sampler2D noise_table;

const float NOISE_TEXELS = 512.0;
// The height of the relief that lies in the surface's plane.
const float FACE = 0.8;

// Four layers of simplex noise from -1 to 1, with 8, 21, 53 and 128 cells a unit. What is finer than a pixel, which is
// `pixel` units wide, is averaged away.
vec4 noise(vec2 point, float pixel) {
    vec2 skewed = point + 0.366025 * (point.x + point.y) + page.noise_origin;
    return 2.0 * textureLod(noise_table, skewed, log2(1.4 * pixel * NOISE_TEXELS)) - 1.0;
}

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// A whole number as bits to hash; lavapipe does a cast lane by lane.
uint whole(float number) { return floatBitsToUint(number + 12582912.0); }

// Smooth noise along a line, from -1 to 1.
float streak(float along) {
    float cell = floor(along);
    vec2 ends = vec2(ivec2(hash(whole(cell) + page.seed) >> 16, hash(whole(cell + 1.0) + page.seed) >> 16));
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, along - cell)) / 32768.0 - 1.0;
}

// Nearly a sine, with a period of 1.
vec4 wave(vec4 x) {
    vec4 t = 2.0 * fract(x) - 1.0;
    return 4.0 * t * (1.0 - abs(t));
}

// Four layers of broad blotches: crossed waves, bent by a third. In software they cost less than a read of the noise table.
vec4 blotches(vec2 point) {
    const vec4 ALONG = vec4(0.23, 0.26, -1.15, -3.6);
    const vec4 ACROSS = vec4(0.11, 0.61, 1.27, 1.3);
    vec4 a = ALONG * point.x + ACROSS * point.y + vec4(3.0, 7.0, 13.0, 29.0) * page.noise_origin.x;
    vec4 b = ALONG * point.y - ACROSS * point.x + vec4(5.0, 11.0, 17.0, 23.0) * page.noise_origin.y;
    vec4 bend = wave(0.387 * a + 0.271 * b);
    return wave(a + 0.47 * bend + 0.2 * bend.xxyz) * wave(0.83 * b - 0.41 * bend + 0.3 * bend.yxxy);
}

// A place on the maps, which are mirrored by `flip`, and two random bytes for the brick there.
struct Place {
    vec2 uv;
    vec2 flip;
    vec2 chance;
};

// Each brick of a wall is any of the map's, any way up, and each course is shifted a little.
Place place_on_maps(vec2 uv) {
    if (page.bricks.x == 0.0) {
        return Place(uv, vec2(1.0), vec2(0.0));
    }
    vec2 at = uv * page.bricks;
    float course = floor(at.y);
    at.x += 0.5 * course + 0.14 * fract(course * course * 0.618);
    vec2 brick = floor(at);
    uint bits = hash(whole(brick.x) + 0x9e3779b9u * whole(course) + page.seed);
    vec4 random = unpackUnorm4x8(bits);
    vec2 flip = 1.0 - vec2(ivec2(bits & 1u, (bits >> 8) & 1u)) * 2.0;
    return Place((floor(random.xy * page.bricks) + 0.5 + (at - brick - 0.5) * flip) / page.bricks, flip, 2.0 * random.zw - 1.0);
}

// What is seen at a pixel.
struct Spot {
    // Where the line of sight meets the relief, and the way back along it.
    vec2 point;
    vec3 view;
    // A pixel's width.
    float pixel;
    vec3 color;
    float shine;
    vec3 normal;
    float height;
    float hold;
    // The share of the direct light that gets here.
    float light;
};

// dx and dy are the steps to the next pixels.
Spot look_at(vec2 point, vec2 dx, vec2 dy) {
    Spot spot;
    spot.view = normalize(page.eye.xyz - vec3(point, 0.0) * page.eye.w);
    // Between the footprint's length, which would blur a slanting view, and its width, which would sparkle.
    float area = abs(dx.x * dy.y - dx.y * dy.x);
    spot.pixel = sqrt(mix(area, max(dot(dx, dx), dot(dy, dy)), 0.4));
    float level = log2(spot.pixel * page.texels_per_unit) - 0.3;
    // One level is half the work of two, and enough to find a height. The rest blends two only near their border.
    float one_level = max(round(level), 0.0);
    float map_level = floor(level) + clamp(5.0 * fract(level) - 2.0, 0.0, 1.0);

    vec2 uv = point * page.maps_per_unit + 0.5;
    vec4 slow = blotches(uv * vec2(1.0, 0.5)) * clamp(vec4(11.0, 9.6, 8.3, 7.0) - level, 0.0, 1.0);
    uv += page.wander * vec2(slow.x + 0.3 * slow.z, 2.0 * slow.y);

    Place place = place_on_maps(uv);
    // From one unit of height to the next, the line of sight moves this far over the surface.
    vec2 parallax = spot.view.xy / max(spot.view.z, 0.25) * page.relief * page.displacement;
    float reach = length(parallax) / spot.pixel;
    vec2 shift = vec2(0.0);
    if (reach > 3.0) {
        // Looking half way down first finds the wall of a hollow, and not the floor that it hides.
        vec2 midway = place.uv - 0.22 * parallax * page.maps_per_unit * place.flip;
        shift = parallax * (textureLod(relief_map, midway, one_level).z - FACE) * smoothstep(3.0, 6.0, reach) * 0.8;
        place = place_on_maps(uv + shift * page.maps_per_unit);
    }
    spot.point = point + shift;

    vec4 diffuse = textureLod(diffuse_map, place.uv, map_level);
    vec4 relief = textureLod(relief_map, place.uv, map_level);
    vec2 tilt = (2.0 * relief.xy - 1.0) * place.flip;
    spot.color = diffuse.rgb * diffuse.rgb * (1.0 + page.stains * (0.6 * slow.x + 0.6 * slow.y + 0.4 * slow.z + 0.3 * slow.w));
    spot.shine = diffuse.a;
    spot.height = relief.z;
    spot.hold = relief.w;
    // Tints fade out before a brick or a streak is as small as a pixel.
    float nearness = clamp(7.0 - level, 0.0, 1.0);
    vec3 tint = place.chance.x * vec3(0.27, 0.27, 0.24) + place.chance.y * vec3(0.0, 0.1, 0.16);
    spot.color *= 1.0 + tint * nearness * smoothstep(0.4, 0.55, relief.z);
    if (page.streaks > 0.0) {
        // Fine streaks and broad ones.
        vec2 threads = vec2(43.0, 25.0) * uv + vec2(0.0, 5000.0);
        float near = clamp(6.0 - level, 0.0, 1.0) * (streak(threads.x) + streak(threads.y));
        float far = clamp(8.0 - level, 0.0, 1.0) * (streak(0.23 * threads.x + 0.3 * slow.y) + streak(0.23 * threads.y + 0.3 * slow.x));
        spot.color *= 1.0 + page.streaks * (0.6 * near + 0.4 * far);
    }
    if (level < 0.0 && page.grain > 0.0) {
        // The maps have run out of detail.
        float scale = page.texels_per_unit / 90.0;
        vec4 grain = noise(spot.point * scale, spot.pixel * scale) * page.grain * min(-0.6 * level, 1.0);
        tilt += 0.26 * grain.zw;
        spot.color *= 1.0 + 0.2 * (grain.w + 0.6 * grain.z);
        spot.hold = clamp(spot.hold + 0.8 * grain.w * spot.hold * (1.0 - spot.hold), 0.0, 1.0);
    }
    spot.normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.01)));

    // The pool lies a little toward the light, and the middle of the surface gets exactly the light's colour.
    vec2 pool = 0.35 * page.light.xy;
    vec2 from_pool = point / page.pool - pool;
    spot.light = (1.0 + dot(pool, pool)) / (1.0 + dot(from_pool, from_pool));
    // Ground that is higher, a little toward the light, casts a shadow.
    vec2 toward = page.light.xy / max(page.light.z, 0.3) * page.relief * 0.4;
    bool is_deep = page.relief * page.texels_per_unit > 4.0;
    // From afar the hollows are averaged away, but their shade is not.
    spot.light *= is_deep ? 1.0 - 0.2 * length(page.light.xy) * smoothstep(0.0, 3.5, level) : 1.0;
    if (is_deep && relief.z < FACE - 0.12) {
        float blocker = textureLod(relief_map, place_on_maps(uv + (shift + toward) * page.maps_per_unit).uv, one_level).z;
        spot.light *= 1.0 - 0.92 * smoothstep(0.12, 0.36, blocker - relief.z);
    }
    return spot;
}

// Oren-Nayar plus Blinn-Phong, in linear light.
vec3 shade(Spot spot) {
    float facing_light = max(dot(spot.normal, page.light), 0.0);
    float facing_view = max(dot(spot.normal, spot.view), 0.0);
    float variance = page.roughness * page.roughness;
    // The cosine of the azimuth between the two directions, times the sines of their angles from the normal.
    float alike = max(dot(page.light, spot.view) - facing_light * facing_view, 0.0);
    float diffuse = 1.0 - 0.5 * variance / (variance + 0.33)
        + 0.45 * variance / (variance + 0.09) * alike / max(max(facing_light, facing_view), 0.05);
    float highlight = spot.shine * pow(max(dot(spot.normal, normalize(page.light + spot.view)), 1e-4), page.shininess);
    return spot.color * page.ambient + (spot.color * diffuse + highlight) * page.light_color * facing_light * spot.light;
}

// Linear light, as the target wants it.
vec3 for_target(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return LINEAR_TARGET ? color : encode_srgb(color);
}

// The share of a pixel that is on the sheet.
float on_sheet(vec2 point, vec2 dx, vec2 dy) {
    vec2 inside = clamp((page.half_size - abs(point)) * inversesqrt(dx * dx + dy * dy + 1e-30), 0.0, 1.0);
    return inside.x * inside.y;
}
