// Importance sampling within a stratum: steps 3, 5 and 7 of docs/sampling.md.
//
// Over a stratum the indices are nearly linear, δ = δ₀ + J t, and the lattice factor is a product of one sharp function
// of each. A strategy is a set of axes: it draws their indices from the envelope of that function, draws the rest of
// t uniformly, and solves for t. The strategies are combined by the balance heuristic (Veach and Guibas, 1995).
// Nothing here changes the integral's value, only its variance.

#ifdef HEXAGONAL_PRISM
// A hexagon throws streaks along h = 0, k = 0 and the diagonal h ± k = 0, and one choice of axes can follow only two of
// them. So the integrand is split smoothly into three terms, each steered by the two streaks that it is closest to.
#define TERMS 3U
#define DIAGONAL_FOR_H 1U // term 0 is steered by h and k, and the others put the diagonal in place of one of them
#define DIAGONAL_FOR_K 2U

INLINE Vec steeredIndices(Vec delta, uint term, const Crystal* crystal)
{
    const real diagonal = delta.x + crystal->shape.x * delta.y;
    return vec(term == DIAGONAL_FOR_H ? diagonal : delta.x, term == DIAGONAL_FOR_K ? diagonal : delta.y, delta.z);
}

// A term's share goes with the squared distance from the streak that it does not follow. The shares add up to 1.
// The number TERMS stands for the whole integrand, which a draft samples at once.
INLINE real shareOfTerm(Vec delta, uint term, const Crystal* crystal)
{
    const float core = 1.0f / (crystal->cells.x * crystal->cells.y); // within the peak the shares are equal
    const real h = square(delta.x) + core;
    const real k = square(delta.y) + core;
    const real diagonal = square(delta.x + crystal->shape.x * delta.y) + core;
    real own = diagonal;
    if (term == DIAGONAL_FOR_H)
        own = h;
    else if (term == DIAGONAL_FOR_K)
        own = k;
    return term == TERMS ? 1.0f : divide(own, h + k + diagonal);
}
#else
#define TERMS 1U

INLINE Vec steeredIndices(Vec delta, uint term, const Crystal* crystal)
{
    return delta;
}

INLINE real shareOfTerm(Vec delta, uint term, const Crystal* crystal)
{
    return 1.0f;
}
#endif

#define WIDTH_PER_SAG 0.25f // an envelope is at least this wide, so that it covers a peak that the linear model misses
#define REFIT_LIMIT 0.55f   // of |t|: a peak that seems to be just outside the stratum may really be inside

// A strategy's number is the sum of its axes. With one it finds a sheet of intensity, with two a rod, with three the
// Bragg peak, and with none the background.
enum Strategy { UNIFORM = 0, AXIS_H = 1, AXIS_K = 2, AXIS_L = 4, ALL_AXES = 7, STRATEGIES = 8 };

INLINE boolean hasSeveralAxes(integer strategy)
{
    return (strategy & (strategy - 1)) != 0;
}

typedef struct {
    Vec delta;        // δ₀
    Matrix jacobian;  // J
    Envelope h, k, l; // of each index
    // Of each strategy in the combined density: the largest minor of its rows of J, times its number of points relative
    // to the others'. It is 0 where the strategy is not worth using.
    real weight[STRATEGIES];
    integer best; // the strategy with the greatest density
} Steering;

// Fits δ₀ and J to the exact indices around the point `t`, by central differences.
// Returns how far each index departs from that line along each axis of t.
INLINE Matrix linearize(Steering* s, Vec t, const Stratum* stratum, const Pixel* pixel, const Crystal* crystal)
{
    const uint term = stratum->term;
    const Vec center = steeredIndices(pointAt(t, stratum, pixel, crystal).delta, term, crystal);
    Vec slopes[3];
    Vec bends[3];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const Vec step = times(0.5f, vec(axis == 0, axis == 1, axis == 2));
        const Vec ahead = steeredIndices(pointAt(plus(t, step), stratum, pixel, crystal).delta, term, crystal);
        const Vec behind = steeredIndices(pointAt(minus(t, step), stratum, pixel, crystal).delta, term, crystal);
        slopes[axis] = minus(ahead, behind);
        bends[axis] = absolute(minus(times(0.5f, plus(ahead, behind)), center));
    }
    s->jacobian = fromColumns(slopes[0], slopes[1], slopes[2]);
    s->delta = minus(center, apply(s->jacobian, t));
    return fromColumns(bends[0], bends[1], bends[2]);
}

// An axis's factor in a strategy's greatest density.
INLINE real peakFactor(int strategy, int axis, Envelope envelope)
{
    return strategy & axis ? envelope.peak : 1.0f;
}

// Fills in all but δ₀ and J. `sag` is how far the true indices may lie from the linear ones.
// A strategy is used if its density, minor · Π p, is anywhere above the uniform one's, which is 1.
INLINE void chooseStrategies(Steering* s, float3 peakWidths, Vec sag)
{
    const Matrix j = s->jacobian;
    s->h = envelopeOf(s->delta.x, j.x, maximum(WIDTH_PER_SAG * sag.x, peakWidths.x));
    s->k = envelopeOf(s->delta.y, j.y, maximum(WIDTH_PER_SAG * sag.y, peakWidths.y));
    s->l = envelopeOf(s->delta.z, j.z, maximum(WIDTH_PER_SAG * sag.z, peakWidths.z));
    const real minors[STRATEGIES] = {1.0f,                                           // none
                                     maxNorm(j.x),                                   // h
                                     maxNorm(j.y),                                   // k
                                     maxNorm(crossProduct(j.x, j.y)),                // h, k
                                     maxNorm(j.z),                                   // l
                                     maxNorm(crossProduct(j.z, j.x)),                // h, l
                                     maxNorm(crossProduct(j.y, j.z)),                // k, l
                                     fabs(dotProduct(j.x, crossProduct(j.y, j.z)))}; // h, k, l
    real highest = 1.0f;
    s->best = UNIFORM;
    s->weight[UNIFORM] = 1.0f;
#pragma unroll
    for (int strategy = 1; strategy < STRATEGIES; ++strategy) {
        const real peak = minors[strategy] * peakFactor(strategy, AXIS_H, s->h) * peakFactor(strategy, AXIS_K, s->k) *
                          peakFactor(strategy, AXIS_L, s->l);
        s->weight[strategy] = peak > 1.0f ? minors[strategy] : 0.0f;
        s->best = peak > highest ? strategy : s->best;
        highest = maximum(peak, highest);
    }
}

// The coordinate axis that lies closest to v.
INLINE Vec dominantAxis(Vec v)
{
    const real size = maxNorm(v);
    const real x = fabs(v.x) == size ? (real)1.0f : 0.0f;
    const real y = fabs(v.y) == size ? 1.0f - x : 0.0f;
    return vec(x, y, 1.0f - x - y);
}

// What stands in for a row of J that a strategy does not use: an axis of t that the other two rows leave free.
// `next` and `last` are those rows in cyclic order, and `own` is the axis to take if neither is used.
INLINE Vec freeAxis(Vec next, boolean usesNext, Vec last, boolean usesLast, Vec own)
{
    const Vec n = dominantAxis(next);
    const Vec l = dominantAxis(last);
    const Vec ifNextUsed = selectVec(usesLast, dominantAxis(crossProduct(next, last)), vec(n.y, n.z, n.x));
    const Vec ifNextUnused = selectVec(usesLast, vec(l.z, l.x, l.y), own);
    return selectVec(usesNext, ifNextUsed, ifNextUnused);
}

// The matrix that takes a strategy's three draws to t: the inverse of J, with a free axis in place of each unused row.
// A draw is δ − δ₀ on the strategy's axes, and uniform on the others.
INLINE Matrix drawsToPoint(Matrix j, integer strategy)
{
    const float singular = 1e-30f; // a determinant whose inverse might overflow
    const boolean h = (strategy & AXIS_H) != 0;
    const boolean k = (strategy & AXIS_K) != 0;
    const boolean l = (strategy & AXIS_L) != 0;
    const Vec a = selectVec(h, j.x, freeAxis(j.y, k, j.z, l, vec(1.0f, 0.0f, 0.0f)));
    const Vec b = selectVec(k, j.y, freeAxis(j.z, l, j.x, h, vec(0.0f, 1.0f, 0.0f)));
    const Vec c = selectVec(l, j.z, freeAxis(j.x, h, j.y, k, vec(0.0f, 0.0f, 1.0f)));
    const real determinant = dotProduct(a, crossProduct(b, c));
    const real inverse = fabs(determinant) > singular ? divide((real)1.0f, determinant) : 0.0f;
    return fromColumns(times(inverse, crossProduct(b, c)), times(inverse, crossProduct(c, a)),
                       times(inverse, crossProduct(a, b)));
}

// Where the linear model is fitted.
typedef struct {
    Vec t;
    Vec range; // the square of how far the samples stray from there along each axis of t; 1 is the whole stratum
} FitPoint;

// Where the best strategy's indices are those of the reflection. If that is no peak or rod, or lies outside the
// stratum, it is the stratum's centre.
INLINE FitPoint locatePeak(const Steering* s)
{
    const Matrix toPoint = drawsToPoint(s->jacobian, s->best);
    const Vec uses = vec(toReal(s->best & 1), toReal((s->best >> 1) & 1), toReal(s->best >> 2)); // 1 or 0 for h, k, l
    const Vec peak = apply(toPoint, vec(-uses.x * s->delta.x, -uses.y * s->delta.y, -uses.z * s->delta.z));
    const Vec stray = absolute(apply(toPoint, minus(broadcast(1.0f), uses)));
    const Vec range =
        vec(minimum(square(stray.x), 1.0f), minimum(square(stray.y), 1.0f), minimum(square(stray.z), 1.0f));
    const boolean inside = hasSeveralAxes(s->best) && maxNorm(peak) < REFIT_LIMIT;
    const FitPoint at = {selectVec(inside, peak, broadcast(0.0f)), selectVec(inside, range, broadcast(1.0f))};
    return at;
}

// Whether any lane has a peak or a rod that is narrower than the Ewald sphere's sag over the stratum.
INLINE bool needsRefit(const Steering* s, float3 peakWidths, Vec sag)
{
    return ANY(hasSeveralAxes(s->best) && (sag.x > peakWidths.x || sag.y > peakWidths.y || sag.z > peakWidths.z));
}

// The uniform strategy alone.
INLINE Steering noSteering(void)
{
    const Envelope flat = {.w = 1.0f, .sign = 1.0f, .mass = 1.0f};
    const Steering s = {.h = flat, .k = flat, .l = flat, .weight = {1.0f}, .best = UNIFORM};
    return s;
}

// Step 3: the linear model of a stratum, and its strategies. Where the first fit is too coarse, it is made again at the
// peak itself, `refits` times. Only the sag along what the best strategy leaves free then has to widen the envelopes.
INLINE Steering steer(const Stratum* stratum, const Pixel* pixel, const Crystal* crystal, int refits)
{
    const float3 peakWidths = PEAK_WIDTH / crystal->cells.xyz;
    Steering s;
    FitPoint at = {broadcast(0.0f), broadcast(1.0f)};
    for (int fit = 0;; ++fit) {
        const Matrix bends = linearize(&s, at.t, stratum, pixel, crystal);
        const Vec sag = apply(bends, at.range);
        chooseStrategies(&s, peakWidths, sag);
        if (fit == refits || (fit == 0 && !needsRefit(&s, peakWidths, sag)))
            return s;
        at = locatePeak(&s);
    }
}

// Step 5: a strategy's point t for three uniform numbers. `toPoint` is the strategy's drawsToPoint.
INLINE Vec drawPoint(const Steering* s, int strategy, Matrix toPoint, Vec uniform)
{
    const real h = strategy & AXIS_H ? drawFrom(s->h, uniform.x) - s->delta.x : uniform.x - 0.5f;
    const real k = strategy & AXIS_K ? drawFrom(s->k, uniform.y) - s->delta.y : uniform.y - 0.5f;
    const real l = strategy & AXIS_L ? drawFrom(s->l, uniform.z) - s->delta.z : uniform.z - 0.5f;
    return apply(toPoint, vec(h, k, l));
}

// Step 7: the density of t, summed over the strategies. Each has its weight times the product of p(δ) over its axes.
INLINE real combinedDensity(const Steering* s, Vec t)
{
    const Vec delta = plus(s->delta, apply(s->jacobian, t));
    const real h = densityOf(s->h, delta.x);
    const real k = densityOf(s->k, delta.y);
    const real l = densityOf(s->l, delta.z);
    const real* m = s->weight;
    return m[0] + h * m[1] + k * (m[2] + h * m[3]) + l * (m[4] + h * m[5] + k * (m[6] + h * m[7]));
}
