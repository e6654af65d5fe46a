// From the sample's expected photons to what the detector records: background, point spread and noise.
// Each kernel is launched with an item for each entry of the image, and leaves masked pixels 0.

// Adds a background that depends on the angle alone. `table` has photons per steradian, before polarisation, at
// `steps` + 1 equal steps of |u − ẑ| from 0 to 2.
kernel void addBackground(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                          global const float* image, global float* result, Polarization polarization,
                          global const float* table, uint steps)
{
    const uint item = first + get_global_id(0); // here an item is WIDTH entries
    if (item >= end)
        return;
    const uint pixel = item * WIDTH;
    global const Panel* panel = panelOf(pixel, panels, panelCount);
    const Vec r = plus(pixelCorners(pixel, panel), broadcast(0.5f * (panel->fast.xyz + panel->slow.xyz)));
    const real inverseDistance = inverseSqrt(dotProduct(r, r));
    const Vec u = times(inverseDistance, r);
    const real position = minimum(0.5f * steps * squareRoot(dotProduct(deflection(u), deflection(u))), steps - 0.001f);
    const bits below = toBits(position);
    const real photons = mix(gather(table, below), gather(table, below + 1), position - toReal(below)) *
                         polarizationFactor(polarization, u) * panel->volume * inverseDistance * inverseDistance *
                         inverseDistance;
    STORE(toInteger(LOAD(mask + pixel)) != 0 ? 0.0f : LOAD(image + pixel) + photons, result + pixel);
}

// Convolves each panel along fast, or else along slow, with weights[0 … radius] and their mirror image.
kernel void blur(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                 global const float* image, global float* result, global const float* weights, int radius,
                 uint alongFast)
{
    const uint index = first + get_global_id(0);
    if (index >= end)
        return;
    global const Panel* panel = panelOf(index, panels, panelCount);
    const int at = alongFast ? (index - panel->start) % panel->width : (index - panel->start) / panel->width;
    const int count = alongFast ? panel->width : panel->height;
    const int stride = alongFast ? 1 : panel->width;
    float sum = 0.0f;
    for (int step = max(-radius, -at); step <= min(radius, count - 1 - at) && at < count; ++step)
        sum += weights[abs(step)] * image[(int)index + step * stride];
    result[index] = index - panel->start >= panel->width * panel->height || (mask[index] && !alongFast) ? 0.0f : sum;
}

// Philox2x32-10 (Salmon and others, SC11): two uniform numbers in (0, 1) from a counter and a key.
INLINE float2 philox(uint2 counter, uint key)
{
    for (int round = 0; round < 10; ++round, key += 0x9e3779b9U) {
        const ulong product = (ulong)0xd256d193U * counter.x;
        counter = (uint2)((uint)(product >> 32) ^ key ^ counter.y, (uint)product);
    }
    return min((convert_float2(counter) + 0.5f) * 0x1p-32f, 1.0f - 0x1p-24f);
}

// By inversion from the upper tail, where a float is fine enough for the rare photon of a dark pixel.
INLINE int fewPhotons(float mean, float uniform)
{
    float probability = exp(-mean);
    float beyond = mean < 0.01f ? mean * (1.0f - mean * (0.5f - mean / 6.0f)) : 1.0f - probability;
    int count = 0;
    while (uniform < beyond && (count < mean || probability > 1e-8f)) {
        probability *= mean / ++count;
        beyond -= probability;
    }
    return count;
}

// log P(mean + excess), by Stirling's series, arranged so that nothing large cancels.
INLINE float logPoisson(float mean, float excess)
{
    const float count = mean + excess;
    if (count < 0.5f)
        return -mean;
    const float x = excess / mean;
    const float deviance = fabs(x) < 0.1f
                               ? x * x * (0.5f - x * (1.0f / 6.0f - x * (1.0f / 12.0f - x * (0.05f - x / 30.0f))))
                               : (1.0f + x) * log(1.0f + x) - x;
    return -mean * deviance - 0.5f * log(2.0f * M_PI_F * count) -
           (1.0f - 1.0f / (30.0f * count * count)) / (12.0f * count);
}

// Hörmann's transformed rejection (Insurance Math. Econom. 12, 39, 1993), for a mean of 10 or more. It works in
// differences from ⌊mean⌋, so that large counts keep their last digits.
INLINE long manyPhotons(float mean, uint2 counter, uint key)
{
    const float b = 0.931f + 2.53f * sqrt(mean);
    const float a = -0.059f + 0.02483f * b;
    const float fraction = mean - floor(mean);
    for (int attempt = 0; attempt < 64; ++attempt, ++counter.y) {
        const float2 uniform = philox(counter, key);
        const float u = uniform.x - 0.5f;
        const float edge = 0.5f - fabs(u);
        const float step = floor((2.0f * a / edge + b) * u + fraction + 0.43f);
        if ((edge >= 0.07f && uniform.y <= 0.9277f - 3.6224f / (b - 2.0f)) ||
            (step >= -floor(mean) && (edge >= 0.013f || uniform.y <= edge) &&
             log(uniform.y * (1.1239f + 1.1328f / (b - 3.4f)) / (a / (edge * edge) + b)) <=
                 logPoisson(mean, step - fraction)))
            return (long)mean + (long)step;
    }
    return (long)mean;
}

// Draws each pixel's count, which depends on the key, the frame and the pixel alone, and limits it to `most`.
kernel void countPhotons(uint first, uint end, global const float* image, global float* result, global int* counts,
                         uint key, uint frame, int most)
{
    const uint index = first + get_global_id(0);
    if (index >= end)
        return;
    const float mean = min(image[index], 4e9f);
    const uint2 counter = (uint2)(index, frame * 64);
    const long count = mean < 10.0f ? fewPhotons(mean, philox(counter, key).x) : manyPhotons(mean, counter, key);
    counts[index] = min(count, (long)most);
    result[index] = counts[index];
}
