// The two ends of a powder's pattern that run on the device. engine/crystal/powder.h describes the whole.

#define SCALES 4

// Draws points δ of one reciprocal cell from the lattice factor, for the host to place around every reflection.
// They follow the box's envelope, mixed with wider ones that cover the tails of other shapes.
// Launch: an item for each WIDTH points. Writes δ in three rows of `count`, and in a fourth the lattice factor over
// Na·Nb·Nc and over the density.
kernel void drawOffsets(uint first, uint end, const Crystal crystal, global const float4* columns,
                        constant uint8* directions, uint seed, uint count, global float* rows)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const bits index = item * WIDTH + lane();
    real uniform[4];
    for (uint d = 0; d < 4; ++d)
        uniform[d] = unitInterval(hash((bits)(4 * seed + d)) ^ sobolDigits(index, 0, 32 - clz(count), d, directions));

    const float shares[SCALES] = {0.5f, 0.25f, 0.125f, 0.125f};
    const float3 narrowest = M_1_PI_F / crystal.cells.xyz;
    const float3 widening = fmin(cbrt(0.5f / narrowest), 8.0f);
    Envelope envelopes[SCALES][3];
    Vec delta = broadcast(0.0f);
    float3 w = narrowest;
    float below = 0.0f;
    for (int i = 0; i < SCALES; below += shares[i++], w = i == SCALES - 1 ? (float3)0.5f : w * widening) {
        const Vec whole = vec(1.0f, 0.0f, 0.0f); // a span of one period
        envelopes[i][0] = envelopeOf(0.0f, whole, w.x);
        envelopes[i][1] = envelopeOf(0.0f, whole, w.y);
        envelopes[i][2] = envelopeOf(0.0f, whole, w.z);
        delta = selectVec(uniform[3] > below,
                          vec(drawFrom(envelopes[i][0], uniform[0]), drawFrom(envelopes[i][1], uniform[1]),
                              drawFrom(envelopes[i][2], uniform[2])),
                          delta);
    }
    delta = minus(delta, nearestReflection(delta)); // against rounding at the cell's edge
    real density = 0.0f;
    for (int i = 0; i < SCALES; ++i)
        density += shares[i] * densityOf(envelopes[i][0], delta.x) * densityOf(envelopes[i][1], delta.y) *
                   densityOf(envelopes[i][2], delta.z);
    STORE(delta.x, rows + item * WIDTH);
    STORE(delta.y, rows + count + item * WIDTH);
    STORE(delta.z, rows + 2 * count + item * WIDTH);
    STORE(shapeFactor(delta, &crystal, columns) * crystal.cells.w / density, rows + 3 * count + item * WIDTH);
}

// The mean of a table over a patch in which its position is middle + x·across.x + y·across.y, for |x|, |y| ≤ ½.
// That position has a trapezoid's distribution.
INLINE float overPatch(global const float* table, int size, float middle, float2 across)
{
    const float ramp = max(min(across.x, across.y), 1.0f);
    const float reach = 0.5f * (max(max(across.x, across.y), 1.0f) + ramp);
    float2 sums = 0.0f;
    for (int i = (int)ceil(middle - reach); i < middle + reach; ++i)
        sums += min(reach - fabs(i - middle), ramp) * (float2)(table[min((int)abs(i), size - 1)], 1.0f);
    return sums.x / max(sums.y, FLT_MIN);
}

// Integrates rings over pixels. `table` has photons per steradian, before polarisation, at multiples of `step` in 2θ.
// Launch: an item for each entry of the image.
kernel void paintRings(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                       global float* photons, Polarization polarization, global const float* table, int size,
                       float step)
{
    const uint index = first + get_global_id(0);
    if (index >= end)
        return;
    global const Panel* panel = panelOf(index, panels, panelCount);
    const float3 fast = panel->fast.xyz;
    const float3 slow = panel->slow.xyz;
    const float3 corner = panel->corner.xyz + (float)((index - panel->start) % panel->width) * fast +
                          (float)((index - panel->start) / panel->width) * slow;
    // Near the beam, rings bend within a pixel.
    const int n = mask[index] ? 0 : dot(corner.xy, corner.xy) < 400.0f * max(dot(fast, fast), dot(slow, slow)) ? 4 : 1;
    float sum = 0.0f;
    for (int i = 0; i < n * n; ++i) {
        const float3 r = corner + ((i % n + 0.5f) * fast + (i / n + 0.5f) * slow) / (float)n;
        const float inverseDistance = 1.0f / sqrt(dot(r, r));
        const float3 u = r * inverseDistance;
        const float sine = max(sqrt(dot(u.xy, u.xy)), 1e-12f);
        const float3 gradient = (float3)(u.xy * (u.z / sine), -sine) * (inverseDistance / (n * step));
        float factor[WIDTH];
        STORE(polarizationFactor(polarization, broadcast(u)), factor);
        sum +=
            overPatch(table, size, atan2(sine, u.z) / step, fabs((float2)(dot(gradient, fast), dot(gradient, slow)))) *
            factor[0] * panel->volume * inverseDistance * inverseDistance * inverseDistance / (n * n);
    }
    photons[index] = min(sum, FLT_MAX);
}
