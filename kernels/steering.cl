// Puts a cell's samples where the light is.
//
// Over a cell the indices are nearly linear, δ = δ₀ + J t, and the lattice factor is a product of one sharp function
// of each. A strategy is a set of axes: it draws their indices from the envelope of that function, draws the rest of
// t uniformly, and solves for t. The strategies are combined by the balance heuristic (Veach and Guibas, 1995).
// Nothing here changes the integral's value, only its variance.

#ifdef HEXAGONAL_PRISM
// A hexagon throws rays along h = 0, k = 0 and h ± k = 0, and one choice of axes can follow only two of them. So the
// integrand is split smoothly into three parts, and each is steered by the pair of rays that it is closest to.
// A draft takes the whole of it in one view, which has the number VIEWS.
#define VIEWS 3U

INLINE Vec steeredIndices(Vec delta, uint view, const Crystal* crystal)
{
    const real diagonal = delta.x + crystal->shape.x * delta.y;
    return vec(view == 1 ? diagonal : delta.x, view == 2 ? diagonal : delta.y, delta.z);
}

INLINE real shareOfView(Vec delta, uint view, const Crystal* crystal)
{
    const float core = 1.0f / (crystal->cells.x * crystal->cells.y);
    const real h = square(delta.x) + core;
    const real k = square(delta.y) + core;
    const real diagonal = square(delta.x + crystal->shape.x * delta.y) + core;
    return view == VIEWS ? 1.0f : divide(view == 1 ? h : view == 2 ? k : diagonal, h + k + diagonal);
}
#else
#define VIEWS 1U
#define steeredIndices(delta, view, crystal) (delta)
#define shareOfView(delta, view, crystal) 1.0f
#endif

#if defined(ELLIPSOID)
#define PEAK_WIDTH 0.8f // in units of 1/N. A round peak's first rings lie where the axes' envelopes are all low.
#elif defined(HEXAGONAL_PRISM)
#define PEAK_WIDTH 0.45f
#else
#define PEAK_WIDTH M_1_PI_F
#endif

// Strategies are numbered by their axes: 1 for h, 2 for k, 4 for l.
typedef struct {
    Vec delta;       // δ₀
    Matrix jacobian; // J
    Envelope h, k, l;
    real minor[8]; // of J, for the part of t that each strategy solves for; 0 where the strategy is not worth it
    integer best;  // the strategy with the greatest density
} Steering;

// Fills in all but δ₀ and J. `sag` is how far the true indices may lie from the linear ones.
INLINE void chooseStrategies(Steering* s, float3 peakWidths, Vec sag)
{
    const Matrix j = s->jacobian;
    s->h = envelopeOf(s->delta.x, j.x, maximum(0.25f * sag.x, peakWidths.x));
    s->k = envelopeOf(s->delta.y, j.y, maximum(0.25f * sag.y, peakWidths.y));
    s->l = envelopeOf(s->delta.z, j.z, maximum(0.25f * sag.z, peakWidths.z));
    const real minors[8] = {1.0f,
                            maxNorm(j.x),
                            maxNorm(j.y),
                            maxNorm(crossProduct(j.x, j.y)),
                            maxNorm(j.z),
                            maxNorm(crossProduct(j.z, j.x)),
                            maxNorm(crossProduct(j.y, j.z)),
                            fabs(dotProduct(j.x, crossProduct(j.y, j.z)))};
    real highest = 1.0f;
    s->best = 0;
    s->minor[0] = 1.0f;
#pragma unroll
    for (int axes = 1; axes < 8; ++axes) {
        const real peak = minors[axes] * (axes & 1 ? s->h.peak : 1.0f) * (axes & 2 ? s->k.peak : 1.0f) *
                          (axes & 4 ? s->l.peak : 1.0f);
        s->minor[axes] = peak > 1.0f ? minors[axes] : 0.0f;
        s->best = peak > highest ? axes : s->best;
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
INLINE Vec freeAxis(Vec next, boolean usesNext, Vec last, boolean usesLast, Vec own)
{
    const Vec n = dominantAxis(next);
    const Vec l = dominantAxis(last);
    return selectVec(usesNext, selectVec(usesLast, dominantAxis(crossProduct(next, last)), vec(n.y, n.z, n.x)),
                     selectVec(usesLast, vec(l.z, l.x, l.y), own));
}

// The matrix that takes a strategy's three draws to t. A draw is δ − δ₀ on its axes, and uniform on the others.
INLINE Matrix solverOf(Matrix j, integer axes)
{
    const boolean h = (axes & 1) != 0;
    const boolean k = (axes & 2) != 0;
    const boolean l = (axes & 4) != 0;
    const Vec a = selectVec(h, j.x, freeAxis(j.y, k, j.z, l, vec(1.0f, 0.0f, 0.0f)));
    const Vec b = selectVec(k, j.y, freeAxis(j.z, l, j.x, h, vec(0.0f, 1.0f, 0.0f)));
    const Vec c = selectVec(l, j.z, freeAxis(j.x, h, j.y, k, vec(0.0f, 0.0f, 1.0f)));
    const real determinant = dotProduct(a, crossProduct(b, c));
    const real inverse = fabs(determinant) > 1e-30f ? divide((real)1.0f, determinant) : 0.0f;
    return fromColumns(times(inverse, crossProduct(b, c)), times(inverse, crossProduct(c, a)),
                       times(inverse, crossProduct(a, b)));
}

// Fits δ₀ and J to the exact indices around the point `t`. Returns how much each index bends along each axis of t.
INLINE Matrix linearize(Steering* s, Vec t, const Cell* cell, const Pixel* pixel, const Crystal* crystal)
{
    const Vec center = steeredIndices(pointAt(t, cell, pixel, crystal).delta, cell->view, crystal);
    Vec slopes[3];
    Vec bends[3];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
        const Vec step = vec(axis == 0 ? 0.5f : 0.0f, axis == 1 ? 0.5f : 0.0f, axis == 2 ? 0.5f : 0.0f);
        const Vec ahead = steeredIndices(pointAt(plus(t, step), cell, pixel, crystal).delta, cell->view, crystal);
        const Vec behind = steeredIndices(pointAt(minus(t, step), cell, pixel, crystal).delta, cell->view, crystal);
        slopes[axis] = minus(ahead, behind);
        bends[axis] = absolute(minus(times(0.5f, plus(ahead, behind)), center));
    }
    s->jacobian = fromColumns(slopes[0], slopes[1], slopes[2]);
    s->delta = minus(center, apply(s->jacobian, t));
    return fromColumns(bends[0], bends[1], bends[2]);
}

// Where a peak is narrower than the Ewald sphere's sag over the cell, the linear model is fitted again at the peak
// itself. Only the sag along the directions that the best strategy leaves free then has to widen the envelopes.
INLINE Steering steer(const Cell* cell, const Pixel* pixel, const Crystal* crystal, int refits)
{
    const float3 peakWidths = PEAK_WIDTH / crystal->cells.xyz;
    Steering s;
    Vec t = broadcast(0.0f);
    Vec freedom = broadcast(1.0f); // how far along each axis of t the samples stray from there, squared
    for (int fit = 0;; ++fit) {
        const Matrix bends = linearize(&s, t, cell, pixel, crystal);
        const Vec sag = apply(bends, freedom);
        chooseStrategies(&s, peakWidths, sag);
        const boolean pinned = (s.best & (s.best - 1)) != 0;
        if (fit == refits ||
            (fit == 0 && !ANY(pinned && (sag.x > peakWidths.x || sag.y > peakWidths.y || sag.z > peakWidths.z))))
            return s;

        const Matrix solver = solverOf(s.jacobian, s.best);
        const Vec uses = vec(toReal(s.best & 1), toReal((s.best >> 1) & 1), toReal(s.best >> 2));
        const Vec peak = apply(solver, vec(-uses.x * s.delta.x, -uses.y * s.delta.y, -uses.z * s.delta.z));
        const Vec stray = absolute(apply(solver, minus(broadcast(1.0f), uses)));
        const boolean inside = pinned && maxNorm(peak) < 0.55f;
        t = selectVec(inside, peak, broadcast(0.0f));
        freedom = selectVec(
            inside, vec(minimum(square(stray.x), 1.0f), minimum(square(stray.y), 1.0f), minimum(square(stray.z), 1.0f)),
            broadcast(1.0f));
    }
}

// A strategy's point for three uniform numbers.
INLINE Vec drawPoint(const Steering* s, int axes, Matrix solver, Vec uniform)
{
    return apply(solver, vec(axes & 1 ? drawFrom(s->h, uniform.x) - s->delta.x : uniform.x - 0.5f,
                             axes & 2 ? drawFrom(s->k, uniform.y) - s->delta.y : uniform.y - 0.5f,
                             axes & 4 ? drawFrom(s->l, uniform.z) - s->delta.z : uniform.z - 0.5f));
}

// The density of t, summed over all strategies.
INLINE real combinedDensity(const Steering* s, Vec t)
{
    const Vec delta = plus(s->delta, apply(s->jacobian, t));
    const real h = densityOf(s->h, delta.x);
    const real k = densityOf(s->k, delta.y);
    const real l = densityOf(s->l, delta.z);
    const real* m = s->minor;
    return m[0] + h * m[1] + k * (m[2] + h * m[3]) + l * (m[4] + h * m[5] + k * (m[6] + h * m[7]));
}
