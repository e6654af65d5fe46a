// Carries the beams of an electron wave through a slab, for many incident directions that share one potential:
//     dψ/dz = 2πi H ψ,     (Hψ)_g = [(k² − |k + g|²) ψ_g + Σ_h U(g − h) ψ_h] / 2(k_z + g_z)
// Each slice of the slab is a Chebyshev series, exp(2πi Δz H) ψ = Σ c_n T_n(H′) ψ with H′ = (H − middle)/halfRange, so
// it needs products with U and no eigenvectors. A step is one term of one slice.
//
// Build options: TILE, the directions that a work-group takes together, so that each U is read once for all of them.
// A vector is, for each of those directions, the real parts of all beams and then the imaginary ones.

// Σ_h U(g − h) ψ_h for the WIDTH beams from `row` on. U is in blocks of rows: for each h, their real parts and then
// their imaginary ones.
#if WIDTH > 1
INLINE void addCoupling(global const float* potential, global const float* psi, uint beams, uint row, real* re,
                        real* im)
{
    global const float* u = potential + 2 * (row - row % BEAM_BLOCK) * beams + row % BEAM_BLOCK;
    for (uint h = 0; h < beams; ++h, u += 2 * BEAM_BLOCK) {
        const real uRe = LOAD(u);
        const real uIm = LOAD(u + BEAM_BLOCK);
#pragma unroll
        for (int d = 0; d < TILE; ++d) {
            const real xRe = psi[2 * d * beams + h];
            const real xIm = psi[(2 * d + 1) * beams + h];
            re[d] = mad(-uIm, xIm, mad(uRe, xRe, re[d]));
            im[d] = mad(uIm, xRe, mad(uRe, xIm, im[d]));
        }
    }
}
#else
// A GPU waits for memory, so here each entry has four h, and four of those are loaded before any is used.
INLINE void addCoupling(global const float* potential, global const float* psi, uint beams, uint row, real* re,
                        real* im)
{
    const uint fours = beams / 4;
    global const float4* u = (global const float4*)potential + 2 * (row - row % BEAM_BLOCK) * fours + row % BEAM_BLOCK;
    global const float4* x = (global const float4*)psi;
    for (uint h = 0; h < fours; h += 4, u += 8 * BEAM_BLOCK) {
        float4 parts[8];
#pragma unroll
        for (int i = 0; i < 8; ++i)
            parts[i] = u[i * BEAM_BLOCK];
#pragma unroll
        for (int d = 0; d < TILE; ++d) {
            float4 sumRe = 0.0f;
            float4 sumIm = 0.0f;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const float4 xRe = x[2 * d * fours + h + i];
                const float4 xIm = x[(2 * d + 1) * fours + h + i];
                sumRe = mad(-parts[2 * i + 1], xIm, mad(parts[2 * i], xRe, sumRe));
                sumIm = mad(parts[2 * i + 1], xRe, mad(parts[2 * i], xIm, sumIm));
            }
            re[d] += (sumRe.x + sumRe.y) + (sumRe.z + sumRe.w);
            im[d] += (sumIm.x + sumIm.y) + (sumIm.z + sumIm.w);
        }
    }
}
#endif

// Launch: a work-group for each tile of directions.
// Reads `reflections`, all beams' g_x, then g_y, then g_z, and `waves`, each direction's k and
// how many of the beams it takes. `work` has three vectors
// for each work-group, which last from one launch to the next: the sum so far, and the last two terms. Writes
// shares[depth][direction][beam] = |ψ_g|² (k_z + g_z)/k_z.
kernel void crossSlab(uint first, uint end, uint firstStep, uint endStep, BlochSeries series,
                      global const float* potential, global const float* reflections, global const float4* waves,
                      global const float2* coefficients, global float* work, global float* shares)
{
    const uint beams = series.beams;
    const uint length = 2 * TILE * beams;
    const uint firstDirection = TILE * (first + get_group_id(0));
    global float* sum = work + 3 * length * get_group_id(0);
    for (uint step = firstStep; step < endStep; ++step) {
        const uint term = step % series.terms;
        const uint slices = (step + 1) / series.terms;
        const bool records = term + 1 == series.terms && slices % series.slicesPerDepth == 0;
        global const float* last = sum + (2 - term % 2) * length;
        global float* next = sum + (1 + term % 2) * length; // it holds the term before the last
        const float2 c = coefficients[term];
        for (uint row = WIDTH * get_local_id(0); row < beams; row += WIDTH * get_local_size(0)) {
            real re[TILE], im[TILE];
#pragma unroll
            for (int d = 0; d < TILE; ++d)
                re[d] = im[d] = 0.0f;
            if (term > 0)
                addCoupling(potential, last, beams, row, re, im);
            const Vec g =
                vec(LOAD(reflections + row), LOAD(reflections + beams + row), LOAD(reflections + 2 * beams + row));
#pragma unroll
            for (int d = 0; d < TILE; ++d) {
                const uint atRe = 2 * d * beams + row;
                const uint atIm = atRe + beams;
                const float3 k = waves[firstDirection + d].xyz;
                real sumRe = 0.0f, sumIm = 0.0f;
                if (step == 0) {
                    re[d] = lane() + row == 0 ? (real)1.0f : (real)0.0f;
                } else if (term == 0) {
                    re[d] = LOAD(sum + atRe);
                    im[d] = LOAD(sum + atIm);
                } else { // T₁ = H′ T₀, and T_n = 2 H′ T_n−1 − T_n−2
                    const real diagonal =
                        -dotProduct(plus(broadcast(2.0f * k), g), g) - 2.0f * (k.z + g.z) * series.middle;
                    const real scale = (term == 1 ? 0.5f : 1.0f) / ((k.z + g.z) * series.halfRange);
                    re[d] = scale * (re[d] + diagonal * LOAD(last + atRe));
                    im[d] = scale * (im[d] + diagonal * LOAD(last + atIm));
                    if (term > 1) {
                        re[d] -= LOAD(next + atRe);
                        im[d] -= LOAD(next + atIm);
                    }
                    sumRe = LOAD(sum + atRe);
                    sumIm = LOAD(sum + atIm);
                }
                const boolean isTaken = toReal(lane() + row) < waves[firstDirection + d].w;
                re[d] = isTaken ? re[d] : (real)0.0f;
                im[d] = isTaken ? im[d] : (real)0.0f;
                sumRe += c.x * re[d] - c.y * im[d];
                sumIm += c.x * im[d] + c.y * re[d];
                STORE(re[d], next + atRe);
                STORE(im[d], next + atIm);
                STORE(sumRe, sum + atRe);
                STORE(sumIm, sum + atIm);
                const uint column = (slices / series.slicesPerDepth - 1) * series.directions + firstDirection + d;
                if (records && row < series.keptBeams && firstDirection + d < series.directions)
                    STORE((square(sumRe) + square(sumIm)) * (k.z + g.z) / k.z,
                          shares + (size_t)column * series.keptBeams + row);
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
