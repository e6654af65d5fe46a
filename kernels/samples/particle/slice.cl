// The incident light on a slice. Points and fields are lists as in rays.cl, and a point's weight says whether it is
// within the particle. There a particle's own field is the total one, and elsewhere the scattered one.

enum Part { TOTAL, SCATTERED, INCIDENT };

#define MOST_GROWTH 80.0f // of an evanescent wave traced backwards, as an exponent; a float ends at exp(88)

// Makes the particle's own field into the wanted `part`, by adding or subtracting the incident one,
//     E(r) = Σ over the waves of (re + i·im) · exp(2πi k·r − 2π decay·r),   with k and decay in µm⁻¹.
// Below the `surface` (its normal and its depth) the field is 0.
// If scalar.w is set, only the component along scalar.xyz is kept.
// Launch: an item for each WIDTH points, from 0.
// Reads points and waves. Updates field, or only writes it for the incident part.
// Accuracy: 6e-6 of each wave, besides the rounding of its phase.
kernel void addIncident(uint first, uint end, global const float* points, global const Wave* waves, uint waveCount,
                        uint part, float4 surface, float4 scalar, global float* field)
{
    const uint point = get_global_id(0) * WIDTH;
    const size_t count = end * WIDTH;
    if (point >= count)
        return;
    const Vec r = loadVec(points + point, count);
    Vec re = broadcast(0.0f);
    Vec im = broadcast(0.0f);
    for (uint i = 0; i < waveCount; ++i) {
        Complex z = expTwoPiI(dotProduct(broadcast(waves[i].k.xyz), r));
        if (any(waves[i].decay.xyz != 0.0f))
            z = scaled(expMinus(maximum(2.0f * M_PI_F * dotProduct(broadcast(waves[i].decay.xyz), r), -MOST_GROWTH)),
                       z);
        re = plusTimes(plusTimes(re, z.re, broadcast(waves[i].re.xyz)), -z.im, broadcast(waves[i].im.xyz));
        im = plusTimes(plusTimes(im, z.im, broadcast(waves[i].re.xyz)), z.re, broadcast(waves[i].im.xyz));
    }
    if (part != INCIDENT) {
        const real within = LOAD(points + 3 * count + point); // 1 or 0
        const real share = (part == TOTAL ? 1.0f : 0.0f) - within;
        re = plusTimes(loadVec(field + point, 2 * count), share, re);
        im = plusTimes(loadVec(field + count + point, 2 * count), share, im);
    }
    if (scalar.w != 0.0f) {
        re = times(dotProduct(re, broadcast(scalar.xyz)), broadcast(scalar.xyz));
        im = times(dotProduct(im, broadcast(scalar.xyz)), broadcast(scalar.xyz));
    }
    const boolean above = dotProduct(r, broadcast(surface.xyz)) > -surface.w;
    storeVec(selectVec(above, re, broadcast(0.0f)), field + point, 2 * count);
    storeVec(selectVec(above, im, broadcast(0.0f)), field + count + point, 2 * count);
}
