// A crystal's pattern, integrated over each pixel and the spectrum by steered quasi-random points.
//
// The unit of work gives two independent estimates of one pixel. Its lanes are streams of points: each stream works
// in one cell for one of the two estimates, so that neither CPU lanes nor GPU threads wait for a busier pixel.
// Points are Sobol's, shifted by a hash of pixel, cell, replicate and level, so a scene always gives the same image.

// Which estimate is wanted, and how hard to try.
typedef struct {
    uint seed;
    uint pointBits; // 2^pointBits points for each strategy and estimate, shared among the cells
    uint chunk;     // which stretch of that length, of one long Sobol sequence
    bool survey;    // whether this is the first look at the pixel
    bool draft;     // and the only one, so that one estimate will do
    uint turn;      // which of the lesser strategies run, where not all do
} Effort;

#ifdef TILTS
#define POINT_DIMENSION 2 // the first of the three of Sobol's dimensions that place a point in its cell
#define DRAFT_REFITS 0
#else
#define POINT_DIMENSION 0
#define DRAFT_REFITS 1
#endif

typedef struct {
    bits x, y, z;
} Digits;

// Where a stream is in Sobol's sequence: it takes every 2^shareBits-th point, from number `share` on.
typedef struct {
    bits seed, share;
    uint shareBits;
} Stream;

// One dimension of a stream's first point in a chunk of 2^pointBits of them.
INLINE bits firstDigits(Stream stream, uint chunk, uint pointBits, uint dimension, constant uint8* directions)
{
    return hash(stream.seed + dimension) ^ sobolDigits(stream.share, 0, stream.shareBits, dimension, directions) ^
           sobolDigits(chunk, stream.shareBits + pointBits, 32 - clz(chunk), dimension, directions);
}

// What the integrand needs besides the geometry.
typedef struct {
    const Crystal* crystal;
    global const float* intensities;
    global const float4* columns;
    const Band* band;
    global const float* profiles;
    bool draft; // so that one value of the exact transform will do for a cell
} Scatterer;

// Ω·P · spectrum · |F|² · lattice factor / (Na·Nb·Nc), in units of the pixel's solid angle.
INLINE real integrand(Vec t, const Cell* cell, const Pixel* pixel, const Scatterer* scatterer, real cellIntensity)
{
    const Crystal* crystal = scatterer->crystal;
    const Point point = pointAt(t, cell, pixel, crystal);
    const Vec shift = nearestReflection(point.delta);
    real value = shapeFactor(minus(point.delta, shift), crystal, scatterer->columns) * crystal->cells.w * point.weight *
                 shareOfView(point.delta, cell->view, crystal);
#ifdef TILTS
    value *= sweptWeight(cell, t.z);
#endif
#ifdef EXACT
    const bool ownIntensity = !scatterer->draft;
#else
    const bool ownIntensity = ANY(maxNorm(shift) != 0.0f && point.weight > 0.0f);
#endif
    if (ownIntensity)
        value *=
            intensityNear(plus(cell->reflection, shift), minus(point.delta, shift), scatterer->intensities, crystal);
    else
        value *= cellIntensity;
    const uint bins = scatterer->band->profileBins;
    if (bins > 0) {
        const real bin = maximum((cell->inBand + t.z * (cell->dk / scatterer->band->width)) * (float)bins, 0.0f);
        value *= gather(scatterer->profiles + scatterer->band->profileStart, toBits(minimum(bin, bins - 1.0f)));
    }
    return point.weight > 0.0f ? value : 0.0f;
}

// The mean of the integrand over each lane's cell.
INLINE real overCell(const Cell* cell, const Pixel* pixel, const Scatterer* scatterer, Effort effort, Stream stream,
                     uint pointBits, constant uint8* directions)
{
    const Crystal* crystal = scatterer->crystal;
    Steering steering = steer(cell, pixel, crystal, effort.draft ? DRAFT_REFITS : 2);
#ifdef EXACT
    const Vec brightest =
        selectVec(steering.best == 7, broadcast(0.0f), pointAt(broadcast(0.0f), cell, pixel, crystal).delta);
    const real cellIntensity =
        effort.draft ? intensityNear(cell->reflection, brightest, scatterer->intensities, crystal) : 0.0f;
#else
    const real cellIntensity = intensityOf(cell->reflection, scatterer->intensities, &crystal->table);
#endif
    // A cell that holds a peak may spend most of its points on the peak itself, and run each other strategy for one
    // point, once in `turns` times. A draft does so for speed. So do tilts, which make spots hit or miss and need many
    // streams.
#ifdef TILTS
    const uint turns = effort.draft ? 8 : effort.survey ? 0 : 8;
#else
    const uint turns = effort.draft ? 4 : 0;
#endif
    const bool favorsPeak = turns > 0 && ANY(steering.best == 7);
    if (favorsPeak) {
        pointBits = effort.draft ? pointBits + 1 : 2;
        steering.minor[7] *= turns << pointBits;
    } else if (effort.survey &&
               ANY(steering.best == 7 || (cell->dk == 0.0f && (steering.best & (steering.best - 1)) != 0))) {
        pointBits += effort.draft ? 0 : 2; // a whole spot is here, and must not sparkle
    }

    const Digits start = {firstDigits(stream, effort.chunk, pointBits, POINT_DIMENSION, directions),
                          firstDigits(stream, effort.chunk, pointBits, POINT_DIMENSION + 1, directions),
                          firstDigits(stream, effort.chunk, pointBits, POINT_DIMENSION + 2, directions)};

    real sum = 0.0f;
    for (int axes = 0; axes < 8; ++axes) {
        const boolean used = steering.minor[axes] > 0.0f;
        const bool aside = favorsPeak && axes < 7;
        if (!ANY(used) || (aside && (axes + effort.turn) % turns != 0))
            continue;
        const Matrix solver = solverOf(steering.jacobian, axes);
        Digits digits = start;
        for (uint i = 1; i <= (aside ? 1U : 1U << pointBits); ++i) {
            const Vec uniform = vec(unitInterval(digits.x), unitInterval(digits.y), unitInterval(digits.z));
            const Vec t = drawPoint(&steering, axes, solver, uniform);
            const boolean counts = used && maxNorm(t) <= 0.5f;
            if (ANY(counts))
                sum += counts
                           ? divide(integrand(t, cell, pixel, scatterer, cellIntensity), combinedDensity(&steering, t))
                           : 0.0f;
            constant uint* step = (constant uint*)&directions[stream.shareBits + 31 - clz(i & -i)] +
                                  POINT_DIMENSION; // in the order of the Gray code
            digits.x ^= step[0];
            digits.y ^= step[1];
            digits.z ^= step[2];
        }
    }
    return sum * (favorsPeak ? turns : 1.0f / (1U << pointBits));
}

// Two estimates of a pixel's photons from one band, in units of scale · weight · solid angle.
INLINE float2 overBand(const Pixel* pixel, const Scatterer* scatterer, Effort effort, constant uint8* directions)
{
    const Cuts cuts = cutsOf(pixel, scatterer->band, scatterer->crystal);
    const uint cellBits = 2 * cuts.facetBits + cuts.sliceBits;
    const uint replicateBits = effort.draft ? 0 : 1;
    uint streamBits = max(cellBits, sub_sat(31U - clz((uint)WIDTH), replicateBits)); // of each estimate
#ifdef TILTS
    streamBits = max(streamBits, effort.pointBits - 1); // each has its own tilt, and those matter more than points
#endif
    float2 sums = 0.0f;
    for (uint first = 0; first < 1U << (streamBits + replicateBits); first += WIDTH) {
        const bits number = (first + lane()) >> replicateBits;
        const bits replicate = (first + lane()) & replicateBits;
        const bits index = number & ((1U << cellBits) - 1);
        const Stream stream = {hash(effort.seed + 2 * index + replicate), number >> cellBits, streamBits - cellBits};
        effort.turn = scalarHash(effort.seed + first) + effort.chunk;
        real draws[6];
#ifdef TILTS
        uint drawn = 0; // Sobol's first two dimensions are the most even, and go to the tilts
#pragma unroll
        for (uint i = 0; i < 6; ++i) {
            draws[i] = 0.5f;
            if (i != cuts.swept && spanOf(i, scatterer->band, scatterer->crystal) > 0.0f) {
                draws[i] =
                    unitInterval(firstDigits(stream, effort.chunk, 0, drawn < 2 ? drawn : drawn + 3, directions));
                ++drawn;
            }
        }
#endif
        Cell cell = cellOf(index, cuts, draws, pixel, scatterer->band, scatterer->crystal);
        real mean = 0.0f;
        for (cell.view = effort.draft ? VIEWS : 0; cell.view < VIEWS + effort.draft; ++cell.view)
            mean +=
                overCell(&cell, pixel, scatterer, effort, stream, sub_sat(effort.pointBits, streamBits), directions);
        float means[WIDTH];
        STORE(mean, means);
#pragma unroll
        for (uint i = 0; i < WIDTH; ++i)
            sums += (first + i) & 1 ? (float2)(0.0f, means[i]) : (float2)(means[i], 0.0f);
    }
    return sums * ((effort.draft ? 2.0f : 1.0f) / (1U << streamBits));
}

// The direct beam's peak is in the pixel if the beam passes within the pixel's own size, or the peak's, of its centre.
INLINE uchar zoneOf(const Pixel* pixel, float k, const Crystal* crystal)
{
    const float3 hkl = fabs(k * convert_float3(pixel->g));
    const float3 span = k * (fabs(onAxes(crystal, pixel->fast)) + fabs(onAxes(crystal, pixel->slow)));
    if (maxNorm3(fdim(hkl, 0.5f * span) * crystal->cells.xyz) < 1.0f)
        return DIRECT_BEAM;
    return maxNorm3(hkl) < 0.5f ? FORWARD : BRAGG;
}

// Launch: an item for each task, or in a survey (`tasks` is null) for each entry of the image.
// A survey writes each pixel's photons, error and state, at the given level. A task writes its two estimates.
kernel void sampleAuto(uint first, uint end, global const Panel* panels, uint panelCount, global const uchar* mask,
                       global float* photons, global float* errors, global uchar* states, global const uint2* tasks,
                       global float2* results, uint surveyLevel, uint draft, const Crystal crystal,
                       global const float* intensities, global const float4* columns, global const Band* bands,
                       uint bandCount, global const float* profiles, constant uint8* directions)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint2 task = tasks ? tasks[item] : (uint2)(item, 0);
    const uint index = task.x;
    if (mask[index]) {
        photons[index] = errors[index] = 0.0f;
        states[index] = MASKED << 4;
        return;
    }
    const uint level = tasks ? levelOf(states[index]) + 1 : surveyLevel;
    const Pixel pixel = pixelAt(index, panelOf(index, panels, panelCount), &crystal);

    float2 estimates = 0.0f;
    for (uint i = 0; i < bandCount; ++i) {
        const Band band = bands[i];
        const Scatterer scatterer = {&crystal, intensities, columns, &band, profiles, draft};
        const Effort effort = {scalarHash(scalarHash(index) + (i * 16 + level) * PAIRS + task.y % PAIRS),
                               level == 0 ? TASK_POINT_BITS - 2 : TASK_POINT_BITS, task.y / PAIRS, !tasks, draft};
        estimates += band.weight * overBand(&pixel, &scatterer, effort, directions);
    }
    estimates = fmin(estimates * pixel.solidAngle * crystal.scale, MOST_PHOTONS);

    if (tasks) {
        results[item] = estimates;
    } else {
        photons[index] = 0.5f * (estimates.x + estimates.y);
        errors[index] = 0.5f * fabs(estimates.x - estimates.y);
        states[index] = zoneOf(&pixel, bands[0].k, &crystal) << 4 | level;
    }
}
