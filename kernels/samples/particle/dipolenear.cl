// The field of solved dipoles at a list of points, as slice.cl takes it. Lengths within are in cells.
// Build options: SUBSTRATE adds the field by way of a substrate, from a table that is right to about 1%.

#define TINY_SQUARE 1e-12f // keeps a squared distance from 0, for a point at a dipole or straight above it

// A complex vector in each lane.
typedef struct {
    Vec re, im;
} ComplexVec;

// e += z·v
INLINE void addAlong(ComplexVec* e, Complex z, Vec v)
{
    e->re = plusTimes(e->re, z.re, v);
    e->im = plusTimes(e->im, z.im, v);
}

// v·p
INLINE Complex momentAlong(Vec v, Field p)
{
    return cartesian(dotProduct(v, broadcast(p.re)), dotProduct(v, broadcast(p.im)));
}

// Adds the field at r from a dipole p in free space:
//     G·p = exp(ikr)/r · [ (k² + ik/r − 1/r²)·p − (k² + 3ik/r − 3/r²)·(r·p)·r/r² ].
INLINE void addDirect(ComplexVec* e, Field p, Vec r, float k)
{
    const real squared = dotProduct(r, r) + TINY_SQUARE;
    const real inverse = inverseSqrt(squared);
    const Complex spherical = scaled(inverse, expTwoPiI(0.5f * M_1_PI_F * k * squared * inverse)); // exp(ikr)/r
    const Complex nearTerms = cartesian(-inverse * inverse, k * inverse);                          // ik/r − 1/r²
    const Complex isotropic = product(spherical, cartesian(k * k + nearTerms.re, nearTerms.im));
    const Complex radial =
        product(spherical, scaled(nearTerms.re, cartesian(k * k + 3.0f * nearTerms.re, 3.0f * nearTerms.im)));
    addAlong(e, isotropic, broadcast(p.re));
    addAlong(e, timesI(isotropic), broadcast(p.im));
    addAlong(e, product(radial, momentAlong(r, p)), r);
}

#ifdef SUBSTRATE
#define ENTRY_FLOATS 8 // an entry of the table is four complex numbers

// A distance's place in the table. The steps grow with the distance, as the near field smooths out, but stay short
// enough for the phase. engine/samples/particle/dipolenearfield.cpp has the same function.
INLINE real stepsTo(real distance, float k)
{
    const float stepsPerEFold = 12.0f;
    const float stepsPerRadian = 6.0f;
    return stepsPerEFold * log1p(distance) + stepsPerRadian * k * distance;
}

// The same within a table of `count` steps from `first` on. It stays short of the last, which has none after it.
INLINE real placeInTable(real distance, float k, int first, int count)
{
    return clamp(stepsTo(distance, k) - (float)first, 0.0f, count - 1.001f);
}

// A, B, C and D of engine/samples/particle/reflection.h, by bilinear interpolation in ρ and Z.
INLINE void reflectionAt(real rho, real height, global const float* table, const NearDipoles* near, Complex* parts)
{
    const real atRho = placeInTable(rho, near->k, near->steps.x, near->steps.z);
    const real atZ = placeInTable(maximum(height, 0.0f), near->k, near->steps.y, near->steps.w);
    const bits entry = ENTRY_FLOATS * (toBits(atRho) * (uint)near->steps.w + toBits(atZ));
    global const float* nextRho = table + ENTRY_FLOATS * (uint)near->steps.w;
    const real t = atZ - floor(atZ);
    real values[ENTRY_FLOATS];
#pragma unroll
    for (uint i = 0; i < ENTRY_FLOATS; ++i)
        values[i] =
            mix(mix(gather(table + i, entry), gather(table + ENTRY_FLOATS + i, entry), t),
                mix(gather(nextRho + i, entry), gather(nextRho + ENTRY_FLOATS + i, entry), t), atRho - floor(atRho));
#pragma unroll
    for (uint i = 0; i < 4; ++i)
        parts[i] = cartesian(values[2 * i], values[2 * i + 1]);
}

// Adds the field at r from a dipole p by way of the surface, where `height` is the sum of their heights above it:
//     R·p = A·(p_x, p_y, 0) + (B·p_ρ + C·p_z)·ρ̂ − B·p_φ·φ̂ + (D·p_z − C·p_ρ)·ẑ.
INLINE void addReflected(ComplexVec* e, Field p, Vec r, real height, global const float* table, const NearDipoles* near)
{
    const real rho = squareRoot(r.x * r.x + r.y * r.y + TINY_SQUARE);
    const Vec rhoHat = vec(r.x / rho, r.y / rho, 0.0f);
    const Vec phiHat = vec(-rhoHat.y, rhoHat.x, 0.0f);
    Complex parts[4];
    reflectionAt(rho, height, table, near, parts);
    const Complex a = parts[0], b = parts[1], c = parts[2], d = parts[3];
    const Complex pRho = momentAlong(rhoHat, p);
    const Complex pPhi = momentAlong(phiHat, p);
    const Complex pZ = cartesian(p.re.z, p.im.z);
    addAlong(e, a, vec(p.re.x, p.re.y, 0.0f));
    addAlong(e, timesI(a), vec(p.im.x, p.im.y, 0.0f));
    addAlong(e, sum(product(b, pRho), product(c, pZ)), rhoHat);
    addAlong(e, scaled(-1.0f, product(b, pPhi)), phiHat);
    addAlong(e, difference(product(d, pZ), product(c, pRho)), broadcast(Z_AXIS));
}
#endif

// The scattered field E = Σ (G + R)·P, over the cells from `firstCell` to `endCell`.
// Launch: an item for each WIDTH points, from 0.
// Reads points, materials, moments and the `reflection` table. Writes field, or adds to it unless firstCell is 0.
// Accuracy: each cell counts as a point dipole, which is rough within a cell or two of it.
kernel void dipoleScatteredField(uint first, uint end, global const float* points, const NearDipoles near,
                                 global const uchar* materials, global const float2* moments, uint firstCell,
                                 uint endCell, global const float* reflection, global float* field)
{
    const uint point = get_global_id(0) * WIDTH;
    const size_t count = end * WIDTH;
    if (point >= count)
        return;
    const Matrix toSample = fromRows(near.toSample);
    const Vec at =
        plusTimes(broadcast(near.middle.xyz), 1.0f / near.middle.w, apply(toSample, loadVec(points + point, count)));
    ComplexVec e = {broadcast(0.0f), broadcast(0.0f)};
    int3 cell = cellAt(firstCell, near.box);
    for (uint i = firstCell; i < endCell; ++i) {
        if (materials[i]) {
            const Field p = fromComponents(moments[i], moments[i + near.box.w], moments[i + 2 * near.box.w]);
            const Vec r = minus(at, broadcast(convert_float3(cell)));
            addDirect(&e, p, r, near.k);
#ifdef SUBSTRATE
            addReflected(&e, p, r, at.z + cell.z + near.gap, reflection, &near);
#endif
        }
        if (++cell.z == near.box.z)
            cell = cell.y + 1 == near.box.y ? (int3)(cell.x + 1, 0, 0) : (int3)(cell.x, cell.y + 1, 0);
    }
    const Matrix toLab = fromColumns(toSample.x, toSample.y, toSample.z);
    storeVec(plus(apply(toLab, e.re), firstCell ? loadVec(field + point, 2 * count) : broadcast(0.0f)), field + point,
             2 * count);
    storeVec(plus(apply(toLab, e.im), firstCell ? loadVec(field + count + point, 2 * count) : broadcast(0.0f)),
             field + count + point, 2 * count);
}

// The total field in a filled cell, E = 4πP/(m² − 1). `factors` has E/P for each material and axis.
// Launch: an item for each point, from 0, after dipoleScatteredField.
// Reads points, materials and moments. Writes each point's weight, 1 in a filled cell and 0 elsewhere, and overwrites
// the field of the former.
kernel void dipoleInternalField(uint first, uint end, global float* points, const NearDipoles near,
                                global const uchar* materials, global const float2* moments,
                                global const float2* factors, global float* field)
{
    const uint point = get_global_id(0);
    if (point >= end)
        return;
    const int3 cell = convert_int3_sat(
        floor(rotated(near.toSample, loadPoint(points + point, end)) / near.middle.w + near.middle.xyz + 0.5f));
    const bool inBox = all(cell >= 0 && cell < near.box.xyz);
    const uint i = inBox ? (cell.x * near.box.y + cell.y) * near.box.z + cell.z : 0;
    factors += 3 * materials[i];
    const bool within = inBox && any((float8)(factors[0], factors[1], factors[2], factors[2]) != 0.0f);
    points[3 * (size_t)end + point] = within;
    const Field e = fromComponents(cmul(factors[0], moments[i]), cmul(factors[1], moments[i + near.box.w]),
                                   cmul(factors[2], moments[i + 2 * near.box.w]));
    if (within)
        storeField(fieldOf(rotatedBack(near.toSample, e.re), rotatedBack(near.toSample, e.im)), field + point, end);
}
