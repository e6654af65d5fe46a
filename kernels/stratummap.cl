// Cuts a pixel into cells, and gives the exact indices and the exact weight of each point of a cell.

// How a pixel times a band is cut into cells, as powers of two: facets along each side, and slices.
typedef struct {
    uint facetBits, sliceBits;
    uint swept; // with TILTS, the variable that is sliced
} Cuts;

INLINE uint bitsToReach(float count)
{
    return count > 1.0f ? 32 - clz((uint)fmin(count, 0x1p24f)) : 0;
}

INLINE Cuts cutsOf(const Pixel* pixel, const Band* band, const Crystal* crystal)
{
    const float3 acrossFast = onAxes(crystal, pixel->fast - dot(pixel->fast, pixel->u) * pixel->u);
    const float3 acrossSlow = onAxes(crystal, pixel->slow - dot(pixel->slow, pixel->u) * pixel->u);
    const float pixelSpan = (band->k + 0.5f * band->width) * maxNorm3(fabs(acrossFast) + fabs(acrossSlow));
    Cuts cuts;
#ifdef TILTS
    cuts.swept = sweptVariable(pixel, band, crystal);
    const float span = sweptSpan(cuts.swept, pixel, band, crystal);
#else
    const float span = band->width * maxNorm3(convert_float3(pixel->g));
#endif
    cuts.sliceBits = min(bitsToReach(span / SLICE_SPAN), MOST_CELL_BITS);
    cuts.facetBits = min(bitsToReach(pixelSpan / FACET_SPAN), (MOST_CELL_BITS - cuts.sliceBits) / 2);
    return cuts;
}

// The change in u from a pixel's centre to the point (x, y) of it. `nearness` is the ratio of their distances.
INLINE Vec turnTo(const Pixel* pixel, real x, real y, real* nearness)
{
    const Vec u = broadcast(pixel->u);
    const Vec step = plusTimes(times(x, broadcast(pixel->fast)), y, broadcast(pixel->slow));
    const real growth = dotProduct(step, plusTimes(step, 2.0f, u));
    const real distance = squareRoot(1.0f + growth);
    const real m = divide(-growth, distance + distance * distance); // 1/distance − 1
    *nearness = 1.0f + m;
    return plusTimes(times(*nearness, step), m, u);
}

// Cell number `index` of a pixel and a band. With TILTS, `draws` has a uniform number for each variable.
INLINE Cell cellOf(bits index, Cuts cuts, const real* draws, const Pixel* pixel, const Band* band,
                   const Crystal* crystal)
{
    const uint facets = 1U << cuts.facetBits;
    Cell cell;
    cell.side = 1.0f / facets;
    cell.x = (toReal(index & (facets - 1)) + 0.5f) * cell.side - 0.5f;
    cell.y = (toReal((index >> cuts.facetBits) & (facets - 1)) + 0.5f) * cell.side - 0.5f;
    cell.slice = 1.0f / (1U << cuts.sliceBits);
    cell.dk = band->width * cell.slice;
    cell.inBand = (toReal(index >> (2 * cuts.facetBits)) + 0.5f) * cell.slice;
#ifdef TILTS
    real uniform[6];
#pragma unroll
    for (uint i = 0; i < 6; ++i)
        uniform[i] = i == cuts.swept ? cell.inBand : draws[i];
    cell.inBand = uniform[ENERGY];
    cell.dk = cuts.swept == ENERGY ? cell.dk : 0.0f;
#endif
    const real fromMiddle = (cell.inBand - 0.5f) * band->width;
    cell.k = band->k + fromMiddle;
    cell.axes = axesOf(crystal);

    const Vec g = broadcast(convert_float3(pixel->g));
    const precise3 middle = ((precise)band->k + band->kRest) * pixel->g;
    const float3 integers = (convert_float3(middle) + ROUNDER) - ROUNDER;
    cell.offset = plusTimes(broadcast(convert_float3(middle - toPrecise(integers))), fromMiddle, g);
    cell.sweep = times(cell.dk, g);
#ifdef TILTS
    tilt(&cell, uniform, cuts.swept, pixel, band, crystal);
#endif

    real nearness;
    const Vec shift =
        nearestReflection(plusTimes(cell.offset, cell.k, apply(cell.axes, turnTo(pixel, cell.x, cell.y, &nearness))));
    cell.offset = minus(cell.offset, shift);
    cell.reflection = plus(shift, broadcast(integers));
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
    Vec turn = turnTo(pixel, cell->x + x * cell->side, cell->y + y * cell->side, &nearness);
    const real weight = square(stretch * nearness) * nearness *
                        polarizationFactor(crystal->polarization, plus(broadcast(pixel->u), turn));
#ifdef TILTS
    turn = plus(turn, sweptChange(cell, t.z, turn));
#endif
    const Point point = {plusTimes(plusTimes(cell->offset, t.z, cell->sweep), k, apply(cell->axes, turn)),
                         maxNorm(vec(x, y, t.z)) <= 0.5f ? weight : 0.0f};
    return point;
}
