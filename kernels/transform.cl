// The continuous transform of a cluster of atoms: F(q) = Σ occupancy · f(s) · exp(−sᵀ B s) · exp(2πi q·r), s = q/2.
// Build options: GRIDDED interpolates a grid, as engine/structure/transformgrid.h makes it. Without it the atoms are
// summed, to about 3e-5. With TILE a GPU streams them through local memory, so all items of a group must take part.

#if defined(TILE) && WIDTH == 1
#define TILE_PARAMETER , local float4* tile
#define TILE_ARGUMENT , tile
#else
#undef TILE
#define TILE_PARAMETER
#define TILE_ARGUMENT
#endif

#ifdef GRIDDED

INLINE Complex blurredTransform(Vec q, global const float* data, const Transform* transform)
{
    const real side = transform->perQ.w != 0.0f && q.x < 0.0f ? (real)-1.0f : (real)1.0f; // F(−q) = F(q)*
    const Vec at = vec(side * q.x * transform->perQ.x, side * q.y * transform->perQ.y, side * q.z * transform->perQ.z);
    const Complex value =
        splineAt((global const float2*)data, transform->size, minus(at, broadcast(transform->first.xyz)));
    return product(cartesian(value.re, side * value.im), expTwoPiI(dotProduct(q, broadcast(transform->center.xyz))));
}

#else

INLINE real formFactor(global const Run* run, real sSquared)
{
    real f = run->a[4];
#pragma unroll
    for (int i = 0; i < 6; ++i)
        if (i != 4 && run->a[i] != 0.0f)
            f += run->a[i] * expMinus(run->b[i] * sSquared);
    return f;
}

// Σ exp(2πi q·r) over a run, with each atom's small excess of B to first order.
INLINE Complex overRun(Vec q, real sSquared, global const float4* atoms, uint count TILE_PARAMETER)
{
#ifdef TILE
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
        tile[i] = atoms[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    global const float4* tile = atoms;
#endif
    Complex total = cartesian(0.0f, 0.0f);
#ifdef NATIVE_MATH
    q = times(2.0f * M_PI_F, q);
#pragma unroll 4
    for (uint i = 0; i < count; ++i) {
        const float4 atom = tile[i];
        const real phase = dotProduct(q, broadcast(atom.xyz));
        const real weight = 1.0f - atom.w * sSquared;
        total = cartesian(total.re + weight * native_cos(phase), total.im + weight * native_sin(phase));
    }
    return total;
#else
    // exp(2πi x) = 1 − 2 sin²πx + 2i sin πx cos πx, and the half angle has the shorter series.
    float excess = 0.0f;
#pragma unroll 4
    for (uint i = 0; i < count; ++i) {
        const float4 atom = tile[i];
        const real turns = dotProduct(q, broadcast(atom.xyz));
        const real x = turns - nearestInteger(turns);
        const real sine = sinPiOverPi(x);
        const real cosine = 0.9999933f + x * x * (-4.933938f + x * x * (4.0412837f + x * x * -1.2221268f));
        const real weighted = (1.0f - atom.w * sSquared) * sine;
        total = cartesian(total.re + weighted * sine, total.im + weighted * cosine);
        excess += atom.w;
    }
    return cartesian(count - excess * sSquared - 2.0f * M_PI_F * M_PI_F * total.re, 2.0f * M_PI_F * total.im);
#endif
}

INLINE Complex blurredTransform(Vec q, global const float* data, const Transform* transform TILE_PARAMETER)
{
    const real sSquared = 0.25f * dotProduct(q, q);
    const Vec squares = times(0.25f, vec(q.x * q.x, q.y * q.y, q.z * q.z));
    const Vec products = times(0.25f, vec(q.y * q.z, q.x * q.z, q.x * q.y));
    Complex total = cartesian(0.0f, 0.0f);
    real f = 0.0f;
    for (uint i = transform->firstRun, element = 0; i < transform->endRun; ++i) {
        global const Run* run = (global const Run*)data + i;
        if (run->element != element)
            f = formFactor(run, sSquared);
        element = run->element;
        const real weight = run->bDiagonal.w * expMinus(dotProduct(squares, broadcast(run->bDiagonal.xyz)) +
                                                        dotProduct(products, broadcast(run->bAcross.xyz)));
        total = sum(total,
                    product(scaled(weight, cartesian(f, run->bAcross.w)),
                            overRun(q, sSquared, (global const float4*)data + run->start, run->count TILE_ARGUMENT)));
    }
    return total;
}

#endif

// At q = toQ · v.
INLINE Complex transformAt(Vec v, global const float* data, const Transform* transform TILE_PARAMETER)
{
    const Vec q = apply(matrixOf(transform->toQ), v);
    const real qSquared = dotProduct(q, q);
#ifdef GRIDDED
    const Complex blurred = blurredTransform(q, data, transform);
#else
    const Complex blurred = blurredTransform(q, data, transform TILE_ARGUMENT);
#endif
    const boolean inReach = qSquared <= transform->lastQ * transform->lastQ;
    const Complex sharp = scaled(expMinus(-0.25f * transform->blurB * qSquared), blurred);
    return cartesian(inReach ? sharp.re : 0.0f, inReach ? sharp.im : 0.0f);
}
