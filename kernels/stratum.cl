// A cell is a facet of a pixel times a slice of the spectrum, so small that it holds one reflection at most. Its
// points are t in [−½, ½]³. cellmap.cl gives the exact indices and weight of each.
//
// A crystal of 10⁵ cells has peaks 10⁻⁵ wide, which is finer than a float can place an index of 50. So the pixel's
// centre is worked out in double, where the device has it, and everything else is a small difference from there.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double precise;
typedef double3 precise3;
#define toPrecise convert_double3
#else
typedef float precise;
typedef float3 precise3;
#define toPrecise convert_float3
#endif

INLINE precise3 rejoined(float4 value, float4 rest)
{
    return toPrecise(value.xyz) + toPrecise(rest.xyz);
}

// A pixel as seen from the sample. Lengths are in units of the distance to its centre.
typedef struct {
    float3 u, fast, slow;
    float solidAngle;
    precise3 g; // the indices at its centre are k·g
} Pixel;

INLINE Pixel pixelAt(uint index, global const Panel* panel, const Crystal* crystal)
{
    index -= panel->start;
    const precise3 r = rejoined(panel->corner, panel->cornerRest) +
                       ((precise)(index % panel->width) + 0.5f) * rejoined(panel->fast, panel->fastRest) +
                       ((precise)(index / panel->width) + 0.5f) * rejoined(panel->slow, panel->slowRest);
    const precise inverseDistance = 1.0f / sqrt(dot(r, r));
    const precise3 u = r * inverseDistance;
    const precise3 turn = (precise3)(u.xy, u.z > 0.0f ? -dot(u.xy, u.xy) / (1.0f + u.z) : u.z - 1.0f);
    const float scale = inverseDistance;
    const Pixel pixel = {convert_float3(u), panel->fast.xyz * scale, panel->slow.xyz * scale,
                         panel->volume * scale * scale * scale,
                         (precise3)(dot(rejoined(crystal->axes[0], crystal->axesRest[0]), turn),
                                    dot(rejoined(crystal->axes[1], crystal->axesRest[1]), turn),
                                    dot(rejoined(crystal->axes[2], crystal->axesRest[2]), turn))};
    return pixel;
}

INLINE float3 onAxes(const Crystal* crystal, float3 v)
{
    return (float3)(dot(crystal->axes[0].xyz, v), dot(crystal->axes[1].xyz, v), dot(crystal->axes[2].xyz, v));
}

INLINE float maxNorm3(float3 v)
{
    v = fabs(v);
    return fmax(fmax(v.x, v.y), v.z);
}

typedef struct {
    real x, y;       // its centre, in pixels from the pixel's
    float side;      // in pixels
    real k, inBand;  // its centre in the spectrum, and that as a fraction of the band
    float slice, dk; // its share of what t₃ sweeps; and its width in k
    Vec reflection;  // the nearest one
    Vec offset;      // from there to the indices of the pixel's centre at k
    Vec sweep;       // what t₃ adds to them
    Matrix axes;
    uint view; // which of the VIEWS of steering.cl it is sampled in
#ifdef TILTS
    Vec beam, deflection;      // the beam's direction, and u − beam at the pixel's centre
    Vec crystalSpin, beamSpin; // how far t₃ turns each, as a vector of radians
    real sigmas;               // a swept Gaussian's middle, in standard deviations
    float sigmaSpan;           // and its span, or 0 if what is swept is flat
#endif
} Cell;
