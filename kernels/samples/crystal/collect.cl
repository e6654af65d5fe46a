// From the sums of a mosaic crystal's rays to an image and its error. Nearly all of such an image is dark, so only the
// runs of RUN pixels that a ray has touched are read.
// Build options: RUN, which is 16; RUNS_PER_ITEM.

#define MOST_PHOTONS 1e36f // within the range of a float

// A run's photons. Its sums are set back to 0.
INLINE float16 takeRun(uint run, global ulong* sums, global const uchar* mask, float photonsPerQuantum)
{
    const float16 photons = fmin(convert_float16(vload16(run, sums)) * photonsPerQuantum, MOST_PHOTONS);
    vstore16((ulong16)0, run, sums);
    return convert_int16(vload16(run, mask)) != 0 ? 0.0f : photons;
}

INLINE float sumOf(float16 values)
{
    const float8 eight = values.lo + values.hi;
    return dot(eight.lo + eight.hi, (float4)1.0f);
}

// Makes the sums the image.
// Launch: an item for each RUNS_PER_ITEM of the `runs`.
// Writes all of photons. Clears sums.
kernel void collectFirst(uint first, uint end, uint runs, global ulong* sums, global const uchar* touched,
                         global const uchar* mask, float photonsPerQuantum, global float* photons)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    for (uint run = item * RUNS_PER_ITEM; run < min((item + 1) * RUNS_PER_ITEM, runs); ++run)
        vstore16(touched[run] ? takeRun(run, sums, mask, photonsPerQuantum) : (float16)0.0f, run, photons);
}

// Adds the sums, B, to the image, A, as one more replicate: A + share·(B − A). Their difference tells the error.
// Launch: as collectFirst.
// Updates photons, and clears sums. Writes tallies[item] = Σ (the new image, |A − B|, (A − B)², (√A − √B)²), in quanta.
kernel void collectNext(uint first, uint end, uint runs, global ulong* sums, global const uchar* touched,
                        global const uchar* mask, float photonsPerQuantum, global float* photons, float share,
                        global float4* tallies)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    float4 tally = 0.0f;
    for (uint run = item * RUNS_PER_ITEM; run < min((item + 1) * RUNS_PER_ITEM, runs); ++run) {
        if (!touched[run])
            continue;
        const float16 a = vload16(run, photons);
        const float16 b = takeRun(run, sums, mask, photonsPerQuantum);
        const float16 mean = a + share * (b - a);
        const float16 difference = (a - b) / photonsPerQuantum;
        const float16 roots = sqrt(a) - sqrt(b);
        vstore16(mean, run, photons);
        tally += (float4)(sumOf(mean) / photonsPerQuantum, sumOf(fabs(difference)), sumOf(difference * difference),
                          sumOf(roots * roots) / photonsPerQuantum);
    }
    tallies[item] = tally;
}

// Clears what rays have left in sums and touched.
// Launch: as collectFirst.
kernel void discardRays(uint first, uint end, uint runs, global ulong* sums, global uchar* touched)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    for (uint run = item * RUNS_PER_ITEM; run < min((item + 1) * RUNS_PER_ITEM, runs); ++run) {
        if (touched[run]) {
            touched[run] = 0;
            vstore16((ulong16)0, run, sums);
        }
    }
}
