// The lattice factor |Σ exp(2πi δ·n)|² over the cells n of a crystal. δ is the offset from the nearest reflection, in
// indices. Build options: ELLIPSOID or HEXAGONAL_PRISM; without either, a box.

// sin(Nπδ)/sin(πδ) as a numerator and a denominator, but for its sign. δ is kept so far from 0 that the quotient is
// N there, within 6e-5. The hardware's sine has only absolute accuracy, which will not do for the denominator.
INLINE void interference(real delta, float n, real* numerator, real* denominator)
{
#ifdef NATIVE_MATH
    delta = maximum(fabs(delta), divide(0.003f, n));
    *numerator *= native_sin(delta * (M_PI_F * n));
#else
    delta += 1e-10f;
    *numerator *= unsignedSinPiOverPi(delta * n);
#endif
    *denominator *= sinPiOverPi(delta);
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

// sin(Nπx)/sin(πx), with its sign: the sum over a row of N cells about its middle.
INLINE real row(real x, float n)
{
    const real delta = x - nearestInteger(x) + 1e-10f;
    return cosPi(nearestInteger(x) * (n - 1.0f)) * divide(sinPi(n * delta), sinPi(delta));
}

#if defined(HEXAGONAL_PRISM)

// The cross-section is the box's with two opposite corners cut off. With r = ⌊(min(Na, Nb) − 1)/2⌋ it is a rectangle
// of (Na − r) × (Nb − r) cells, and r copies of that rectangle's last row and column, stepped along the diagonal.
// crystal->shape.x is +1 if a + b is the short diagonal of the cell, and −1 if a − b is.
INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    const float r = floor(0.5f * (fmin(crystal->cells.x, crystal->cells.y) - 1.0f));
    const float width = crystal->cells.x - r;
    const float height = crystal->cells.y - r;
    const real h = delta.x;
    const real k = delta.y * crystal->shape.x;
    const real alongA = row(h, width);
    const real section = alongA * row(k, height) * cosPi(r * (h + k)) +
                         row(h + k, r) * (alongA * cosPi(h + height * k) + row(k, height - 1.0f) * cosPi(width * h));
    return square(section * row(delta.z, crystal->cells.z));
}

#elif defined(ELLIPSOID)

// The transform of the solid ellipsoid that fits in the box, over its volume.
INLINE real solidEllipsoid(Vec delta, float3 cells)
{
    const Vec scaled = vec(delta.x * cells.x, delta.y * cells.y, delta.z * cells.z);
    const real radius = squareRoot(dotProduct(scaled, scaled));
    const real x = M_PI_F * radius;
    return x < 0.7f ? 1.0f - x * x * (0.1f - x * x * (1.0f / 280.0f))
                    : divide(3.0f * (sinPi(radius) - x * cosPi(radius)), x * x * x);
}

// A small ellipsoid is summed exactly, as columns of cells along its longest axis, number crystal->shape.x. Each of the
// crystal->shape.y entries is (x, y, cells in the column, how many mirror images it stands for).
// A large one has no entries and is the smooth solid. The lattice repeats its transform at each reflection, and the
// repeats either side along the thinnest axis, number crystal->shape.z, are added to the nearest.
INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    if (crystal->shape.y == 0.0f) {
        const Vec step = vec(crystal->shape.z == 0.0f, crystal->shape.z == 1.0f, crystal->shape.z == 2.0f);
        const float3 cells = crystal->cells.xyz;
        const float volume = M_PI_F / 6.0f * cells.x * cells.y * cells.z;
        return square(volume * solidEllipsoid(delta, cells)) +
               square(volume * solidEllipsoid(plus(delta, step), cells)) +
               square(volume * solidEllipsoid(minus(delta, step), cells));
    }
    const Vec d = crystal->shape.x == 0.0f   ? vec(delta.y, delta.z, delta.x)
                  : crystal->shape.x == 1.0f ? vec(delta.z, delta.x, delta.y)
                                             : delta;
    const real along = d.z + 1e-10f;
    real sum = 0.0f;
    real across = 0.0f;
    for (int i = 0; i < (int)crystal->shape.y; ++i) {
        const float4 column = columns[i];
        if (i == 0 || column.x != columns[i - 1].x)
            across = cosPi(2.0f * column.x * d.x);
        sum += column.w * across * cosPi(2.0f * column.y * d.y) * sinPi(column.z * along);
    }
    return square(divide(sum, sinPi(along)));
}

#else

INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    return boxFactor(delta, crystal->cells);
}

#endif
