// The far field of one perfect crystal.

// A(q) = F · Σ exp(2πi hkl·n) in electrons, where n counts the cells from −⌊N/2⌋ on along each axis. The origin is then
// that of the middle cell, and at each reflection A has the phase of F.
// Launch: an item for each WIDTH rays, from 0.
// Reads rays, a list as in rays.cl, and amplitudes: the transform's data with EXACT_TRANSFORM, or else the real and
// then the imaginary parts of the table's `reflections` values of F.
// Writes field.
// Accuracy: that of h in a float, so about 1e-6·N.
kernel void crystalField(uint first, uint end, global const float* rays, float k, const Crystal crystal,
                         global const float* amplitudes, uint reflections, global const float4* columns,
                         global float* field)
{
    const uint ray = (first + get_global_id(0)) * WIDTH;
    const size_t count = end * WIDTH;
    if (ray >= count)
        return;
    const Vec hkl = times(k, apply(axesOf(&crystal), loadVec(rays + ray, count)));
    const Vec reflection = nearestReflection(hkl);
    const Vec delta = minus(hkl, reflection);
#ifdef EXACT_TRANSFORM
    const Complex f = transformAt(hkl, amplitudes, &crystal.transform);
#else
    const Complex f = cartesian(intensityOf(reflection, amplitudes, &crystal.table),
                                intensityOf(reflection, amplitudes + reflections, &crystal.table));
#endif
    const float3 middle = 0.5f * (crystal.cells.xyz - 1.0f) - floor(0.5f * crystal.cells.xyz);
    const Complex lattice =
        scaled(shapeAmplitude(delta, &crystal, columns), expTwoPiI(dotProduct(delta, broadcast(middle))));
    storeComplex(product(f, lattice), field + ray, count);
}
