// The field of all dipoles at each other, E = Σ (G + R)·P, as a convolution by Fourier transforms. G is the Green's
// tensor of free space, and R that by way of a substrate.
//
// `work` is three padded boxes: x, y and z of a vector, or half of a tensor. A tensor has six planes: xx, yy, zz and
// then, `offDiagonal`, yz, xz, xy. Each is even or odd along each axis, so only one octant of G's transform is kept,
// and one quadrant of R's.

INLINE void storeTriple(float2 x, float2 y, float2 z, global float2* at, uint stride)
{
    at[0] = x;
    at[stride] = y;
    at[2 * stride] = z;
}

// A separation on a mirror plane counts half, since foldTensor takes it twice.
INLINE float mirrorWeight(int separation)
{
    return separation ? 1.0f : 0.5f;
}

// Three planes of G = isotropic·I + radial·uu, at the separations of one octant.
// Launch: an item for each cell.
// Reads table, which has (isotropic, radial) for each squared distance, or else `byCell`. Writes one octant of work.
kernel void fillDirect(uint first, uint end, int4 box, global const float4* table, uint byCell, uint offDiagonal,
                       global float2* work)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const int3 cell = cellAt(item, box);

    const float4 g = table[byCell ? item : cell.x * cell.x + cell.y * cell.y + cell.z * cell.z] * mirrorWeight(cell.x) *
                     mirrorWeight(cell.y) * mirrorWeight(cell.z);
    const float3 r = convert_float3(cell);
    const float3 uu = (offDiagonal ? r.yxx * r.zzy : r * r) / fmax(dot(r, r), 1.0f);
    const float2 isotropic = offDiagonal ? (float2)0.0f : g.xy;
    storeTriple(isotropic + uu.x * g.zw, isotropic + uu.y * g.zw, isotropic + uu.z * g.zw,
                work + paddedIndex(cell, box), paddedCount(box));
}

// Three planes of R, as engine/samples/particle/reflection.h gives it. Its third index is the sum of two cells' and so
// fills the padded box: it comes as a lower half and an `upper` one. Launch: an item for each cell. Reads table, which
// has A, B, C and D for each such sum and each ρ, and rings, which numbers each column's ρ. Writes one octant of work.
kernel void fillReflected(uint first, uint end, int4 box, global const float2* table, global const int* rings,
                          uint offDiagonal, int upper, global float2* work)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const int3 cell = cellAt(item, box);
    table += 4 * ((rings[item / box.z] * 2 + upper) * box.z + cell.z);
    const float weight = mirrorWeight(cell.x) * mirrorWeight(cell.y);
    // exp(iφ), or 0 on the axis
    const float2 azimuth = convert_float2(cell.xy) / fmax(length(convert_float2(cell.xy)), 1.0f);
    const float2 a = weight * table[0], b = weight * table[1], c = weight * table[2], d = weight * table[3];
    const float2 twiceAzimuth = cmul(azimuth, azimuth);
    if (offDiagonal)
        storeTriple(azimuth.y * c, azimuth.x * c, twiceAzimuth.y * b, work + paddedIndex(cell, box), paddedCount(box));
    else
        storeTriple(a + twiceAzimuth.x * b, a - twiceAzimuth.x * b, d, work + paddedIndex(cell, box), paddedCount(box));
}

// Three planes of a whole tensor's transform from that of one octant, as the sum over mirror images with their signs.
// It is divided by the padded box's size, which the transform back omits. `upper` is −1 for G, and as above for R.
// Launch: an item for each entry of one of the tensor's planes, from 0.
// Reads work. Writes those planes of tensor, or for R's upper half adds to them.
kernel void foldTensor(uint first, uint end, int4 box, global const float2* work, uint offDiagonal, int upper,
                       global float2* tensor)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const bool isDirect = upper < 0; // R has no mirror image in z
    const int3 k = cellAt(item, (int4)(0, box.y + 1, isDirect ? box.z + 1 : 2 * box.z, 0));
    for (uint part = 0; part < 3; ++part) {
        float2 total = 0.0f;
        for (uint image = 0; image < (isDirect ? 8 : 4); ++image) {
            const int3 mirrored = (int3)(image & 1, image & 2, image & 4) != 0;
            // yz is odd in y and in z, and so on
            const bool flips = offDiagonal && popcount(image & ~(1U << part)) % 2 == 1;
            const float2 value = work[part * paddedCount(box) +
                                      paddedIndex(select(k, (2 * box.xyz - k) % (2 * box.xyz), mirrored), box)];
            total += flips ? -value : value;
        }
        total /= (float)paddedCount(box);
        global float2* entry = tensor + (3 * offDiagonal + part) * end + item;
        if (upper == 1)
            *entry += k.z % 2 ? -total : total; // a shift by half the padded box is a factor (−1)^k_z
        else
            *entry = total;
    }
}

// Two entries side by side: those at +k_z and −k_z.
typedef struct {
    float4 x, y, z;
} Pair;

typedef struct {
    float4 xx, yy, zz, yz, xz, xy;
} Tensors;

// Two complex products side by side.
INLINE float4 cmulPair(float4 a, float4 b)
{
    return a.xxzz * b + a.yyww * (float4)(-b.y, b.x, -b.w, b.z);
}

INLINE Tensors loadTensors(global const float2* up, global const float2* down, uint stride, float signOfDown)
{
    const Tensors t = {(float4)(up[0], down[0]),
                       (float4)(up[stride], down[stride]),
                       (float4)(up[2 * stride], down[2 * stride]),
                       (float4)(up[3 * stride], signOfDown * down[3 * stride]),
                       (float4)(up[4 * stride], signOfDown * down[4 * stride]),
                       (float4)(up[5 * stride], down[5 * stride])};
    return t;
}

// tensor·p. `sx` and `sy` are ±1, and say which mirror image this is. The last row's zx and zy are `lastRowSign` times
// xz and yz: G is symmetric, and R is antisymmetric in those.
INLINE Pair applyTensors(const Tensors* t, float sx, float sy, float lastRowSign, Pair p)
{
    const Pair e = {cmulPair(t->xx, p.x) + sx * (sy * cmulPair(t->xy, p.y) + cmulPair(t->xz, p.z)),
                    cmulPair(t->yy, p.y) + sy * (sx * cmulPair(t->xy, p.x) + cmulPair(t->yz, p.z)),
                    cmulPair(t->zz, p.z) + lastRowSign * (sx * cmulPair(t->xz, p.x) + sy * cmulPair(t->yz, p.y))};
    return e;
}

// E(k) = G(k)·P(k) + R(k)·P(k_x, k_y, −k_z)
// Launch: `perRow` items for each row of the octant along z, for each of its four mirror images in x and y.
// Reads direct, and reflected, which is null without a substrate. Replaces P in work by E.
kernel void applyInteraction(uint first, uint end, int4 box, uint perRow, global const float2* direct,
                             global const float2* reflected, global float2* work)
{
    const uint item = first + get_global_id(0);
    const uint row = item / perRow, column = row / 4;
    const int2 k = (int2)(column / (box.y + 1), column % (box.y + 1));
    const int2 opposite = select(2 * box.xy - k, k, k == 0);
    const bool flipsX = row & 2, flipsY = row & 1;
    if (item >= end || (flipsX && opposite.x == k.x) || (flipsY && opposite.y == k.y))
        return;
    const float sx = flipsX ? -1.0f : 1.0f, sy = flipsY ? -1.0f : 1.0f;
    const uint stride = paddedCount(box), columns = (box.x + 1) * (box.y + 1);
    work += paddedIndex((int3)(flipsX ? opposite.x : k.x, flipsY ? opposite.y : k.y, 0), box);
    direct += column * (box.z + 1);

    for (uint kz = item % perRow; kz <= box.z; kz += perRow) {
        const uint minusKz = kz == 0 ? 0 : 2 * box.z - kz;
        global float2* up = work + kz;
        global float2* down = work + minusKz;
        const Pair p = {(float4)(up[0], down[0]), (float4)(up[stride], down[stride]),
                        (float4)(up[2 * stride], down[2 * stride])};
        const Tensors g = loadTensors(direct + kz, direct + kz, columns * (box.z + 1), -1.0f);
        Pair e = applyTensors(&g, sx, sy, 1.0f, p);
        if (reflected) {
            global const float2* own = reflected + column * 2 * box.z;
            const Tensors r = loadTensors(own + kz, own + minusKz, columns * 2 * box.z, 1.0f);
            const Pair swapped = {p.x.zwxy, p.y.zwxy, p.z.zwxy};
            const Pair fromSurface = applyTensors(&r, sx, sy, -1.0f, swapped);
            e.x += fromSurface.x;
            e.y += fromSurface.y;
            e.z += fromSurface.z;
        }
        storeTriple(e.x.zw, e.y.zw, e.z.zw, down, stride);
        storeTriple(e.x.xy, e.y.xy, e.z.xy, up, stride);
    }
}
