#version 330 core
// Photons to colour, as app/figure/colormap.cpp does it for exports.

uniform sampler2D picture;
uniform sampler2D colors;
uniform ivec2 size;    // of the picture, which may fill only part of its texture
uniform vec2 origin;   // where the screen's lower left corner is on the picture
uniform vec2 stride;   // picture pixels for each screen pixel, rightwards and upwards
uniform bool shrinks;  // whether that is more than one
uniform int scale;     // 0 linear, 1 square root, 2 logarithmic
uniform vec2 range;    // the lower end, and the inverse of the span, as the scale measures them
uniform float knee; // if above 0, the logarithmic scale is signed, and linear below this
uniform bool veil;     // whether faint pixels let what is beneath show through
uniform bool inColor;  // whether the last 15 bits of each value are its hue
uniform vec4 maskColor;
uniform vec4 groundColor;

out vec4 color;

float at(vec2 point)
{
    return texelFetch(picture, clamp(ivec2(point), ivec2(0), size - 1), 0).r;
}

float stronger(float one, float other)
{
    return min(one, other) > -0.5e38 && one + other < 0.0 ? min(one, other) : max(one, other);
}

void main()
{
    vec2 point = origin + stride * gl_FragCoord.xy;
    float photons;
    if (shrinks) {
        // A screen pixel takes the brightest of the two by two at most whose centres it covers, so no spot is lost.
        vec2 reach = 0.5 * abs(stride) - 0.5;
        photons = stronger(stronger(at(point - reach), at(point + reach)),
                           stronger(at(point + vec2(reach.x, -reach.y)), at(point + vec2(-reach.x, reach.y))));
    } else {
        photons = at(point);
    }
    float size = min(abs(photons), 1e37);
    float measure = scale == 0 ? photons
        : scale == 1 ? sign(photons) * sqrt(size)
        : knee > 0.0 ? sign(photons) * asinh(min(size / knee, 1e18))
        : log2(max(photons, 1.175e-38));
    bool isData = photons > -0.5e38;
    int index = int(255.0 * clamp((measure - range.x) * range.y, 0.0, 1.0) + 0.5);
    color = isData ? texelFetch(colors, ivec2(index, 0), 0) : photons > -1.5e38 ? maskColor : groundColor;
    if (inColor && isData)
        color.rgb = vec3(uvec3(floatBitsToUint(photons)) >> uvec3(10, 5, 0) & 31u) * float(index) / (31.0 * 255.0);
    if (veil)
        color *= isData ? float(index) / 255.0 : 0.0;
}
