// The records that the host hands to kernels, and what both compute. This file is C++ and OpenCL C, so the two cannot
// disagree.
// A member named …Rest is what rounding its neighbour to a float left over. Here k is 1/λ, unless it is given in
// radians. Members named unused only pad a record.
#ifndef FRINGELIGHT_ARGUMENTS_H
#define FRINGELIGHT_ARGUMENTS_H

#ifdef __cplusplus
#include <CL/cl_platform.h>
#include <cfloat>
#include <cmath>
namespace fringelight::kernel {
using float2 = cl_float2;
using float4 = cl_float4;
using int4 = cl_int4;
using uint = cl_uint;
using scalar = double;
using std::fmax;
#else
typedef float scalar;
#endif

// NOLINTBEGIN(modernize-use-using,modernize-avoid-c-arrays)

// 1.5 · 2²³, where floats are 1 apart. Adding it rounds any |x| < 2²² to an integer, and leaves that in the low bits.
#define ROUNDER 12582912.0F

// A flat rectangle of pixels.
typedef struct {
    float4 corner, fast, slow; // from the sample, and the edges of a pixel, in mm
    float4 cornerRest, fastRest, slowRest;
    float volume; // |fast × slow · corner|, so that a pixel at r has the solid angle volume / |r|³
    uint start;   // of its pixels in an image
    uint width, height;
} Panel;

// The polarisation factor in the direction u is P = 1 − along·(u·e)² − across·(u·(ẑ×e))², with the field e = (x, y, 0).
typedef struct {
    float x, y, along, across;
} Polarization;

// A part of the spectrum: its centre and its width in Å⁻¹, and its share of the photons. A line has no width.
typedef struct {
    float k, kRest, width, weight;
    uint profileStart, profileBins; // its shape, as equal bins of mean 1; without any it is flat
} Band;

// How a table of |F|² is indexed. Beyond `low` and `high` it repeats its edge.
typedef struct {
    float4 low, high;                      // of h, k and l
    uint strideH, strideK, origin, unused; // see intensityOf in lattice.cl
} TableLayout;

// A run of atoms, which have one element and occupancy, and nearly one B.
typedef struct {
    float4 bDiagonal;                   // B₁₁, B₂₂, B₃₃, and the occupancy
    float4 bOffDiagonal;                // 2B₂₃, 2B₁₃, 2B₁₂, and f″
    float a[6], b[6];                   // f = Σ a·exp(−b s²)
    uint start, count, element, unused; // start is in float4s, from the first run
} AtomRun;

// How to evaluate a cluster's continuous transform, from its atoms or from a grid; see transform.cl.
typedef struct {
    float4 toQ[3]; // the rows of the matrix from indices, or from u − beam, to q in Å⁻¹
    float4 center; // of a grid's phases, in Å
    float4 perQ;   // its steps in an Å⁻¹, and whether it holds only q_x ≥ 0
    float4 first;  // its lowest indices
    int4 size;
    float blurB;           // to be undone
    float lastQ;           // beyond it F is 0
    uint firstRun, endRun; // the atoms to sum, without a grid
} Transform;

// A crystal, and how it lies in the beam.
typedef struct {
    float4 axes[3], axesRest[3]; // a, b, c in the lab, in Å
    float4 cells;                // Na, Nb, Nc, and 1/(Na·Nb·Nc)
    float4 shape;                // see shapes.cl
    TableLayout table;
    Transform transform; // in place of the table, with EXACT_TRANSFORM
    Polarization polarization;
    float4 beamChange;        // on a fixed grid: the beam's direction, less ẑ
    float4 oscillation;       // in auto sampling: its axis, and its range in radians
    float mosaic, divergence; // and their standard deviations, in radians
    float scale;              // fluence · rₑ² · Na·Nb·Nc
    uint unused;
} Crystal;

// A plane wave, (re + i·im) · exp(i k·r − decay·r). Each kernel states the unit of k.
typedef struct {
    float4 k, decay, re, im;
} Wave;

// The scalars of the iteration in solver.cl.
typedef struct {
    float2 rho, alpha, beta;
    float squaredB, residual, goal; // ‖b‖², ‖r‖/‖b‖, and the residual at which to stop
    int iterations, mostIterations;
    uint groups, stopped, unused; // groups is how many partial sums there are
} SolverState;

// Which kernel's sums the solver's updateScalars is given.
enum SolverStage { AFTER_RESIDUAL, AFTER_PRODUCT, AFTER_DIRECTION };

// How to read the table of dipolefar.cl, and the surface below the dipoles. Here k is in radians.
typedef struct {
    float4 toSample[3]; // the rows of the rotation from the lab
    float4 perK;        // the table's steps for K = k along each axis
    float4 origin;      // the place of K = 0, and that of the first evanescent wave
    int4 size;
    float4 surface; // ε; k times the depth of the surface below the origin, and below the lowest dipoles
    float scale;    // k² times a cell's volume
    uint hasSurface;
    float substrateIndex; // 0 unless the substrate is transparent
    float beamIndex;
} FarTable;

// Where the lattice of dipoles is, for dipolenear.cl.
typedef struct {
    float4 toSample[3]; // the rows of the rotation from the lab
    float4 middle;      // of the lattice, and its spacing in µm
    int4 box;           // its cells along each axis, and their number
    int4 steps;         // of the table of reflections: the first of ρ and of Z, and how many it has of each
    float k;            // in radians a cell
    float gap;          // from the surface to the lowest cells
    uint unused[2];
} NearDipoles;

// Rows of Mie's radial functions at equal steps of kr.
typedef struct {
    float first, perKr; // the first row's kr, and the rows in a unit of it
    uint start, count;  // which rows of the table they are
} RadialRows;

// What a block of pixels adds to one zone's totals, in auto sampling: three sums and two maxima. See refinement.cl.
typedef struct {
    float photons, error, effort, bestGain, maxError;
} Tally;

// What a pixel of I photons with the standard error σ adds to the image's error: max(0.8·σ, σ² / (10·tolerance·I)).
// The first is its expected part of Σ|image − truth|. The second counts for pixels that are rough, however weak. Their
// part of ‖√image − √truth‖² is σ²/4I, so ‖√image − √truth‖ / ‖√truth‖ stays within √(10/4) = 1.6 tolerances.
static inline scalar weightedError(scalar photons, scalar error, scalar tolerance)
{
    const scalar meanAbsoluteDeviation = 0.8F; // of a unit Gaussian: √(2/π)
    const scalar roughTolerances = 10.0F;
    const scalar roughness = error / (roughTolerances * tolerance * fmax(fmax(photons, error), (scalar)FLT_MIN));
    return error * fmax(meanAbsoluteDeviation, roughness);
}

// NOLINTEND(modernize-use-using,modernize-avoid-c-arrays)

#ifdef __cplusplus
} // namespace fringelight::kernel
#endif
#endif
