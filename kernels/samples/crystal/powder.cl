// The two ends of a powder's pattern that run on the device. engine/samples/crystal/powder.h describes the whole.

// Offsets are drawn from a mixture of envelopes. The first is the box's own, wider ones cover the tails of other
// shapes, and the last is flat.
#define SCALES 4
#define MOST_WIDENING 8.0f // from one to the next
#define FLAT_WIDTH 0.5f    // an envelope's core then fills the reciprocal cell

// Draws points δ of one reciprocal cell from the lattice factor, for the host to place around every reflection:
//     weight = lattice factor(δ) / (Na·Nb·Nc · density(δ)).
// Launch: an item for each WIDTH of the `count` points.
// Writes four `rows` of `count`: the three of δ, and the weight.
// Accuracy: unbiased, and independent for each `seed`.
kernel void drawOffsets(uint first, uint end, const Crystal crystal, global const float4* columns,
                        constant uint16* directions, uint seed, uint count, global float* rows)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const bits index = item * WIDTH + lane();
    real uniform[4]; // for h, k and l, and for the choice of envelope
    for (uint d = 0; d < 4; ++d)
        uniform[d] = unitInterval(hash((bits)(4 * seed + d)) ^ sobolDigits(index, 0, bitWidth(count), d, directions));

    const float shares[SCALES] = {0.5f, 0.25f, 0.125f, 0.125f};
    const float3 narrowest = M_1_PI_F / crystal.cells.xyz;
    const float3 widening = fmin(cbrt(FLAT_WIDTH / narrowest), MOST_WIDENING); // three equal steps, if they may be
    const Vec onePeriod = vec(1.0f, 0.0f, 0.0f);
    Envelope envelopes[SCALES][3];
    Vec delta = broadcast(0.0f);
    float3 w = narrowest;
    float sharesBefore = 0.0f;
    for (int i = 0; i < SCALES; ++i) {
        envelopes[i][0] = envelopeOf(0.0f, onePeriod, w.x);
        envelopes[i][1] = envelopeOf(0.0f, onePeriod, w.y);
        envelopes[i][2] = envelopeOf(0.0f, onePeriod, w.z);
        const Vec drawn = vec(drawFrom(envelopes[i][0], uniform[0]), drawFrom(envelopes[i][1], uniform[1]),
                              drawFrom(envelopes[i][2], uniform[2]));
        delta = selectVec(uniform[3] > sharesBefore, drawn, delta);
        sharesBefore += shares[i];
        w = i + 1 == SCALES - 1 ? (float3)FLAT_WIDTH : w * widening;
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

// The mean of a table over a patch in which its position is middle + x·spans.x + y·spans.y, for |x|, |y| ≤ ½.
// That position has a trapezoid's distribution. Each span counts as one entry at least, which interpolates the table.
INLINE float meanOverPatch(global const float* table, int size, float middle, float2 spans)
{
    const float ramp = max(min(spans.x, spans.y), 1.0f);
    const float halfBase = 0.5f * (max(max(spans.x, spans.y), 1.0f) + ramp);
    float2 sums = 0.0f;
    for (int i = (int)ceil(middle - halfBase); i < middle + halfBase; ++i)
        sums += min(halfBase - fabs(i - middle), ramp) * (float2)(table[min((int)abs(i), size - 1)], 1.0f);
    return sums.x / max(sums.y, FLT_MIN);
}

// How many patches a side a pixel needs for the rings to be straight across each. Near the beam they bend more.
INLINE int patchesPerSide(float3 corner, float3 fast, float3 slow)
{
    const float nearBeamPx = 20.0f;
    const int patchesNearBeam = 4;
    const bool isNear = dot(corner.xy, corner.xy) < nearBeamPx * nearBeamPx * max(dot(fast, fast), dot(slow, slow));
    return isNear ? patchesNearBeam : 1;
}

// photons = ∫ table(2θ) · P dΩ over each pixel. `table` has photons per steradian at `size` multiples of `step` in 2θ.
// Launch: an item for each entry of the image.
// Writes photons. Masked pixels are 0.
// Accuracy: 2θ is taken as linear across a patch, and P as constant.
kernel void integrateRings(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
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
    const int n = mask[index] ? 0 : patchesPerSide(corner, fast, slow);
    float sum = 0.0f;
    for (int i = 0; i < n * n; ++i) {
        const float3 r = corner + ((i % n + 0.5f) * fast + (i / n + 0.5f) * slow) / (float)n;
        const float inverseDistance = 1.0f / sqrt(dot(r, r));
        const float3 u = r * inverseDistance;
        const float leastSine = 1e-12f;                           // on the beam the gradient has no direction
        const float sine = max(sqrt(dot(u.xy, u.xy)), leastSine); // sin 2θ
        // ∇2θ, in steps of the table for 1/n of a millimetre
        const float3 gradient = (float3)(u.xy * (u.z / sine), -sine) * (inverseDistance / (n * step));
        float factor[WIDTH];
        STORE(polarizationFactor(polarization, broadcast(u)), factor);
        const float2 spans = fabs((float2)(dot(gradient, fast), dot(gradient, slow)));
        sum += meanOverPatch(table, size, atan2(sine, u.z) / step, spans) * factor[0] * panel->volume *
               inverseDistance * inverseDistance * inverseDistance / (n * n);
    }
    photons[index] = min(sum, FLT_MAX);
}
