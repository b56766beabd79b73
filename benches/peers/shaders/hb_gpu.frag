// Compiled after the source that HarfBuzz hands out. Its stem darkening is left out, as it would count as error.

layout(location = 0) in vec2 sample_at;
layout(location = 1) flat in uint glyph;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.0, 0.0, 0.0, hb_gpu_draw(sample_at, glyph));
}
