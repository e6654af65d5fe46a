// A cell is a facet of a pixel times a slice of the spectrum, so small that it holds one reflection at most. Its
// points are t in [−½, ½]³. This file gives the exact indices and the exact weight of each point.
//
// A crystal of 10⁵ cells has peaks 10⁻⁵ wide, which is finer than a float can place an index of 50. So the pixel's
// centre is worked out in double, where the device has it, and everything else is a small difference from there.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double precise;
typedef double3 precise3;
#define toPrecise convert_double3
#else
typedef float precise;
typedef float3 precise3;
#define toPrecise convert_float3
#endif

INLINE precise3 rejoined(float4 value, float4 rest)
{
    return toPrecise(value.xyz) + toPrecise(rest.xyz);
}

// A pixel as seen from the sample. Lengths are in units of the distance to its centre.
typedef struct {
    float3 u, fast, slow;
    float solidAngle;
    precise3 g; // the indices at its centre are k·g
} Pixel;

INLINE Pixel pixelAt(uint index, global const Panel* panel, const Crystal* crystal)
{
    index -= panel->start;
    const precise3 r = rejoined(panel->corner, panel->cornerRest) +
                       ((precise)(index % panel->width) + 0.5f) * rejoined(panel->fast, panel->fastRest) +
                       ((precise)(index / panel->width) + 0.5f) * rejoined(panel->slow, panel->slowRest);
    const precise inverseDistance = 1.0f / sqrt(dot(r, r));
    const precise3 u = r * inverseDistance;
    const precise3 turn = (precise3)(u.xy, u.z > 0.0f ? -dot(u.xy, u.xy) / (1.0f + u.z) : u.z - 1.0f);
    const float scale = inverseDistance;
    const Pixel pixel = {convert_float3(u), panel->fast.xyz * scale, panel->slow.xyz * scale,
                         panel->volume * scale * scale * scale,
                         (precise3)(dot(rejoined(crystal->axes[0], crystal->axesRest[0]), turn),
                                    dot(rejoined(crystal->axes[1], crystal->axesRest[1]), turn),
                                    dot(rejoined(crystal->axes[2], crystal->axesRest[2]), turn))};
    return pixel;
}

// How a pixel times a band is cut into cells, as powers of two: facets along each side, and slices.
typedef struct {
    uint facetBits, sliceBits;
} Cuts;

INLINE uint bitsToReach(float count)
{
    return count > 1.0f ? 32 - clz((uint)fmin(count, 0x1p24f)) : 0;
}

INLINE float3 onAxes(const Crystal* crystal, float3 v)
{
    return (float3)(dot(crystal->axes[0].xyz, v), dot(crystal->axes[1].xyz, v), dot(crystal->axes[2].xyz, v));
}

INLINE float longest(float3 v)
{
    v = fabs(v);
    return fmax(fmax(v.x, v.y), v.z);
}

INLINE Cuts cutsOf(const Pixel* pixel, const Band* band, const Crystal* crystal)
{
    const float3 acrossFast = onAxes(crystal, pixel->fast - dot(pixel->fast, pixel->u) * pixel->u);
    const float3 acrossSlow = onAxes(crystal, pixel->slow - dot(pixel->slow, pixel->u) * pixel->u);
    const float pixelSpan = (band->k + 0.5f * band->width) * longest(fabs(acrossFast) + fabs(acrossSlow));
    Cuts cuts;
    cuts.sliceBits = min(bitsToReach(band->width * longest(convert_float3(pixel->g)) / SLICE_SPAN), MOST_CELL_BITS);
    cuts.facetBits = min(bitsToReach(pixelSpan / FACET_SPAN), (MOST_CELL_BITS - cuts.sliceBits) / 2);
    return cuts;
}

typedef struct {
    real x, y;       // its centre, in pixels from the pixel's
    float side;      // in pixels
    real k, inBand;  // its centre in the spectrum, and that as a fraction of the band
    float slice, dk; // its share of the band, and that in k
    Vec reflection;  // the nearest one
    Vec offset;      // from there to the indices of the pixel's centre at k
    Vec sweep;       // what t₃ adds to them
    Matrix axes;
} Cell;

// The change in u from a pixel's centre to the point (x, y) of it. `nearness` is the ratio of their distances.
INLINE Vec turnTo(const Pixel* pixel, real x, real y, real* nearness)
{
    const Vec u = spread(pixel->u);
    const Vec step = plusTimes(times(x, spread(pixel->fast)), y, spread(pixel->slow));
    const real growth = inner(step, plusTimes(step, 2.0f, u));
    const real distance = root(1.0f + growth);
    const real m = divide(-growth, distance + distance * distance); // 1/distance − 1
    *nearness = 1.0f + m;
    return plusTimes(times(*nearness, step), m, u);
}

// Cell number `index` of a pixel and a band.
INLINE Cell cellOf(bits index, Cuts cuts, const Pixel* pixel, const Band* band, const Crystal* crystal)
{
    const uint facets = 1U << cuts.facetBits;
    Cell cell;
    cell.side = 1.0f / facets;
    cell.x = (toReal(index & (facets - 1)) + 0.5f) * cell.side - 0.5f;
    cell.y = (toReal((index >> cuts.facetBits) & (facets - 1)) + 0.5f) * cell.side - 0.5f;
    cell.slice = 1.0f / (1U << cuts.sliceBits);
    cell.dk = band->width * cell.slice;
    cell.inBand = (toReal(index >> (2 * cuts.facetBits)) + 0.5f) * cell.slice;
    const real fromMiddle = (cell.inBand - 0.5f) * band->width;
    cell.k = band->k + fromMiddle;
    cell.axes = axesOf(crystal);

    const Vec g = spread(convert_float3(pixel->g));
    const precise3 middle = ((precise)band->k + band->kRest) * pixel->g;
    const float3 integers = (convert_float3(middle) + ROUNDER) - ROUNDER;
    cell.offset = plusTimes(spread(convert_float3(middle - toPrecise(integers))), fromMiddle, g);
    cell.sweep = times(cell.dk, g);

    real nearness;
    const Vec shift =
        nearestReflection(plusTimes(cell.offset, cell.k, apply(cell.axes, turnTo(pixel, cell.x, cell.y, &nearness))));
    cell.offset = minus(cell.offset, shift);
    cell.reflection = plus(shift, spread(integers));
    return cell;
}

typedef struct {
    Vec delta;   // the indices, less those of the cell's reflection
    real weight; // Ω·P as a share of the pixel's solid angle, times the stretch of the map; 0 outside the cell
} Point;

// t₁ and t₂ are stretched by k₊/k, with k₊ the top of the slice, which makes the indices nearly linear in t.
INLINE Point pointAt(Vec t, const Cell* cell, const Pixel* pixel, const Crystal* crystal)
{
    const real k = cell->k + t.z * cell->dk;
    const real stretch = divide(cell->k + 0.5f * cell->dk, k);
    const real x = t.x * stretch;
    const real y = t.y * stretch;
    real nearness;
    const Vec turn = turnTo(pixel, cell->x + x * cell->side, cell->y + y * cell->side, &nearness);
    const real weight =
        square(stretch * nearness) * nearness * polarizationFactor(crystal->polarization, plus(spread(pixel->u), turn));
    const Point point = {plusTimes(plusTimes(cell->offset, t.z, cell->sweep), k, apply(cell->axes, turn)),
                         largest(vec(x, y, t.z)) <= 0.5f ? weight : 0.0f};
    return point;
}
