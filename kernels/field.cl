// Any complex field, scalar or vector, as something to look at.

enum Quantity { INTENSITY, MAGNITUDE, REAL_PART, IMAGINARY_PART, PHASE };

// The field is planes as long as the image: the real and the imaginary part of each component. What is shown is its
// part along `along`; or, for the intensity and the magnitude if along.w is set, all of it. It is first advanced by
// `turns` periods of exp(−iωt). The phase is in degrees.
// Launch: an item for each WIDTH entries of the image.
kernel void viewField(uint first, uint end, global const float* field, uint components, global const uchar* mask,
                      uint quantity, float4 along, float turns, global float* image)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const size_t length = end * WIDTH;
    const float weights[3] = {along.x, along.y, along.z};
    Complex part = cartesian(0.0f, 0.0f);
    real all = 0.0f;
    for (uint i = 0; i < components; ++i) {
        const Complex value = loadComplex(field + 2 * i * length + item * WIDTH, length);
        part = sum(part, scaled(weights[i], value));
        all += squaredModulus(value);
    }
    part = product(part, cartesian(cospi(2.0f * turns), -sinpi(2.0f * turns)));
    const real intensity = along.w != 0.0f ? all : squaredModulus(part);
    real value = intensity;
    if (quantity == MAGNITUDE)
        value = sqrt(intensity);
    else if (quantity == PHASE)
        value = 180.0f * M_1_PI_F * atan2(part.im, part.re);
    else if (quantity != INTENSITY)
        value = quantity == REAL_PART ? part.re : part.im;
    STORE(toInteger(LOAD(mask + item * WIDTH)) != 0 ? 0.0f : value, image + item * WIDTH);
}

// A microscope's image is two planes: the intensity I, and I₀ without the particle. `contrast` chooses I (0), I/I₀ (1)
// or −log₁₀(I/I₀) (2). Where both are dark, their ratio counts as 1.
kernel void viewImage(uint first, uint end, global const float* intensities, uint contrast, global float* image)
{
    const uint pixel = first + get_global_id(0);
    if (pixel >= end)
        return;
    const float ratio = (intensities[pixel] + 1e-20f) / (intensities[pixel + end] + 1e-20f);
    image[pixel] = contrast == 0 ? intensities[pixel] : contrast == 1 ? ratio : -log10(ratio);
}
