// Interpolation by cubic B-splines on a grid of complex numbers, whose last axis runs fastest. The grid holds the
// spline's coefficients, so whoever fills it must divide by the spline's own transform.

// The weights of four neighbouring coefficients, at t from the second.
INLINE float4 splineWeights(float t)
{
    const float u = 1.0f - t;
    return (float4)(u * u * u, 4.0f + t * t * (3.0f * t - 6.0f), 4.0f + u * u * (3.0f * u - 6.0f), t * t * t) *
           (1.0f / 6.0f);
}

// Σ weightsX[i] · weightsY[j] · weightsZ[k] · grid[i][j][k], over the 4 × 4 × 4 coefficients around one point.
INLINE float2 splineAtOne(global const float2* grid, int4 size, float x, float y, float z)
{
    const int3 node = clamp(convert_int3((float3)(x, y, z)), (int3)1, size.xyz - 3);
    float weightsX[4];
    float weightsY[4];
    vstore4(splineWeights(x - node.x), 0, weightsX);
    vstore4(splineWeights(y - node.y), 0, weightsY);
    const float4 weightsZ = splineWeights(z - node.z);
    grid += ((size_t)(node.x - 1) * size.y + node.y - 1) * size.z + node.z - 1;
    float8 rows = 0.0f;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
        global const float2* row = grid + (i / 4 * size.y + i % 4) * size.z;
#if WIDTH == 1 // a GPU loads aligned pairs, and a CPU the whole row at once
        rows += weightsX[i / 4] * weightsY[i % 4] * (float8)(row[0], row[1], row[2], row[3]);
#else
        rows += weightsX[i / 4] * weightsY[i % 4] * vload8(0, (global const float*)row);
#endif
    }
    return rows.s01 * weightsZ.x + rows.s23 * weightsZ.y + rows.s45 * weightsZ.z + rows.s67 * weightsZ.w;
}

// The same for each lane. `at` is in steps from the first entry. It is safe anywhere, and right from the second entry
// to the last but one.
INLINE Complex splineAt(global const float2* grid, int4 size, Vec at)
{
    float x[WIDTH];
    float y[WIDTH];
    float z[WIDTH];
    STORE(at.x, x);
    STORE(at.y, y);
    STORE(at.z, z);
#pragma nounroll
    for (int i = 0; i < WIDTH; ++i) {
        const float2 value = splineAtOne(grid, size, x[i], y[i], z[i]);
        x[i] = value.x;
        y[i] = value.y;
    }
    return cartesian(LOAD(x), LOAD(y));
}
