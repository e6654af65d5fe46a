// A crystal's pattern on a fixed grid of n × n sub-pixels and a list of spectral lines:
//     photons = fluence · rₑ² · mean over sub-pixels of [ Ω · P · Σ weight · |F|² · lattice factor ].
// Build options: LATTICE_TABLE reads the lattice factor from three images in place of computing it.
// Accuracy: that of h in a float, so about 1e-6·N of the amplitude.

#ifdef LATTICE_TABLE
#define TABLE_PARAMETERS , read_only image2d_t tableA, read_only image2d_t tableB, read_only image2d_t tableC
#define TABLES , tableA, tableB, tableC

// An axis's table holds sin(Nπδ)/sin(πδ) from δ = 0 to ½, at TEXELS_PER_FRINGE · N texels a period. Its rows of
// TABLE_ROW steps overlap by a texel, so that the sampler's filter never has to cross from one to the next.
constant sampler_t interpolating = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Launch: an item for each texel.
kernel void fillLatticeTable(uint first, uint end, float n, write_only image2d_t table)
{
    const uint i = first + get_global_id(0);
    if (i >= end)
        return;
    const int2 texel = (int2)(i % (TABLE_ROW + 1), i / (TABLE_ROW + 1));
    const int step = texel.y * TABLE_ROW + texel.x;
    const float numerator = sinpi((float)(step % (2 * TEXELS_PER_FRINGE)) / TEXELS_PER_FRINGE);
    const float denominator = sinpi(fmin(step / (TEXELS_PER_FRINGE * n), 0.75f));
    write_imagef(table, texel, (float4)(step == 0 ? n : numerator / denominator));
}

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

INLINE real latticeFactor(Vec delta, float4 cells TABLE_PARAMETERS)
{
    return square(tabulated(delta.x, cells.x, tableA) * tabulated(delta.y, cells.y, tableB) *
                  tabulated(delta.z, cells.z, tableC));
}
#else
#define TABLE_PARAMETERS
#define TABLES
#define latticeFactor boxFactor
#endif

// The sum over lines for one direction, whose indices are hkl = k·g.
INLINE real overLines(Vec g, const Crystal* crystal, global const float* intensities, bool bounded,
                      global const float2* lines, uint lineCount TABLE_PARAMETERS)
{
    real sum = 0.0f;
#pragma unroll 2
    for (uint i = 0; i < lineCount; ++i) {
        const float k = lines[i].x;
        const Vec hkl = plusTimes(spread(ROUNDER), k, g);
        const Vec delta = plusTimes(minus(spread(ROUNDER), hkl), k, g);
        sum += latticeFactor(delta, crystal->cells TABLES) * lines[i].y *
               intensityAt(bounded ? withinTable(hkl, &crystal->table) : hkl, intensities, &crystal->table);
    }
    return sum;
}

// Launch: an item for each WIDTH entries of the image.
// Adds the sub-pixels from subpixels.y to subpixels.z, of subpixels.x a side, and starts afresh if subpixels.w.
// Each line is (k, weight / (Na·Nb·Nc)). `bounded` says that the detector may reach beyond the table of |F|².
kernel void fixedGrid(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                      global float* photons, const Crystal crystal, global const float* intensities, uint bounded,
                      global const float2* lines, uint lineCount, uint4 subpixels TABLE_PARAMETERS)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixel = item * WIDTH;
    global const Panel* panel = panelOf(pixel, panels, panelCount);
    const Vec corner = pixelCorners(pixel, panel);
    const float n = subpixels.x;
    const float3 fast = panel->fast.xyz / n;
    const float3 slow = panel->slow.xyz / n;

    real sum = 0.0f;
    float2 at = (float2)(subpixels.y % subpixels.x, subpixels.y / subpixels.x) + 0.5f;
    for (uint i = subpixels.y; i < subpixels.z; ++i) {
        const Vec r = plus(corner, spread(at.x * fast + at.y * slow));
        const real inverseDistance = inverseRoot(inner(r, r));
        const Vec u = times(inverseDistance, r);
        const Vec g = apply(axesOf(&crystal), deflection(u));
        const real solidAngle = panel->volume * inverseDistance * inverseDistance * inverseDistance;
        sum += solidAngle * polarizationFactor(crystal.polarization, u) *
               (bounded ? overLines(g, &crystal, intensities, true, lines, lineCount TABLES)
                        : overLines(g, &crystal, intensities, false, lines, lineCount TABLES));
        at = at.x + 1.0f < n ? (float2)(at.x + 1.0f, at.y) : (float2)(0.5f, at.y + 1.0f);
    }
    sum = sum * (crystal.scale / (n * n)) + (subpixels.w ? 0.0f : LOAD(photons + pixel));
    STORE(toWhole(LOAD(mask + pixel)) != 0 ? 0.0f : lesser(sum, FLT_MAX), photons + pixel);
}
