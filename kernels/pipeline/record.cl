// From the sample's expected photons to what the detector records: point spread and noise.

// Half of a separable convolution within each panel: result[i] = Σ weights[|j|] · image[i + j] for |j| ≤ radius, along
// fast or else along slow. What falls off a panel is lost.
// Launch: an item for each entry of the image; first along fast, then along slow.
// Reads image. Writes result, in which masked pixels are 0 after the second half.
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
    const bool isPadding = index - panel->start >= panel->width * panel->height;
    result[index] = isPadding || (mask[index] && !alongFast) ? 0.0f : sum;
}

// Philox2x32-10 (Salmon and others, SC11): two uniform numbers in (0, 1) from a counter and a key.
INLINE float2 philox(uint2 counter, uint key)
{
    const int rounds = 10;
    const uint multiplier = 0xd256d193U;
    const uint keyStep = 0x9e3779b9U; // 2³² over the golden ratio
    for (int round = 0; round < rounds; ++round, key += keyStep) {
        const ulong product = (ulong)multiplier * counter.x;
        counter = (uint2)((uint)(product >> 32) ^ key ^ counter.y, (uint)product);
    }
    return min((convert_float2(counter) + 0.5f) * 0x1p-32f, BELOW_ONE);
}

#define REJECTION_MEAN 10.0f // from which on Hörmann's method holds
#define MOST_ATTEMPTS 64     // of that method, each with a counter of its own; most succeed
#define MOST_MEAN 4e9f       // so far above the largest int that every count saturates

// A Poisson count by inversion from the upper tail, where a float is fine enough for the rare photon of a dark pixel.
INLINE int poissonByInversion(float mean, float uniform)
{
    const float seriesLimit = 0.01f; // below it 1 − exp(−mean) cancels
    const float negligible = 1e-8f;  // ends the search, should rounding keep the tail above `uniform`
    float probability = exp(-mean);
    float tail = mean < seriesLimit ? mean * (1.0f - mean * (0.5f - mean / 6.0f)) : 1.0f - probability;
    int count = 0;
    while (uniform < tail && (count < mean || probability > negligible)) {
        probability *= mean / ++count;
        tail -= probability;
    }
    return count;
}

// (1 + x)·ln(1 + x) − x
INLINE float deviance(float x)
{
    const float seriesLimit = 0.1f; // below it the closed form cancels
    if (fabs(x) < seriesLimit)
        return x * x * (0.5f - x * (1.0f / 6.0f - x * (1.0f / 12.0f - x * (1.0f / 20.0f - x / 30.0f))));
    return (1.0f + x) * log(1.0f + x) - x;
}

// The logarithm of the probability of n = mean + excess, by Stirling's series, arranged so that nothing large cancels:
//     −mean · deviance(excess/mean) − ½ ln 2πn − 1/(12n) + 1/(360n³).
INLINE float logPoisson(float mean, float excess)
{
    const float n = mean + excess;
    if (n < 0.5f)
        return -mean;
    return -mean * deviance(excess / mean) - 0.5f * log(2.0f * M_PI_F * n) -
           (1.0f - 1.0f / (30.0f * n * n)) / (12.0f * n);
}

// A Poisson count by transformed rejection with squeeze: algorithm PTRS of Hörmann (Insurance Math. Econom. 12, 39,
// 1993), whose symbols and fitted constants these are. It works in differences from ⌊mean⌋, so that large counts keep
// their last digits.
INLINE long poissonByRejection(float mean, uint2 counter, uint key)
{
    const float b = 0.931f + 2.53f * sqrt(mean);
    const float a = -0.059f + 0.02483f * b;
    const float vR = 0.9277f - 3.6224f / (b - 2.0f);
    const float fraction = mean - floor(mean);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; ++attempt, ++counter.y) {
        const float2 uniform = philox(counter, key);
        const float u = uniform.x - 0.5f;
        const float v = uniform.y;
        const float uS = 0.5f - fabs(u);
        const float step = floor((2.0f * a / uS + b) * u + fraction + 0.43f); // the count, less ⌊mean⌋
        if (uS >= 0.07f && v <= vR) // the squeeze, which accepts most without a logarithm
            return (long)mean + (long)step;
        const bool isPossible = step >= -floor(mean) && (uS >= 0.013f || v <= uS);
        if (!isPossible)
            continue;
        const float inverseAlpha = 1.1239f + 1.1328f / (b - 3.4f);
        if (log(v * inverseAlpha / (a / (uS * uS) + b)) <= logPoisson(mean, step - fraction))
            return (long)mean + (long)step;
    }
    return (long)mean;
}

// counts = min(a Poisson count whose mean is the image's, most). It depends on the key, the frame and the pixel alone.
// Launch: an item for each entry of the image.
// Reads image. Writes counts, and the same as floats to result.
kernel void countPhotons(uint first, uint end, global const float* image, global float* result, global int* counts,
                         uint key, uint frame, int most)
{
    const uint index = first + get_global_id(0);
    if (index >= end)
        return;
    const float mean = min(image[index], MOST_MEAN);
    const uint2 counter = (uint2)(index, frame * MOST_ATTEMPTS);
    const long count = mean < REJECTION_MEAN ? poissonByInversion(mean, philox(counter, key).x)
                                             : poissonByRejection(mean, counter, key);
    counts[index] = min(count, (long)most);
    result[index] = counts[index];
}
