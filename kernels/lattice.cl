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
    delta += 1e-10f;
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

INLINE Vec nearestReflection(Vec hkl)
{
    return vec(nearest(hkl.x), nearest(hkl.y), nearest(hkl.z));
}

// An index that is kept within the table, as the bits of its sum with ROUNDER.
INLINE bits indexBits(real index, float low, float high)
{
    return asBits(lesser(greater(index, low), high) + ROUNDER);
}

INLINE real intensityOf(Vec reflection, global const float* intensities, const TableShape* shape)
{
    return gather(intensities, indexBits(reflection.x, shape->low.x, shape->high.x) * shape->strideH +
                                   indexBits(reflection.y, shape->low.y, shape->high.y) * shape->strideK +
                                   indexBits(reflection.z, shape->low.z, shape->high.z) + shape->origin);
}
