// The field of solved dipoles at a list of points, as slice.cl takes it. Lengths within are in cells.
// Build options: REFLECTS adds the field by way of a substrate, from a table that is right to about 1%.

#ifdef REFLECTS
INLINE real stepsTo(real distance, float k)
{
    return 12.0f * log1p(distance) + 6.0f * k * distance;
}

// A, B, C and D of engine/particle/reflection.h, between the four nearest entries.
INLINE void reflectionAt(real rho, real height, global const float* table, const NearDipoles* near, Complex* parts)
{
    const real across = clamp(stepsTo(rho, near->k) - (float)near->steps.x, 0.0f, near->steps.z - 1.001f);
    const real up = clamp(stepsTo(maximum(height, 0.0f), near->k) - (float)near->steps.y, 0.0f, near->steps.w - 1.001f);
    const bits entry = 8 * (toBits(across) * (uint)near->steps.w + toBits(up));
    const real t = up - floor(up);
    real values[8];
#pragma unroll
    for (uint i = 0; i < 8; ++i)
        values[i] = mix(mix(gather(table + i, entry), gather(table + 8 + i, entry), t),
                        mix(gather(table + 8 * (uint)near->steps.w + i, entry),
                            gather(table + 8 * (uint)near->steps.w + 8 + i, entry), t),
                        across - floor(across));
#pragma unroll
    for (uint i = 0; i < 4; ++i)
        parts[i] = cartesian(values[2 * i], values[2 * i + 1]);
}
#endif

INLINE void addAlong(Vec* re, Vec* im, Complex z, Vec v)
{
    *re = plusTimes(*re, z.re, v);
    *im = plusTimes(*im, z.im, v);
}

// Σ G·P over the cells from `firstCell` to `endCell`, added to what is there unless they are the first.
// Launch: an item for each WIDTH points, from 0.
kernel void aroundDipoles(uint first, uint end, global const float* points, const NearDipoles near,
                          global const uchar* materials, global const float2* moments, uint firstCell, uint endCell,
                          global const float* reflection, global float* field)
{
    const uint point = get_global_id(0) * WIDTH;
    const size_t count = end * WIDTH;
    if (point >= count)
        return;
    const Matrix toSample = matrixOf(near.toSample);
    const Vec at =
        plusTimes(broadcast(near.middle.xyz), 1.0f / near.middle.w, apply(toSample, loadVec(points + point, count)));
    Vec re = broadcast(0.0f);
    Vec im = broadcast(0.0f);
    int3 cell = cellAt(firstCell, near.box);
    for (uint i = firstCell; i < endCell; ++i) {
        if (materials[i]) {
            const Field p = fromComponents(moments[i], moments[i + near.box.w], moments[i + 2 * near.box.w]);
            const Vec r = minus(at, broadcast(convert_float3(cell)));
            const real squared = dotProduct(r, r) + 1e-12f;
            const real inverse = inverseSqrt(squared);
            const Complex outgoing = scaled(inverse, expTwoPiI(0.5f * M_1_PI_F * near.k * squared * inverse));
            const Complex close = cartesian(-inverse * inverse, near.k * inverse);
            const Complex isotropic = product(outgoing, cartesian(near.k * near.k + close.re, close.im));
            const Complex radial =
                product(outgoing, scaled(close.re, cartesian(near.k * near.k + 3.0f * close.re, 3.0f * close.im)));
            addAlong(&re, &im, isotropic, broadcast(p.re));
            addAlong(&re, &im, timesI(isotropic), broadcast(p.im));
            addAlong(&re, &im,
                     product(radial, cartesian(dotProduct(r, broadcast(p.re)), dotProduct(r, broadcast(p.im)))), r);
#ifdef REFLECTS
            const real rho = squareRoot(r.x * r.x + r.y * r.y + 1e-12f);
            const Vec outwards = vec(r.x / rho, r.y / rho, 0.0f);
            const Vec around = vec(-outwards.y, outwards.x, 0.0f);
            Complex parts[4];
            reflectionAt(rho, at.z + cell.z + near.gap, reflection, &near, parts);
            const Complex pOut =
                cartesian(dotProduct(outwards, broadcast(p.re)), dotProduct(outwards, broadcast(p.im)));
            const Complex pAround = cartesian(dotProduct(around, broadcast(p.re)), dotProduct(around, broadcast(p.im)));
            const Complex pUp = cartesian(p.re.z, p.im.z);
            addAlong(&re, &im, parts[0], vec(p.re.x, p.re.y, 0.0f));
            addAlong(&re, &im, timesI(parts[0]), vec(p.im.x, p.im.y, 0.0f));
            addAlong(&re, &im, sum(product(parts[1], pOut), product(parts[2], pUp)), outwards);
            addAlong(&re, &im, scaled(-1.0f, product(parts[1], pAround)), around);
            addAlong(&re, &im, difference(product(parts[3], pUp), product(parts[2], pOut)), vec(0.0f, 0.0f, 1.0f));
#endif
        }
        if (++cell.z == near.box.z)
            cell = cell.y + 1 == near.box.y ? (int3)(cell.x + 1, 0, 0) : (int3)(cell.x, cell.y + 1, 0);
    }
    const Matrix toLab = fromColumns(toSample.x, toSample.y, toSample.z);
    storeVec(plus(apply(toLab, re), firstCell ? loadVec(field + point, 2 * count) : broadcast(0.0f)), field + point,
             2 * count);
    storeVec(plus(apply(toLab, im), firstCell ? loadVec(field + count + point, 2 * count) : broadcast(0.0f)),
             field + count + point, 2 * count);
}

// In a filled cell the field is 4πP/(m² − 1), and `factors` has that for each material and axis. Marks which points
// those are. Launch: an item for each point, from 0.
kernel void withinDipoles(uint first, uint end, global float* points, const NearDipoles near,
                          global const uchar* materials, global const float2* moments, global const float2* factors,
                          global float* field)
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
