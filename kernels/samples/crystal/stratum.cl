// What auto sampling integrates over: a pixel, and the strata that it is cut into. This is step 1 of docs/sampling.md.
//
// A stratum is a facet of a pixel times a slice of the spectrum, so small that it holds one reflection at most. Its
// points are t in the cube [−½, ½]³: t₁ and t₂ run across the facet, and t₃ through the slice.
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

// A vector that the host has split into floats and their rounding errors.
INLINE precise3 preciseSum(float4 value, float4 rest)
{
    return toPrecise(value.xyz) + toPrecise(rest.xyz);
}

// A pixel as seen from the sample. Lengths are in units of the distance to its centre.
typedef struct {
    float3 u;          // the direction of its centre
    float3 fast, slow; // its edges
    float solidAngle;
    precise3 g; // A·(u − ẑ), where A has the rows a, b, c. The indices at its centre are hkl = k·g.
} Pixel;

// Step 1: the pixel at an entry of the image.
INLINE Pixel pixelAt(uint index, global const Panel* panel, const Crystal* crystal)
{
    index -= panel->start;
    const precise3 r = preciseSum(panel->corner, panel->cornerRest) +
                       ((precise)(index % panel->width) + 0.5f) * preciseSum(panel->fast, panel->fastRest) +
                       ((precise)(index / panel->width) + 0.5f) * preciseSum(panel->slow, panel->slowRest);
    const precise inverseDistance = 1.0f / sqrt(dot(r, r));
    const precise3 u = r * inverseDistance;
    // u − ẑ, as in `deflection` of detector.cl
    const precise3 uMinusZ = (precise3)(u.xy, u.z > 0.0f ? -dot(u.xy, u.xy) / (1.0f + u.z) : u.z - 1.0f);
    const precise3 g = (precise3)(dot(preciseSum(crystal->axes[0], crystal->axesRest[0]), uMinusZ),
                                  dot(preciseSum(crystal->axes[1], crystal->axesRest[1]), uMinusZ),
                                  dot(preciseSum(crystal->axes[2], crystal->axesRest[2]), uMinusZ));
    const float scale = inverseDistance;
    const Pixel pixel = {convert_float3(u), panel->fast.xyz * scale, panel->slow.xyz * scale,
                         panel->volume * scale * scale * scale, g};
    return pixel;
}

// A·v = (a·v, b·v, c·v)
INLINE float3 onAxes(const Crystal* crystal, float3 v)
{
    return (float3)(dot(crystal->axes[0].xyz, v), dot(crystal->axes[1].xyz, v), dot(crystal->axes[2].xyz, v));
}

INLINE float maxNorm3(float3 v)
{
    v = fabs(v);
    return fmax(fmax(v.x, v.y), v.z);
}

#define VARIABLES 6 // of integration besides the place in the pixel, with TILTS; tilts.cl lists them

// A stratum in each lane, all of one pixel and one size.
typedef struct {
    real x, y;        // the facet's centre, in pixels from the pixel's
    float side;       // of the facet, in pixels
    real k;           // at the slice's centre
    real inBand;      // the same, as a fraction of the way through the band
    float sliceShare; // the slice's share of the band, or of whatever else t₃ sweeps
    float dk;         // the slice's width in k
    Vec reflection;   // the nearest one
    Vec offset;       // from there to the indices of the pixel's centre at k
    Vec sweep;        // what t₃ adds to those indices
    Matrix axes;      // A
    uint term;        // which of the integrand's TERMS is being sampled; see steering.cl
#ifdef TILTS
    Vec beam;                  // its direction
    Vec deflection;            // u − beam at the pixel's centre
    Vec crystalSpin, beamSpin; // how far t₃ turns each, as a rotation vector in radians
    real sigmas;               // where t₃ sweeps a Gaussian: the slice's centre, in standard deviations
    float sigmaSpan;           // and the slice's width; 0 if what is swept is flat
#endif
} Stratum;
