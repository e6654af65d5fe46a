// A crystal's pattern on a fixed grid of n × n sub-pixels and a list of spectral lines.
// Build options: LATTICE_TABLE reads a box's lattice factor from three images in place of computing it, and needs
// TEXELS_PER_FRINGE and TABLE_ROW; EXACT_TRANSFORM as in lattice.cl.

#define UNROLL (WIDTH == 1 ? 2 : 1) // of the loop over lines; a CPU has no registers to spare

// OpenCL has no structs of images, so what the lattice factor reads ends each list of parameters, and of arguments.
#ifdef LATTICE_TABLE
#define TABLE_PARAMETERS , read_only image2d_t tableA, read_only image2d_t tableB, read_only image2d_t tableC
#define TABLES , tableA, tableB, tableC

// An axis's table holds sin(Nπδ)/sin(πδ) from δ = 0 to ½, at TEXELS_PER_FRINGE · N texels a period. Its rows of
// TABLE_ROW steps overlap by a texel, so that the sampler's filter never has to cross from one to the next.
constant sampler_t interpolating = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// table(δ) = sin(Nπδ)/sin(πδ), with N = n.
// Launch: an item for each texel.
// Writes table.
// Accuracy: interpolating it at 64 texels a fringe is right to 3e-4.
kernel void fillLatticeTable(uint first, uint end, float n, write_only image2d_t table)
{
    const uint i = first + get_global_id(0);
    if (i >= end)
        return;
    const int2 texel = (int2)(i % (TABLE_ROW + 1), i / (TABLE_ROW + 1));
    const int step = texel.y * TABLE_ROW + texel.x;
    const float numerator = sinpi((float)(step % (2 * TEXELS_PER_FRINGE)) / TEXELS_PER_FRINGE);
    const float lastDelta = 0.75f; // the last row runs on past ½, and must not come to the zero at 1
    const float denominator = sinpi(fmin(step / (TEXELS_PER_FRINGE * n), lastDelta));
    write_imagef(table, texel, (float4)(step == 0 ? n : numerator / denominator));
}

// sin(Nπδ)/sin(πδ), from an axis's table.
INLINE real tabulated(real delta, float n, read_only image2d_t table)
{
    float values[WIDTH];
    STORE(fabs(delta) * (n * TEXELS_PER_FRINGE), values);
    for (int i = 0; i < WIDTH; ++i) {
        const float row = floor(values[i] * (1.0f / TABLE_ROW));
        values[i] = read_imagef(table, interpolating, (float2)(values[i] - row * TABLE_ROW, row) + 0.5f).x;
    }
    return LOAD(values);
}

INLINE real latticeFactor(Vec delta, const Crystal* crystal TABLE_PARAMETERS)
{
    const float4 cells = crystal->cells;
    return square(tabulated(delta.x, cells.x, tableA) * tabulated(delta.y, cells.y, tableB) *
                  tabulated(delta.z, cells.z, tableC));
}
#else
#define TABLE_PARAMETERS , global const float4* columns
#define TABLES , columns

INLINE real latticeFactor(Vec delta, const Crystal* crystal TABLE_PARAMETERS)
{
    return shapeFactor(delta, crystal, columns);
}
#endif

// Σ over the lines of weight · |F|² · lattice factor, for one direction, whose indices are hkl = k·g.
INLINE real sumOverLines(Vec g, const Crystal* crystal, global const float* intensities, global const float2* lines,
                         uint lineCount TABLE_PARAMETERS)
{
    real sum = 0.0f;
    for (uint i = 0; i < lineCount; ++i) {
        const float k = lines[i].x;
        const Vec reflection = nearestReflection(times(k, g));
        const Vec delta = plusTimes(times(-1.0f, reflection), k, g);
        sum +=
            latticeFactor(delta, crystal TABLES) * lines[i].y * intensityNear(reflection, delta, intensities, crystal);
    }
    return sum;
}

// The eight reflections around a point. A pixel's samples seldom have any others as their nearest, and choosing among
// these is much cheaper than reading the table for each.
typedef struct {
    Vec middle;
    real intensity[8]; // |F|²; the upper h adds 4 to the number, k adds 2, and l adds 1
} Corners;

INLINE Corners cornersAround(Vec hkl, const Crystal* crystal, global const float* intensities)
{
    const Vec lowest = nearestReflection(minus(hkl, broadcast(0.5f)));
    Corners corners;
    corners.middle = plus(lowest, broadcast(0.5f));
#pragma unroll
    for (int i = 0; i < 8; ++i)
        corners.intensity[i] =
            intensityOf(plus(lowest, vec(i >> 2, (i >> 1) & 1, i & 1)), intensities, &crystal->table);
    return corners;
}

INLINE Vec fromMiddle(const Corners* corners, float k, Vec g)
{
    return plusTimes(times(-1.0f, corners->middle), k, g);
}

// The offset from the nearest corner. Its signs matter only to a shape that is not its own mirror image in each axis.
INLINE Vec fromCorner(Vec d)
{
#ifdef HEXAGONAL_PRISM
    return minus(d, vec(copysign((real)0.5f, d.x), copysign((real)0.5f, d.y), copysign((real)0.5f, d.z)));
#else
    return minus(absolute(d), broadcast(0.5f));
#endif
}

// |F|² of the corner nearest to a point that is d from their middle, chosen by l, then k, then h.
INLINE real cornerIntensity(const Corners* corners, Vec d)
{
    const real* f = corners->intensity;
    const boolean upperL = d.z > 0.0f;
    const real h0k0 = upperL ? f[1] : f[0];
    const real h0k1 = upperL ? f[3] : f[2];
    const real h1k0 = upperL ? f[5] : f[4];
    const real h1k1 = upperL ? f[7] : f[6];
    const real h0 = d.y > 0.0f ? h0k1 : h0k0;
    const real h1 = d.y > 0.0f ? h1k1 : h1k0;
    return d.x > 0.0f ? h1 : h0;
}

// The same sum as sumOverLines, where all the lines stay among the corners.
INLINE real sumAmongCorners(const Corners* corners, Vec g, const Crystal* crystal, global const float2* lines,
                            uint lineCount TABLE_PARAMETERS)
{
    real sum = 0.0f;
#pragma unroll UNROLL
    for (uint i = 0; i < lineCount; ++i) {
        const Vec d = fromMiddle(corners, lines[i].x, g);
        const real intensity = cornerIntensity(corners, d);
        sum += latticeFactor(fromCorner(d), crystal TABLES) * lines[i].y * intensity;
    }
    return sum;
}

// g = A·(u − beam). The indices in the direction u are k·g.
INLINE Vec indicesPerK(Vec u, const Crystal* crystal)
{
    return apply(axesOf(crystal), minus(deflection(u), broadcast(crystal->beamChange.xyz)));
}

// photons = fluence · rₑ² · mean over the sub-pixels of [ Ω · P · Σ over the lines of weight · |F|² · lattice factor ]
// Each line is (k, weight / (Na·Nb·Nc)), and they are in the order of k.
// Of the `side` × `side` sub-pixels it adds those from `firstSubpixel` up to `endSubpixel`, or starts `afresh`.
// Launch: an item for each WIDTH entries of the image.
// Adds those sub-pixels' part to photons, or writes it if afresh. Masked pixels are 0.
// Accuracy: that of h in a float, so about 1e-6·N of the amplitude.
kernel void fixedGrid(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                      global float* photons, const Crystal crystal, global const float* intensities,
                      global const float2* lines, uint lineCount, uint side, uint firstSubpixel, uint endSubpixel,
                      uint afresh TABLE_PARAMETERS)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixel = item * WIDTH;
    global const Panel* panel = panelOf(pixel, panels, panelCount);
    const Vec corner = pixelCorners(pixel, panel);
    const float n = side;
    const float3 fast = panel->fast.xyz / n;
    const float3 slow = panel->slow.xyz / n;
#ifndef EXACT_TRANSFORM
    const float lowestK = lines[0].x;
    const float highestK = lines[lineCount - 1].x;

    const Vec center = plus(corner, broadcast(0.5f * n * (fast + slow)));
    const Vec centerG = indicesPerK(times(inverseSqrt(dotProduct(center, center)), center), &crystal);
    const Corners corners = cornersAround(times(0.5f * (lowestK + highestK), centerG), &crystal, intensities);
#endif

    real sum = 0.0f;
    float2 at = (float2)(firstSubpixel % side, firstSubpixel / side) + 0.5f; // in sub-pixels
    for (uint i = firstSubpixel; i < endSubpixel; ++i) {
        const Vec r = plus(corner, broadcast(at.x * fast + at.y * slow));
        const real inverseDistance = inverseSqrt(dotProduct(r, r));
        const Vec u = times(inverseDistance, r);
        const Vec g = indicesPerK(u, &crystal);
#ifdef EXACT_TRANSFORM
        const real spectrum = sumOverLines(g, &crystal, intensities, lines, lineCount TABLES);
#else
        const bool leavesCorners =
            ANY(maximum(maxNorm(fromMiddle(&corners, lowestK, g)), maxNorm(fromMiddle(&corners, highestK, g))) > 1.0f);
        const real spectrum = leavesCorners ? sumOverLines(g, &crystal, intensities, lines, lineCount TABLES)
                                            : sumAmongCorners(&corners, g, &crystal, lines, lineCount TABLES);
#endif
        // Ω is the panel's volume / r³
        sum += inverseDistance * inverseDistance * inverseDistance * polarizationFactor(crystal.polarization, u) *
               spectrum;
        at = at.x + 1.0f < n ? (float2)(at.x + 1.0f, at.y) : (float2)(0.5f, at.y + 1.0f);
    }
    sum = sum * panel->volume * (crystal.scale / (n * n)) + (afresh ? 0.0f : LOAD(photons + pixel));
    STORE(isMasked(mask + pixel) ? 0.0f : minimum(sum, FLT_MAX), photons + pixel);
}
