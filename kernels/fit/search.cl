// How well orientations explain a list of spots: the logarithm of
//     Π over spots (stray + Σ over its pieces  weight · exp(−|W r|²/2)),
// where r leads from the piece's q to the nearest point of the turned lattice. See docs/fitting.md.

// v, turned about a unit axis by the angle that has this cosine and sine.
INLINE Vec spun(float3 v, float3 axis, real cosine, real sine)
{
    const float3 along = dot(v, axis) * axis;
    return plusTimes(plusTimes(broadcast(along), cosine, broadcast(v - along)), sine, broadcast(cross(axis, v)));
}

INLINE real offInteger(real x)
{
    return x - nearestInteger(x);
}

// ln x for a normal x above 0, from its exponent and a straight line through its mantissa. It is within 0.03.
INLINE real roughLog(real x)
{
    return M_LN2_F * (toReal(asBits(x) >> 8) * 0x1p-15f - 126.957f);
}

// Launch: an item for each WIDTH of the `spins` angles of each seed. `spins` is a multiple of WIDTH.
// Reads seeds, and pieces[pieceCount] spot after spot. Writes scores, from the first item's on.
// Accuracy: enough to rank. The Gaussian is taken as (1 − |W r|²/10)⁴.
kernel void scoreOrientations(uint first, uint end, global const Seed* seeds, uint spins,
                              global const LocusPiece* pieces, uint pieceCount, float stray, global float* scores)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint itemsPerSeed = spins / WIDTH;
    const Seed seed = seeds[item / itemsPerSeed];
    const real halfTurns = toReal(item % itemsPerSeed * WIDTH + lane()) * (2.0f / (float)spins);
    const real cosine = cosPi(halfTurns);
    const real sine = sinPi(halfTurns);
    const float3 axis = seed.axis.xyz;
    const Matrix toIndices = {spun(seed.direct[0].xyz, axis, cosine, sine),
                              spun(seed.direct[1].xyz, axis, cosine, sine),
                              spun(seed.direct[2].xyz, axis, cosine, sine)};
    const Matrix toQ =
        fromColumns(spun(seed.reciprocal[0].xyz, axis, cosine, sine), spun(seed.reciprocal[1].xyz, axis, cosine, sine),
                    spun(seed.reciprocal[2].xyz, axis, cosine, sine));
    real score = 0.0f;
    real likelihood = stray;
    for (uint i = 0; i < pieceCount; ++i) {
        const LocusPiece piece = pieces[i];
        const Vec indices = apply(toIndices, broadcast(piece.q.xyz));
        const Vec r = apply(toQ, vec(offInteger(indices.x), offInteger(indices.y), offInteger(indices.z)));
        const Vec deviations = apply(fromRows(piece.whitening), r);
        likelihood += piece.weight * square(square(maximum(1.0f - 0.1f * dotProduct(deviations, deviations), 0.0f)));
        if (piece.isLast) {
            score += roughLog(likelihood);
            likelihood = stray;
        }
    }
    STORE(score, scores + (item - first) * WIDTH);
}
