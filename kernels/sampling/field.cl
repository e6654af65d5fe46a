// Any complex field, scalar or vector, as something to look at.

enum Quantity { INTENSITY, MAGNITUDE, REAL_PART, IMAGINARY_PART, PHASE };
enum Contrast { PLAIN_INTENSITY, TRANSMITTANCE, ABSORBANCE };

// One quantity of direction·E · exp(−2πi · turns). For the intensity and the magnitude, direction.w asks for all of E.
// The phase is in degrees.
// Launch: an item for each WIDTH entries of the image, from 0.
// Reads field, as planes as long as the image: the real and the imaginary part of each component.
// Writes image, in which masked pixels are 0.
kernel void viewField(uint first, uint end, global const float* field, uint components, global const uchar* mask,
                      uint quantity, float4 direction, float turns, global float* image)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const size_t length = end * WIDTH;
    const float weights[3] = {direction.x, direction.y, direction.z};
    Complex part = cartesian(0.0f, 0.0f);
    real wholeIntensity = 0.0f;
    for (uint i = 0; i < components; ++i) {
        const Complex value = loadComplex(field + 2 * i * length + item * WIDTH, length);
        part = sum(part, scaled(weights[i], value));
        wholeIntensity += squaredModulus(value);
    }
    part = product(part, cartesian(cospi(2.0f * turns), -sinpi(2.0f * turns)));
    const real intensity = direction.w != 0.0f ? wholeIntensity : squaredModulus(part);
    real value = intensity;
    if (quantity == MAGNITUDE)
        value = sqrt(intensity);
    else if (quantity == PHASE)
        value = 180.0f * M_1_PI_F * atan2(part.im, part.re);
    else if (quantity != INTENSITY)
        value = quantity == REAL_PART ? part.re : part.im;
    STORE(isMasked(mask + item * WIDTH) ? 0.0f : minimum(value, FLT_MAX), image + item * WIDTH);
}

// A microscope's image as I, as the transmittance I/I₀, or as the absorbance −log₁₀(I/I₀).
// Launch: an item for each entry of the image, from 0.
// Reads intensities, as two planes: I, and I₀ without the particle. Writes image.
kernel void viewImage(uint first, uint end, global const float* intensities, uint contrast, global float* image)
{
    const uint pixel = first + get_global_id(0);
    if (pixel >= end)
        return;
    const float dark = 1e-20f; // where both are dark, their ratio is 1
    const float transmittance = (intensities[pixel] + dark) / (intensities[pixel + end] + dark);
    if (contrast == PLAIN_INTENSITY)
        image[pixel] = intensities[pixel];
    else
        image[pixel] = contrast == TRANSMITTANCE ? transmittance : -log10(transmittance);
}
// Linear sRGB as one float, so that a picture in true colour can be shrunk, scaled and plotted like any other. Its
// value is the greatest of the three, to 0.4%. Its last 15 bits hold the hue: each channel's share of that, as a screen
// encodes it, in five bits. A colour that no screen has loses its negative part.
// Launch: an item for each entry of the image, from 0.
// Reads rgb, as three planes. Writes image.
kernel void viewColor(uint first, uint end, global const float* rgb, global float* image)
{
    const uint pixel = first + get_global_id(0);
    if (pixel >= end)
        return;
    const float3 color = clamp((float3)(rgb[pixel], rgb[pixel + end], rgb[pixel + 2 * (size_t)end]), 0.0f, 1e36f);
    const float greatest = max(max(color.x, color.y), max(color.z, 1e-30f));
    const uint3 hue = convert_uint3(31.0f * powr(color / greatest, 1.0f / 2.2f) + 0.5f);
    image[pixel] = as_float((as_uint(greatest) & ~0x7fffU) | hue.x << 10 | hue.y << 5 | hue.z);
}
