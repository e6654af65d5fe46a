// The continuous transform of a cluster of atoms: F(q) = Σ occupancy · f(s) · exp(−sᵀ B s) · exp(2πi q·r), s = q/2.
// Build options: GRIDDED interpolates a grid, as engine/structure/transformgrid.h makes it, to 1e-3 or better. Without
// it the atoms are summed, to about 3e-5. With TILE a GPU streams that many at a time through local memory, so all
// items of a group must take part.

#if defined(TILE) && WIDTH == 1
#define TILE_PARAMETER , local float4* tile
#define TILE_ARGUMENT , tile
#else
#undef TILE
#define TILE_PARAMETER
#define TILE_ARGUMENT
#endif

#ifdef GRIDDED

// F(q) · exp(−blurB·s²), from the grid. A grid of only q_x ≥ 0 gives the rest by Friedel's law, F(−q) = F(q)*.
INLINE Complex blurredTransform(Vec q, global const float* data, const Transform* transform)
{
    const real mirror = transform->perQ.w != 0.0f && q.x < 0.0f ? (real)-1.0f : (real)1.0f;
    const Vec at =
        vec(mirror * q.x * transform->perQ.x, mirror * q.y * transform->perQ.y, mirror * q.z * transform->perQ.z);
    const Complex value =
        splineAt((global const float2*)data, transform->size, minus(at, broadcast(transform->first.xyz)));
    return product(cartesian(value.re, mirror * value.im), expTwoPiI(dotProduct(q, broadcast(transform->center.xyz))));
}

#else

#define GAUSSIANS 6 // of a form factor

// f(s) = Σ a·exp(−b s²)
INLINE real formFactor(global const AtomRun* run, real sSquared)
{
    real f = 0.0f;
#pragma unroll
    for (int i = 0; i < GAUSSIANS; ++i) {
        if (run->b[i] == 0.0f)
            f += run->a[i];
        else if (run->a[i] != 0.0f)
            f += run->a[i] * expMinus(run->b[i] * sSquared);
    }
    return f;
}

// Σ (1 − ΔB·s²) · exp(2πi q·r) over a run. Each atom is (r, ΔB), where ΔB is its small excess over the run's B.
INLINE Complex sumOverRun(Vec q, real sSquared, global const float4* atoms, uint count TILE_PARAMETER)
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
        // cos πx, by a fitted polynomial
        const real cosine = 0.9999933f + x * x * (-4.933938f + x * x * (4.0412837f + x * x * -1.2221268f));
        const real weighted = (1.0f - atom.w * sSquared) * sine;
        total = cartesian(total.re + weighted * sine, total.im + weighted * cosine);
        excess += atom.w;
    }
    return cartesian(count - excess * sSquared - 2.0f * M_PI_F * M_PI_F * total.re, 2.0f * M_PI_F * total.im);
#endif
}

// Σ occupancy · exp(−sᵀ B s) · (f + i f″) · sumOverRun, over the runs. `data` has the runs, and then their atoms.
INLINE Complex blurredTransform(Vec q, global const float* data, const Transform* transform TILE_PARAMETER)
{
    const real sSquared = 0.25f * dotProduct(q, q);
    const Vec squares = times(0.25f, vec(q.x * q.x, q.y * q.y, q.z * q.z));
    const Vec products = times(0.25f, vec(q.y * q.z, q.x * q.z, q.x * q.y));
    Complex total = cartesian(0.0f, 0.0f);
    real f = 0.0f;
    for (uint i = transform->firstRun, element = 0; i < transform->endRun; ++i) {
        global const AtomRun* run = (global const AtomRun*)data + i;
        if (run->element != element)
            f = formFactor(run, sSquared);
        element = run->element;
        const float occupancy = run->bDiagonal.w;
        const float fDoublePrime = run->bOffDiagonal.w;
        const real debyeWaller = expMinus(dotProduct(squares, broadcast(run->bDiagonal.xyz)) +
                                          dotProduct(products, broadcast(run->bOffDiagonal.xyz)));
        const Complex perAtom = scaled(occupancy * debyeWaller, cartesian(f, fDoublePrime));
        global const float4* atoms = (global const float4*)data + run->start;
        total = sum(total, product(perAtom, sumOverRun(q, sSquared, atoms, run->count TILE_ARGUMENT)));
    }
    return total;
}

#endif

// F at q = toQ · v, with the blur undone. It is 0 beyond lastQ.
INLINE Complex transformAt(Vec v, global const float* data, const Transform* transform TILE_PARAMETER)
{
    const Vec q = apply(fromRows(transform->toQ), v);
    const real qSquared = dotProduct(q, q);
#ifdef GRIDDED
    const Complex blurred = blurredTransform(q, data, transform);
#else
    const Complex blurred = blurredTransform(q, data, transform TILE_ARGUMENT);
#endif
    const boolean inRange = qSquared <= transform->lastQ * transform->lastQ;
    const Complex sharp = scaled(expMinus(-0.25f * transform->blurB * qSquared), blurred);
    return cartesian(inRange ? sharp.re : 0.0f, inRange ? sharp.im : 0.0f);
}
