// Complex numbers as float2, and complex vectors, for kernels that have an item for each point.

typedef struct {
    float3 re, im;
} Field;

// clang-format off
INLINE float2 cmul(float2 a, float2 b) { return a.x * b + a.y * (float2)(-b.y, b.x); }      // a·b
INLINE float2 cdiv(float2 a, float2 b) { return cmul(a, (float2)(b.x, -b.y)) / dot(b, b); } // a/b
INLINE float2 phasor(float radians) { return (float2)(cos(radians), sin(radians)); }        // exp(i·radians)
INLINE Field fieldOf(float3 re, float3 im) { const Field f = {re, im}; return f; }
INLINE Field fieldAlong(float3 v, float2 z) { return fieldOf(z.x * v, z.y * v); }           // z·v
INLINE Field addFields(Field a, Field b) { return fieldOf(a.re + b.re, a.im + b.im); }
INLINE float2 component(float3 v, Field f) { return (float2)(dot(v, f.re), dot(v, f.im)); } // v·f
INLINE float3 unitVector(float3 v) { return v * rsqrt(dot(v, v)); }
// clang-format on

INLINE Field fromComponents(float2 x, float2 y, float2 z)
{
    return fieldOf((float3)(x.x, y.x, z.x), (float3)(x.y, y.y, z.y));
}

// z·f
INLINE Field scaleField(float2 z, Field f)
{
    return fieldOf(z.x * f.re - z.y * f.im, z.x * f.im + z.y * f.re);
}

// R·v, for a rotation R given by its rows.
INLINE float3 rotated(const float4* rows, float3 v)
{
    return (float3)(dot(rows[0].xyz, v), dot(rows[1].xyz, v), dot(rows[2].xyz, v));
}

// Rᵀ·v
INLINE float3 rotatedBack(const float4* rows, float3 v)
{
    return v.x * rows[0].xyz + v.y * rows[1].xyz + v.z * rows[2].xyz;
}

// A vector across the beam, turned the shortest way until the beam runs along n.
INLINE float3 tiltedTo(float3 n, float3 v)
{
    return v - dot(n, v) / (1.0f + n.z) * (n + Z_AXIS);
}

// The square root with Im ≥ 0, of a number with Im ≥ 0.
INLINE float2 complexSqrt(float2 z)
{
    const float larger = sqrt(0.5f * (length(z) + fabs(z.x))) + TINY_LENGTH;
    const float smaller = 0.5f * z.y / larger;
    return z.x >= 0.0f ? (float2)(larger, smaller) : (float2)(smaller, larger);
}

// Lists as in rays.cl.
INLINE float3 loadPoint(global const float* at, size_t count)
{
    return (float3)(at[0], at[count], at[2 * count]);
}

INLINE Field loadField(global const float* at, size_t count)
{
    return fieldOf(loadPoint(at, 2 * count), loadPoint(at + count, 2 * count));
}

INLINE void storeField(Field f, global float* at, size_t count)
{
    at[0] = f.re.x;
    at[count] = f.im.x;
    at[2 * count] = f.re.y;
    at[3 * count] = f.im.y;
    at[4 * count] = f.re.z;
    at[5 * count] = f.im.z;
}

// A box of cells has the last axis running fastest, and their number in w.
INLINE int3 cellAt(uint index, int4 box)
{
    const uint column = index / box.z;
    return (int3)(column / box.y, column % box.y, index % box.z);
}

// In a box that is twice as long each way, so that a cyclic convolution does not wrap around.
INLINE uint paddedIndex(int3 cell, int4 box)
{
    return (cell.x * 2 * box.y + cell.y) * 2 * box.z + cell.z;
}

INLINE int paddedCount(int4 box)
{
    return 8 * box.w;
}

// Lagrange's weights for a cubic through four equally spaced values, at t from the second.
INLINE float4 cubicWeights(float t)
{
    const float zeroAtMiddle = t * (t - 1.0f);
    const float zeroAtEnds = (t + 1.0f) * (t - 2.0f);
    return (float4)(zeroAtMiddle * (2.0f - t) / 6.0f, zeroAtEnds * (t - 1.0f) / 2.0f, -zeroAtEnds * t / 2.0f,
                    zeroAtMiddle * (t + 1.0f) / 6.0f);
}
