// What a crystal scatters at a point of reciprocal space: the lattice factor of its shape, and |F|² of the nearest
// reflection. δ is the point's offset from that reflection, in indices.

INLINE Matrix axesOf(const Crystal* crystal)
{
    const Matrix axes = {spread(crystal->axes[0].xyz), spread(crystal->axes[1].xyz), spread(crystal->axes[2].xyz)};
    return axes;
}

// sin(Nπδ)/sin(πδ) as a numerator and a denominator, but for its sign. δ is kept so far from 0 that the quotient is
// N there, within 6e-5. The hardware's sine has only absolute accuracy, which will not do for the denominator.
INLINE void interference(real delta, float n, real* numerator, real* denominator)
{
#ifdef NATIVE_MATH
    delta = greater(fabs(delta), divide(0.003f, n));
    *numerator *= native_sin(delta * (M_PI_F * n));
#else
    delta = greater(fabs(delta), 1e-4f / n);
    *numerator *= waveOverPi(delta * n);
#endif
    *denominator *= sineOverPi(delta);
}

// Π sin²(Nπδ)/sin²(πδ) over the three axes.
INLINE real boxFactor(Vec delta, float4 cells)
{
    real numerator = 1.0f;
    real denominator = 1.0f;
    interference(delta.x, cells.x, &numerator, &denominator);
    interference(delta.y, cells.y, &numerator, &denominator);
    interference(delta.z, cells.z, &numerator, &denominator);
#ifdef NATIVE_MATH
    numerator *= M_1_PI_F * M_1_PI_F * M_1_PI_F;
#endif
    return square(divide(numerator, denominator));
}

// The indices of the nearest reflection, each plus ROUNDER. Their low bits then index the table.
INLINE Vec rounded(Vec hkl)
{
    return plus(hkl, spread(ROUNDER));
}

INLINE Vec withinTable(Vec roundedHkl, const TableShape* shape)
{
    const float4 low = shape->low + ROUNDER;
    const float4 high = shape->high + ROUNDER;
    return vec(lesser(greater(roundedHkl.x, low.x), high.x), lesser(greater(roundedHkl.y, low.y), high.y),
               lesser(greater(roundedHkl.z, low.z), high.z));
}

INLINE real intensityAt(Vec roundedHkl, global const float* intensities, const TableShape* shape)
{
    const bits index =
        asBits(roundedHkl.x) * shape->strideH + asBits(roundedHkl.y) * shape->strideK + asBits(roundedHkl.z);
    return gather(intensities, min(index + shape->origin, (bits)shape->last));
}
