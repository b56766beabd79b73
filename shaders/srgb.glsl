// From encoded sRGB to linear light.
vec3 decode_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

// From linear light to encoded sRGB, within half of an eight-bit step. Square roots are far cheaper than pow in software.
vec3 encode_srgb(vec3 c) {
    vec3 root = sqrt(c);
    vec3 fourth = sqrt(root);
    return mix(12.92 * c, -0.08012 + 0.31293 * fourth + 0.81642 * root - 0.04962 * c, greaterThan(c, vec3(0.0031308)));
}
