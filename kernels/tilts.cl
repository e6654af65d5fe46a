// Cells under a mosaic spread, a divergent beam or an oscillation. Built only with TILTS.
//
// Besides the place in the pixel there are now six variables. The one that drives the Ewald sphere furthest through the
// lattice becomes t₃, so that steering can solve for it, and each stream draws the other five at random. The Gaussians
// are resolved along and across the scattering plane, since only the part along it moves the sphere.

enum Variable { ENERGY, OSCILLATION, MOSAIC_ALONG, BEAM_ALONG, MOSAIC_ACROSS, BEAM_ACROSS };

#define SIGMAS 7.0f // the span of a Gaussian that is swept

// How far a variable reaches from end to end: in k, or in radians.
INLINE float spanOf(uint variable, const Band* band, const Crystal* crystal)
{
    if (variable == ENERGY || variable == OSCILLATION)
        return variable == ENERGY ? band->width : crystal->oscillation.w;
    return SIGMAS * (variable == MOSAIC_ALONG || variable == MOSAIC_ACROSS ? crystal->mosaic : crystal->divergence);
}

INLINE uint sweptVariable(const Pixel* pixel, const Band* band, const Crystal* crystal)
{
    const float3 normal = (float3)(-pixel->u.y, pixel->u.x, 0.0f); // ẑ × u
    const float gaussian = 3.0f * band->k * length(normal);
    const float depths[4] = {band->width * (band->profileBins ? 0.4f : 1.0f) * (1.0f - pixel->u.z),
                             crystal->oscillation.w * band->k * fabs(dot(crystal->oscillation.xyz, normal)),
                             gaussian * crystal->mosaic, gaussian * crystal->divergence};
    uint best = ENERGY;
    for (uint i = 1; i < 4; ++i)
        best = depths[i] > depths[best] ? i : best;
    return best;
}

// The most that the swept variable changes any index. A slice also turns by 0.1 radians at most.
INLINE float sweptSpan(uint variable, const Pixel* pixel, const Band* band, const Crystal* crystal)
{
    if (variable == ENERGY)
        return band->width * maxNorm3(convert_float3(pixel->g));
    const float edge =
        maxNorm3((float3)(length(crystal->axes[0].xyz), length(crystal->axes[1].xyz), length(crystal->axes[2].xyz)));
    const float lever = variable == BEAM_ALONG ? 1.0f : length(pixel->u - (float3)(0.0f, 0.0f, 1.0f));
    return spanOf(variable, band, crystal) * fmax(edge * band->k * lever, 10.0f * SLICE_SPAN);
}

// The inverse of the normal distribution, to 1e-5 (after Giles, "Approximating the erfinv function", 2011).
INLINE real normalQuantile(real uniform)
{
    const real w = -log(4.0f * uniform * (1.0f - uniform));
    const real a = w - 2.5f;
    const real b = squareRoot(maximum(w, 0.0f)) - 3.0f;
    const real middle =
        1.50140941f + a * (0.246640727f +
                           a * (-0.00417768164f +
                                a * (-0.00125372503f +
                                     a * (0.00021858087f +
                                          a * (-4.39150654e-06f +
                                               a * (-3.5233877e-06f + a * (3.43273939e-07f + a * 2.81022636e-08f)))))));
    const real tail =
        2.83297682f +
        b * (1.00167406f + b * (0.00943887047f +
                                b * (-0.0076224613f +
                                     b * (0.00573950773f +
                                          b * (-0.00367342844f +
                                               b * (0.00134934322f + b * (0.000100950558f + b * -0.000200214257f)))))));
    return M_SQRT2_F * (2.0f * uniform - 1.0f) * (w < 5.0f ? middle : tail);
}

// A rotation, as the vector part and the scalar part of its quaternion.
typedef struct {
    Vec v;
    real w;
} Turn;

INLINE Turn turnOf(Vec radians)
{
    const real angle = squareRoot(dotProduct(radians, radians)) + 1e-20f;
    const Turn turn = {times(divide(sinPi(0.5f * M_1_PI_F * angle), angle), radians), cosPi(0.5f * M_1_PI_F * angle)};
    return turn;
}

// What a turn adds to a vector.
INLINE Vec changeBy(Turn turn, Vec a)
{
    const Vec twice = times(2.0f, crossProduct(turn.v, a));
    return plusTimes(crossProduct(turn.v, twice), turn.w, twice);
}

INLINE Vec changeByBoth(Turn first, Turn second, Vec a)
{
    const Vec change = changeBy(first, a);
    return plus(change, changeBy(second, plus(a, change)));
}

// Turns the crystal and the beam of a cell whose offset is still that of the untilted ones. `uniform` has a number for
// each variable, in which the swept one's is the middle of the cell's slice.
INLINE void tilt(Cell* cell, const real* uniform, uint swept, const Pixel* pixel, const Band* band,
                 const Crystal* crystal)
{
    const float3 z = (float3)(0.0f, 0.0f, 1.0f);
    const float3 normal = normalize(cross(z, pixel->u) + (float3)(1e-15f, 0.0f, 0.0f));
    const float3 bisector = normalize(pixel->u + z + 1e-15f * cross(normal, z));
    real sigmas[6];
#pragma unroll
    for (uint i = MOSAIC_ALONG; i <= BEAM_ACROSS; ++i) {
        const bool used = spanOf(i, band, crystal) > 0.0f;
        sigmas[i] = i == swept ? SIGMAS * (uniform[i] - 0.5f) : used ? normalQuantile(uniform[i]) : 0.0f;
    }
    const Turn oscillation =
        turnOf(times((uniform[OSCILLATION] - 0.5f) * crystal->oscillation.w, broadcast(crystal->oscillation.xyz)));
    const Turn mosaic = turnOf(times(crystal->mosaic, plusTimes(times(sigmas[MOSAIC_ALONG], broadcast(normal)),
                                                                sigmas[MOSAIC_ACROSS], broadcast(bisector))));
    const Turn beam = turnOf(times(crystal->divergence, plusTimes(times(sigmas[BEAM_ALONG], broadcast(normal)),
                                                                  sigmas[BEAM_ACROSS], broadcast(cross(normal, z)))));

    const Vec beamChange = changeBy(beam, broadcast(z));
    const Matrix change = {changeByBoth(oscillation, mosaic, cell->axes.x),
                           changeByBoth(oscillation, mosaic, cell->axes.y),
                           changeByBoth(oscillation, mosaic, cell->axes.z)};
    cell->beam = plus(broadcast(z), beamChange);
    cell->deflection = minus(deflection(broadcast(pixel->u)), beamChange);
    const Vec gChange = minus(apply(change, cell->deflection), apply(cell->axes, beamChange));
    cell->offset = plusTimes(cell->offset, cell->k, gChange);
    cell->sweep = plusTimes(cell->sweep, cell->dk, gChange);
    cell->axes.x = plus(cell->axes.x, change.x);
    cell->axes.y = plus(cell->axes.y, change.y);
    cell->axes.z = plus(cell->axes.z, change.z);

    const float angle = spanOf(swept, band, crystal) * cell->slice;
    const Vec axis = broadcast(crystal->oscillation.xyz);
    cell->crystalSpin = swept == OSCILLATION ? times(angle, plus(axis, changeBy(mosaic, axis)))
                                             : broadcast(swept == MOSAIC_ALONG ? angle * normal : 0.0f);
    cell->beamSpin = broadcast(swept == BEAM_ALONG ? angle * normal : 0.0f);
    cell->sigmas = swept == MOSAIC_ALONG ? sigmas[MOSAIC_ALONG] : sigmas[BEAM_ALONG];
    cell->sigmaSpan = swept >= MOSAIC_ALONG ? SIGMAS * cell->slice : 0.0f;
}

// What a small rotation adds to a vector, to second order.
INLINE Vec smallTurn(Vec radians, Vec a)
{
    const Vec first = crossProduct(radians, a);
    return plusTimes(first, 0.5f, crossProduct(radians, first));
}

// What the swept angle, at t₃, adds to u − beam as the crystal sees it.
INLINE Vec sweptChange(const Cell* cell, real t, Vec turn)
{
    const Vec beamChange = smallTurn(times(t, cell->beamSpin), cell->beam);
    return minus(smallTurn(times(-t, cell->crystalSpin), plus(cell->deflection, turn)), beamChange);
}

// The density of the swept variable at t₃, with a mean of 1 over its span.
INLINE real sweptWeight(const Cell* cell, real t)
{
    const float peak = SIGMAS * 0.39894228f / 0.99953474f;
    if (cell->sigmaSpan == 0.0f)
        return 1.0f;
    return peak * exp(-0.5f * square(cell->sigmas + t * cell->sigmaSpan));
}
