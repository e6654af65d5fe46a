// The reciprocal lattice, and |F|² of its reflections.

INLINE Matrix axesOf(const Crystal* crystal)
{
    const Matrix axes = {spread(crystal->axes[0].xyz), spread(crystal->axes[1].xyz), spread(crystal->axes[2].xyz)};
    return axes;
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
