// What a ray meets between the sample and being counted. Lengths are in mm, and μ in 1/mm.

// 1 − exp(−x), the share that is absorbed over x attenuation lengths.
INLINE real absorbed(real x)
{
    const float seriesLimit = 0.03f; // below it the closed form cancels
    return x < seriesLimit ? x * (1.0f - x * (0.5f - x * (1.0f / 6.0f))) : 1.0f - expMinus(x);
}

// After how many attenuation lengths that share has been absorbed: −ln(1 − share).
INLINE real lengthsToAbsorb(real share)
{
    const float seriesLimit = 0.03f;
    return share < seriesLimit ? share * (1.0f + share * (0.5f + share * (1.0f / 3.0f)))
                               : -log(maximum(1.0f - share, FLT_MIN));
}

// The share of the light that gets past a point of the beam stop's plane, if edges are ramps of that width.
INLINE real pastBeamStop(real x, real y, real ramp, const FlightPath* path)
{
    const real fromDisc = squareRoot(x * x + y * y) - path->stopRadius;
    const real fromArm =
        maximum(fabs(y * path->arm.x - x * path->arm.y) - path->armHalfWidth, -(x * path->arm.x + y * path->arm.y));
    const real underArm = path->armHalfWidth > 0.0f ? clamp(0.5f - divide(fromArm, ramp), 0.0f, 1.0f) : 0.0f;
    return clamp(0.5f + divide(fromDisc, ramp), 0.0f, 1.0f) * (1.0f - underArm * (1.0f - path->armTransmission));
}

// The unit normal of a panel that points away from the sample.
INLINE float3 normalOf(global const Panel* panel)
{
    const float3 normal = normalize(cross(panel->fast.xyz, panel->slow.xyz));
    return dot(normal, panel->corner.xyz) < 0.0f ? -normal : normal;
}

// The rows that take a step in the lab to (fast, slow) in pixels and the depth below the panel in mm.
INLINE Matrix toPanelOf(global const Panel* panel)
{
    const float3 normal = normalOf(panel);
    const float3 fast = cross(panel->slow.xyz, normal);
    const float3 slow = cross(normal, panel->fast.xyz);
    const Matrix rows = {broadcast(fast / dot(fast, panel->fast.xyz)), broadcast(slow / dot(slow, panel->slow.xyz)),
                         broadcast(normal)};
    return rows;
}
