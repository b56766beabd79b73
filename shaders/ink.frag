#version 450
// Ink on a surface, from a letter's distance fields or a drip's closed form. Lengths are in ems.

#define VARYING in
#include "ink_surface.glsl"
#include "ink_varyings.glsl"
#include "texel.glsl"

layout(location = 0) out vec4 out_color;

// Half the width of the slope round an embossed letter, and of the meniscus of a wet one.
const float BEVEL = 0.022;
// About how far the pen travels in one letter.
const float STROKE_LENGTH = 2.5;

// From one to zero. A smoothstep with its edges swapped is undefined.
#define fade(from, to, value) (1.0 - smoothstep(from, to, value))

Texel texel_of(vec3 frame, uvec2 start_and_grid, vec2 at) {
    vec2 grid = unpack_pair(start_and_grid.y);
    return texel_at(start_and_grid.x, grid, clamp((at - frame.xy) * frame.z, vec2(0.0), grid));
}

// A thread of paint that thins as it runs, and ends in a bead.
vec3 drip_distance(vec2 at) {
    vec2 from_top = at - v_coarse.xy;
    float down = clamp(-from_top.y, -0.02, v_shape.x);
    float sway = 0.004 * sin(23.0 * down + 40.0 * v_coarse.x) * min(8.0 * max(down, 0.0), 1.0);
    float bead = fade(0.0, 0.07, v_shape.x - down);
    float radius = v_shape.y * (0.75 + 1.6 * exp2(-55.0 * max(down, 0.0)) + 0.6 * bead);
    vec2 away = from_top - vec2(sway, -down);
    return vec3(length(away) - radius + max(page.spread, 0.0), away / max(length(away), 1e-6));
}

// The signed distance to the mark, and its gradient. The coarse field reaches far, and the fine one keeps corners.
vec3 mark_distance(vec2 at, bool is_fine) {
    if (v_starts.x == 0) {
        return drip_distance(at);
    }
    vec3 field = with_gradient(texel_of(v_coarse, v_starts.xz, at)) * vec3(1.0, v_coarse.zz);
    if (is_fine && v_starts.y != 0 && abs(field.x) < 0.05) {
        field = mix(with_gradient(texel_of(v_fine, v_starts.yw, at)) * vec3(1.0, v_fine.zz), field, smoothstep(0.035, 0.05, abs(field.x)));
    }
    return field;
}

// How far ahead of the pen a point is.
float unwritten(vec2 at) {
    vec2 corners = unpack_pair(v_starts.z) + 1.0;
    return (interpolate(texel_of(v_coarse, v_starts.xz + uvec2(to_index(corners.x * corners.y), 0), at)) - v_shape.z) * STROKE_LENGTH;
}

// A bright window where the light is, under a sky.
vec3 environment(vec3 direction) {
    vec3 sideways = normalize(vec3(-page.light.y, page.light.x, 1e-4));
    vec2 on_window = abs(vec2(dot(direction, sideways), dot(direction, cross(page.light, sideways))));
    vec2 panes = fade(0.2, 0.3, on_window) * smoothstep(0.005, 0.03, on_window);
    float window = panes.x * panes.y * step(0.0, dot(direction, page.light));
    return 11.0 * window * page.light_color + page.ambient * (0.3 + 2.2 * smoothstep(-0.3, 0.7, direction.y));
}

// The share of a pixel, `width` wide, in which a distance is negative.
float inside(float signed_distance, float width) { return clamp(0.5 - signed_distance / width, 0.0, 1.0); }

void main() {
    mat2 to_ems = page.ems_from_surface;
    vec2 dx = dFdxFine(v_point);
    vec2 dy = dFdyFine(v_point);
    vec2 pixel_x = to_ems * dx;
    vec2 pixel_y = to_ems * dy;
    if (mark_distance(to_ems * v_point, false).x > page.reach) {
        out_color = vec4(0.0);
        return;
    }

    Spot spot = look_at(v_point, dx, dy);
    vec2 at = to_ems * spot.point;
    vec3 field = mark_distance(at, true);
    if (page.emboss != 0.0) {
        // A raised letter is met sooner by the line of sight.
        vec2 slant = normalize(to_ems * spot.view.xy + 1e-9) * length(spot.view.xy) / max(spot.view.z, 0.25);
        vec2 lean = slant * page.emboss * min(page.displacement, 1.0);
        at += lean * fade(-BEVEL, BEVEL, mark_distance(at + 0.5 * lean, false).x - page.spread);
        field = mark_distance(at, true);
    }
    float edge = field.x - page.spread;
    if (v_shape.z < 1.0) {
        edge = max(edge, unwritten(at));
    }
    // The pixel's width across the edge. On a ridge of the field there is no such direction, so it has a floor.
    float pixel = sqrt(abs(determinant(mat2(pixel_x, pixel_y))));
    float width = max(length(vec2(dot(field.yz, pixel_x), dot(field.yz, pixel_y))), 0.5 * pixel);

    // Noise follows the page, so that no two letters match. Three differently frayed edges are laid over one another.
    vec4 fine = noise(at * 0.9, pixel * 0.9);
    vec4 slow = noise(at.yx * 0.047 + 0.5, pixel * 0.047);
    float fray = v_starts.x == 0 ? 0.25 : 1.0;
    float frayed = edge - fray * page.wick * (2.0 * spot.hold - 1.2) + fray * page.feather * (0.9 * slow.w + 0.5 * slow.z);
    vec3 layers = frayed + fray * page.feather * (vec3(0.7 * fine.x + 0.4 * fine.y, fine.y + 0.5 * fine.z, 1.2 * fine.z + fine.w - 0.5));
    // What the noise loses to a large pixel comes back as softness.
    float soft = width + fray * (page.feather * (0.25 + 1.2 * smoothstep(0.004, 0.06, pixel)) + 0.45 * page.wick);
    float coverage = 0.45 * inside(layers.x, soft) + 0.35 * inside(layers.y, soft) + 0.2 * inside(layers.z, soft);

    // Where the ink runs thin it reaches only what stands proud, and it stays darker where it pools at an edge.
    float thin = page.absorption * smoothstep(-0.7, 1.0, 0.75 * slow.y + 0.55 * slow.z + 0.35 * slow.w + 0.3 * fine.x + 0.25 * fine.z);
    thin *= fray * (0.55 + 0.45 * fade(-0.02, 0.0, frayed));
    float bare = 1.0 - smoothstep(0.0, 0.9, spot.hold);
    coverage *= (1.0 - fray * page.skip * bare) * (1.0 - thin * (0.6 + 0.4 * bare + 0.35 * fine.w + 0.25 * fine.y)) * v_color.a;
    coverage = clamp(coverage, 0.0, 1.0);

    float across = clamp(edge / max(BEVEL, width), -1.0, 1.0);
    float slope = 0.75 * (1.0 - across * across) / max(BEVEL, width);
    vec2 outward = normalize(transpose(to_ems) * field.yz + 1e-9) * length(field.yz);
    spot.normal = normalize(spot.normal + vec3(outward * slope * page.emboss, 0.0));
    // The slope round an embossed letter is the surface, lit afresh.
    float relit = page.emboss != 0.0 ? fade(0.8, 1.0, across) : 0.0;
    vec3 bare_light = relit > 0.0 ? for_target(shade(spot)) : vec3(0.0);

    // A paint takes only the shading of the surface's hollows, and a dye takes its colour too.
    float wet = clamp(page.wetness * (1.6 - 0.6 * smoothstep(-0.04, 0.0, edge)) - (1.0 - page.wetness) * 0.3 * (slow.z + 1.0), 0.0, 1.0);
    float brightness = dot(spot.color, vec3(0.3, 0.5, 0.2));
    vec3 paint = v_color.rgb * (0.5 + 0.5 * smoothstep(0.25, 0.75, spot.height)) * (0.84 + 0.16 * smoothstep(0.0, 0.2, brightness));
    spot.color = mix(v_color.rgb * spot.color, paint, page.opacity) * (1.0 - 0.25 * wet);
    spot.shine += 0.06 * page.opacity;
    vec3 lit = shade(spot);
    if (wet > 0.0) {
        // The film smooths the surface, and rounds off at its edge.
        float rim = clamp(1.0 + edge / max(2.0 * BEVEL, width), 0.0, 1.0);
        vec3 film = normalize(vec3(0.4 * spot.normal.xy + 0.7 * outward * rim * min(BEVEL / width, 1.0) + 0.05 * (slow.zw + fine.xy), 1.0));
        float fresnel = 0.045 + 0.955 * pow(1.0 - clamp(dot(film, spot.view), 0.0, 1.0), 5.0);
        lit = mix(lit, environment(reflect(-spot.view, film)), fresnel * wet);
    }

    vec3 halo = vec3(0.0);
    if (page.glow > 0.0) {
        lit += page.glow * (1.1 * v_color.rgb + 0.3 * fade(-0.04, 0.0, edge));
        float beyond = max(edge, 0.0) / (page.reach - max(page.spread, 0.0));
        halo = v_color.rgb * page.glow * v_color.a * fray * exp2(-4.5 * beyond) * fade(0.3, 1.0, beyond) * (0.25 + 1.5 * brightness);
    }
    vec4 under = vec4(bare_light, 1.0) * relit + vec4(LINEAR_TARGET ? halo : 1.5 * halo, 0.0);
    out_color = (vec4(for_target(lit), 1.0) * coverage + under * (1.0 - coverage)) * on_sheet(v_point, dx, dy);
}
