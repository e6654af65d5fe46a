// Solves the dipoles' equations, made symmetric by s = √(polarisability):  A x = x − s·(G + R)·s x = s·E = b,  P = s x.
// G is the field that a dipole has at another directly, and R by way of a substrate; interaction.cl applies both.
//
// The method is conjugate orthogonal conjugate residuals (COCR; see engine/samples/particle/solver.h). One iteration,
// with the step α, is
//     updateSolution  x += α p,   r −= α Ap
//     finishProduct   Ar, once interaction.cl has been applied to s·r
//     updateScalars   ρ = r·Ar,   β = ρ / the ρ before
//     updateDirection p = r + β p,   Ap = Ar + β Ap
//     updateScalars   α = ρ / Ap·Ap
// Products of vectors take no conjugate. The scalars stay on the device, in a SolverState, so that the host need not
// wait.
//
// A vector is three boxes, for x, y and z. `roots` has s along each axis for each material, and 0 for empty cells.
// Accuracy: sums over cells are compensated within an item, and pairwise within a work-group.

// Shares out the cells: interleaved on a GPU, whose neighbouring items read together, and in stretches on a CPU.
#if WIDTH == 1
#define FOR_CELLS(cell) for (uint cell = get_global_id(0); cell < box.w; cell += get_global_size(0))
#else
#define FOR_CELLS(cell)                                                                                                \
    for (uint cell = (ulong)box.w * get_global_id(0) / get_global_size(0),                                             \
              stop = (ulong)box.w * (get_global_id(0) + 1) / get_global_size(0);                                       \
         cell < stop; ++cell)
#endif
#define FOR_AXES(axis, i, cell) _Pragma("unroll") for (uint axis = 0, i = cell; axis < 3; ++axis, i += box.w)
#define GROUP 128 // the most items that the host puts in a work-group

// Kahan's compensated sum.
typedef struct {
    float4 total, lost;
} KahanSum;

INLINE void addTo(KahanSum* kahan, float4 term)
{
    term -= kahan->lost;
    const float4 total = kahan->total + term;
    kahan->lost = (total - kahan->total) - term;
    kahan->total = total;
}

// Pairwise, over a work-group. The result is in the first entry.
INLINE void addInGroup(float4 value, local float4* shared)
{
    const uint id = get_local_id(0);
    shared[id] = value;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step && id + step < get_local_size(0))
            shared[id] += shared[id + step];
    }
}

// Leaves a work-group's sum of `value` for updateScalars.
INLINE void storeGroupSum(float4 value, local float4* shared, global SolverState* state, global float4* sums)
{
    addInGroup(value, shared);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = shared[0];
    if (get_global_id(0) == 0)
        state->groups = get_num_groups(0);
}

// b = s·E, with E = Σ over the waves of (re + i·im) · exp(ik·r − decay·r), and k in radians a cell.
// Launch: an item for each cell.
// Reads materials, roots and waves. Writes b.
kernel void illuminate(uint first, uint end, int4 box, float4 middle, global const uchar* materials,
                       global const float2* roots, global const Wave* waves, uint waveCount, global float2* b)
{
    const uint cell = first + get_global_id(0);
    if (cell >= end)
        return;
    const float3 position = convert_float3(cellAt(cell, box)) - middle.xyz;
    Field e = fieldOf(0.0f, 0.0f);
    for (uint i = 0; i < waveCount && materials[cell]; ++i)
        e = addFields(e, scaleField(exp(-dot(waves[i].decay.xyz, position)) * phasor(dot(waves[i].k.xyz, position)),
                                    fieldOf(waves[i].re.xyz, waves[i].im.xyz)));
    roots += 3 * materials[cell];
    b[cell] = cmul(roots[0], (float2)(e.re.x, e.im.x));
    b[cell + box.w] = cmul(roots[1], (float2)(e.re.y, e.im.y));
    b[cell + 2 * box.w] = cmul(roots[2], (float2)(e.re.z, e.im.z));
}

// x += α p and r −= α Ap.
// Launch: any number of items, which share out the cells.
// Reads p and ap. Updates x and r, and writes s·r to the padded work space.
kernel void updateSolution(uint first, uint end, int4 box, global const SolverState* state,
                           global const uchar* materials, global const float2* roots, global const float2* p,
                           global const float2* ap, global float2* x, global float2* r, global float2* work)
{
    const float2 alpha = state->alpha;
    const bool moves = alpha.x != 0.0f || alpha.y != 0.0f;
    for (uint axis = 0; axis < 3; ++axis) {
        FOR_CELLS(cell)
        {
            const uint i = cell + axis * box.w;
            const uint padded = paddedIndex(cellAt(cell, box), box);
            const uint material = materials[cell];
            if (moves && material) {
                x[i] += cmul(alpha, p[i]);
                r[i] -= cmul(alpha, ap[i]);
            }
            work[padded + paddedCount(box) * axis] = material ? cmul(roots[3 * material + axis], r[i]) : (float2)0.0f;
        }
    }
}

// Av = v − s·work, where work has become (G + R)·s v.
// Launch: any number of items, which share out the cells.
// Reads v and work. Writes av, and each group's sums: v·Av, and ‖v‖² in two parts.
kernel void finishProduct(uint first, uint end, int4 box, global SolverState* state, global const uchar* materials,
                          global const float2* roots, global const float2* work, global const float2* v,
                          global float2* av, global float4* sums)
{
    local float4 shared[GROUP];
    KahanSum kahan = {(float4)0.0f, (float4)0.0f};
    FOR_CELLS(cell)
    {
        const uint padded = paddedIndex(cellAt(cell, box), box);
        float4 terms = 0.0f;
        FOR_AXES(axis, i, cell)
        {
            const float2 value = v[i];
            const float2 result =
                value - cmul(roots[3 * materials[cell] + axis], work[padded + paddedCount(box) * axis]);
            av[i] = result;
            terms += (float4)(cmul(value, result), value * value);
        }
        addTo(&kahan, terms);
    }
    storeGroupSum(kahan.total, shared, state, sums);
}

// The next search direction: p = r + β p and Ap = Ar + β Ap.
// Launch: any number of items, which share out the cells.
// Reads r and ar. Updates p and ap, and writes each group's sum of Ap·Ap.
kernel void updateDirection(uint first, uint end, int4 box, global SolverState* state, global const float2* r,
                            global const float2* ar, global float2* p, global float2* ap, global float4* sums)
{
    local float4 shared[GROUP];
    const float2 beta = state->beta;
    const bool afresh = beta.x == 0.0f && beta.y == 0.0f;
    KahanSum kahan = {(float4)0.0f, (float4)0.0f};
    box.w *= 3; // the three boxes as one
    FOR_CELLS(i)
    {
        const float2 next = afresh ? ar[i] : ar[i] + cmul(beta, ap[i]);
        p[i] = afresh ? r[i] : r[i] + cmul(beta, p[i]);
        ap[i] = next;
        addTo(&kahan, (float4)(cmul(next, next), 0.0f, 0.0f));
    }
    storeGroupSum(kahan.total, shared, state, sums);
}

// The true residual, r = b − Ax.
// Launch: any number of items, which share out the cells.
// Reads b and ax. Writes r, and each group's sums: ‖b‖² and ‖r‖², each in two parts.
kernel void trueResidual(uint first, uint end, int4 box, global SolverState* state, global const float2* b,
                         global const float2* ax, global float2* r, global float4* sums)
{
    local float4 shared[GROUP];
    KahanSum kahan = {(float4)0.0f, (float4)0.0f};
    FOR_CELLS(cell)
    {
        FOR_AXES(axis, i, cell)
        {
            r[i] = b[i] - ax[i];
            addTo(&kahan, (float4)(b[i] * b[i], r[i] * r[i]));
        }
    }
    storeGroupSum(kahan.total, shared, state, sums);
}

// a/b for numbers whose squares may be beyond a float.
INLINE float2 scaledQuotient(float2 a, float2 b)
{
    const float size = fabs(b.x) + fabs(b.y);
    return cdiv(a / size, b / size);
}

// ‖r‖/‖b‖
INLINE float relativeResidual(float squaredR, float squaredB)
{
    return squaredR == 0.0f ? 0.0f : sqrt(squaredR / squaredB);
}

// Whether the goal or the limit is reached, or the method has broken down. A residual of NaN stops it too.
INLINE bool mustStop(global const SolverState* state, float2 alpha)
{
    return !(state->residual > state->goal) || state->iterations >= state->mostIterations || !all(isfinite(alpha)) ||
           all(alpha == 0.0f);
}

// Adds up the groups' sums, and takes the step in the scalars that follows that stage. Once it has stopped, α stays 0.
// The four sums are two pairs: after trueResidual, the parts of ‖b‖² and of ‖r‖²; after finishProduct, r·Ar and the
// parts of ‖r‖²; after updateDirection, Ap·Ap and nothing.
// Launch: one work-group.
// Reads sums. Updates state.
kernel void updateScalars(uint first, uint end, global SolverState* state, global const float4* sums, uint stage)
{
    local float4 shared[GROUP];
    float4 total = 0.0f;
    for (uint i = get_local_id(0); i < state->groups; i += get_local_size(0))
        total += sums[i];
    addInGroup(total, shared);
    if (get_local_id(0) > 0 || state->stopped)
        return;
    total = shared[0];
    if (stage == AFTER_RESIDUAL)
        state->squaredB = total.x + total.y;
    if (stage < AFTER_DIRECTION)
        state->residual = relativeResidual(total.z + total.w, state->squaredB);
    if (stage == AFTER_PRODUCT) {
        state->beta = any(state->rho != 0.0f) ? scaledQuotient(total.xy, state->rho) : (float2)0.0f;
        state->rho = total.xy;
    } else if (stage == AFTER_DIRECTION) {
        const float2 alpha = scaledQuotient(state->rho, total.xy);
        state->stopped = mustStop(state, alpha);
        state->alpha = state->stopped ? (float2)0.0f : alpha;
        state->iterations += state->stopped ? 0 : 1;
    }
}

// P = share · s x + otherShare · s′x′, for a mix of two solutions.
// Launch: an item for each cell, from 0.
// Reads x and otherX, with their roots. Writes moments.
kernel void mixMoments(uint first, uint end, global const uchar* materials, global const float2* roots,
                       global const float2* x, float share, global const float2* otherRoots,
                       global const float2* otherX, float otherShare, global float2* moments)
{
    const uint cell = first + get_global_id(0);
    for (uint axis = 0, i = cell; axis < 3 && cell < end; ++axis, i += end)
        moments[i] = share * cmul(roots[3 * materials[cell] + axis], x[i]) +
                     otherShare * cmul(otherRoots[3 * materials[cell] + axis], otherX[i]);
}
