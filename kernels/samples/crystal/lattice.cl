// The reciprocal lattice, and |F|² of its reflections.
// Build options: with EXACT_TRANSFORM, `intensities` is the data of the cell's continuous transform, and no table.

// A, with the rows a, b, c, so that hkl = A·q.
INLINE Matrix axesOf(const Crystal* crystal)
{
    return fromRows(crystal->axes);
}

INLINE Vec nearestReflection(Vec hkl)
{
    return vec(nearestInteger(hkl.x), nearestInteger(hkl.y), nearestInteger(hkl.z));
}

// An index that is kept within the table, as the bits of its sum with ROUNDER. The table's origin takes ROUNDER's own
// bits away again, which saves converting to an integer.
INLINE bits indexBits(real index, float low, float high)
{
    return asBits(minimum(maximum(index, low), high) + ROUNDER);
}

// |F|² of a reflection, from the table.
INLINE real intensityOf(Vec reflection, global const float* intensities, const TableLayout* shape)
{
    return gather(intensities, indexBits(reflection.x, shape->low.x, shape->high.x) * shape->strideH +
                                   indexBits(reflection.y, shape->low.y, shape->high.y) * shape->strideK +
                                   indexBits(reflection.z, shape->low.z, shape->high.z) + shape->origin);
}

// |F|² at `delta` from a reflection.
INLINE real intensityNear(Vec reflection, Vec delta, global const float* intensities, const Crystal* crystal)
{
#ifdef EXACT_TRANSFORM
    return squaredModulus(transformAt(plus(reflection, delta), intensities, &crystal->transform));
#else
    return intensityOf(reflection, intensities, &crystal->table);
#endif
}
