// The sum Σ exp(2πi δ·n) over the cells n of a crystal, about their middle, as `shapeAmplitude`; and its square, the
// lattice factor, as `shapeFactor`. δ is the offset from the nearest reflection, in indices.
// Build options: ELLIPSOID or HEXAGONAL_PRISM; without either, a box.

#define TINY_DELTA 1e-10f // added to δ, so that sin(Nπδ)/sin(πδ) is N at δ = 0, and not 0/0

// Multiplies a fraction by ±sin(Nπδ)/sin(πδ), so that three axes share one division. With NATIVE_MATH a factor of π is
// left over. The hardware's sine has only absolute accuracy, which will not do for the denominator.
INLINE void multiplyByRow(real delta, float n, real* numerator, real* denominator)
{
#ifdef NATIVE_MATH
    const float leastPhase = 0.003f; // of Nδ, for the numerator's sake; the quotient there is N within 6e-5
    delta = maximum(fabs(delta), divide(leastPhase, n));
    *numerator *= native_sin(delta * (M_PI_F * n));
#else
    delta += TINY_DELTA;
    *numerator *= unsignedSinPiOverPi(delta * n);
#endif
    *denominator *= sinPiOverPi(delta);
}

// The Laue function, Π sin²(Nπδ)/sin²(πδ) over the three axes.
INLINE real boxFactor(Vec delta, float4 cells)
{
    real numerator = 1.0f;
    real denominator = 1.0f;
    multiplyByRow(delta.x, cells.x, &numerator, &denominator);
    multiplyByRow(delta.y, cells.y, &numerator, &denominator);
    multiplyByRow(delta.z, cells.z, &numerator, &denominator);
#ifdef NATIVE_MATH
    numerator *= M_1_PI_F * M_1_PI_F * M_1_PI_F;
#endif
    return square(divide(numerator, denominator));
}

// sin(Nπx)/sin(πx), with its sign: the sum over a row of N cells about its middle. Each period of x multiplies it by
// (−1)^(N − 1).
INLINE real rowAmplitude(real x, float n)
{
    const real delta = x - nearestInteger(x) + TINY_DELTA;
    return cosPi(nearestInteger(x) * (n - 1.0f)) * divide(sinPi(n * delta), sinPi(delta));
}

#if defined(HEXAGONAL_PRISM)

// The cross-section is the box's with two opposite corners cut off. With r = ⌊(min(Na, Nb) − 1)/2⌋ it is a rectangle
// of (Na − r) × (Nb − r) cells, and r copies of that rectangle's last row and column, stepped along the diagonal.
// crystal->shape.x is +1 if a + b is the short diagonal of the cell, and −1 if a − b is.
INLINE real shapeAmplitude(Vec delta, const Crystal* crystal, global const float4* columns)
{
    const float r = floor(0.5f * (fmin(crystal->cells.x, crystal->cells.y) - 1.0f));
    const float width = crystal->cells.x - r;
    const float height = crystal->cells.y - r;
    const real h = delta.x;
    const real k = delta.y * crystal->shape.x;
    const real alongA = rowAmplitude(h, width);
    const real section =
        alongA * rowAmplitude(k, height) * cosPi(r * (h + k)) +
        rowAmplitude(h + k, r) * (alongA * cosPi(h + height * k) + rowAmplitude(k, height - 1.0f) * cosPi(width * h));
    return section * rowAmplitude(delta.z, crystal->cells.z);
}

INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    return square(shapeAmplitude(delta, crystal, columns));
}

#elif defined(ELLIPSOID)

// The transform of the solid ellipsoid that fits in the box, over its volume: 3(sin x − x cos x)/x³, with x = π|Nδ|.
INLINE real solidEllipsoid(Vec delta, float3 cells)
{
    const Vec scaled = vec(delta.x * cells.x, delta.y * cells.y, delta.z * cells.z);
    const real radius = squareRoot(dotProduct(scaled, scaled));
    const real x = M_PI_F * radius;
    const float seriesLimit = 0.7f; // below it the closed form cancels, and the series is right to 1e-5
    const real series = 1.0f - x * x * (1.0f / 10.0f - x * x * (1.0f / 280.0f));
    return x < seriesLimit ? series : divide(3.0f * (sinPi(radius) - x * cosPi(radius)), x * x * x);
}

// A large ellipsoid is the smooth solid. The lattice repeats its transform at each reflection, and the repeats either
// side along the thinnest axis are added to the nearest.
INLINE real largeEllipsoid(Vec delta, float3 cells, float thinnestAxis)
{
    const Vec step = vec(thinnestAxis == 0.0f, thinnestAxis == 1.0f, thinnestAxis == 2.0f);
    const float volume = M_PI_F / 6.0f * cells.x * cells.y * cells.z;
    return square(volume * solidEllipsoid(delta, cells)) + square(volume * solidEllipsoid(plus(delta, step), cells)) +
           square(volume * solidEllipsoid(minus(delta, step), cells));
}

// The components in cyclic order, with that of `axis` last.
INLINE Vec withAxisLast(Vec v, float axis)
{
    if (axis == 0.0f)
        return vec(v.y, v.z, v.x);
    return axis == 1.0f ? vec(v.z, v.x, v.y) : v;
}

// A small ellipsoid is summed exactly, as columns of cells along the last axis. One quadrant of them is listed, each as
// (x, y, its length N, the number m of mirror images that it stands for). The amplitude is
//     Σ m · cos(2πx·δ₁) · cos(2πy·δ₂) · sin(Nπδ₃)/sin(πδ₃).
INLINE real smallEllipsoid(Vec delta, global const float4* columns, int columnCount)
{
    const real along = delta.z + TINY_DELTA;
    real sum = 0.0f;
    real cosineX = 0.0f;
    for (int i = 0; i < columnCount; ++i) {
        const float4 column = columns[i];
        if (i == 0 || column.x != columns[i - 1].x)
            cosineX = cosPi(2.0f * column.x * delta.x);
        sum += column.w * cosineX * cosPi(2.0f * column.y * delta.y) * sinPi(column.z * along);
    }
    return divide(sum, sinPi(along));
}

INLINE real shapeAmplitude(Vec delta, const Crystal* crystal, global const float4* columns)
{
    const float3 cells = crystal->cells.xyz;
    if (crystal->shape.y == 0.0f)
        return M_PI_F / 6.0f * cells.x * cells.y * cells.z * solidEllipsoid(delta, cells);
    return smallEllipsoid(withAxisLast(delta, crystal->shape.x), columns, (int)crystal->shape.y);
}

INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    const float longestAxis = crystal->shape.x;
    const float columnCount = crystal->shape.y; // 0 if it is large
    const float thinnestAxis = crystal->shape.z;
    if (columnCount == 0.0f)
        return largeEllipsoid(delta, crystal->cells.xyz, thinnestAxis);
    return square(smallEllipsoid(withAxisLast(delta, longestAxis), columns, (int)columnCount));
}

#else

INLINE real shapeFactor(Vec delta, const Crystal* crystal, global const float4* columns)
{
    return boxFactor(delta, crystal->cells);
}

INLINE real shapeAmplitude(Vec delta, const Crystal* crystal, global const float4* columns)
{
    const float4 cells = crystal->cells;
    return rowAmplitude(delta.x, cells.x) * rowAmplitude(delta.y, cells.y) * rowAmplitude(delta.z, cells.z);
}

#endif
