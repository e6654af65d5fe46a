// The far field of dipoles, from a table of S(K) = Σ P·exp(−iK·r). In free space f(n) = k²(I − nn)·S(kn).
// With a surface, reciprocity gives f·e = k² Σ P·E, for the field E of a wave that comes along −n with polarisation e.
// Wave vectors are in units of k, and s is the normal to the plane of incidence.

// S, where `lateral` is K along x and y, and `plane` is the place along the table's last axis.
INLINE Field dipoleSum(global const float2* table, const FarTable* far, float2 lateral, float plane)
{
    const float2 at = lateral * far->perK.xy + far->origin.xy;
    return fromComponents(splineAtOne(table, far->size, at.x, at.y, plane),
                          splineAtOne(table + far->size.w, far->size, at.x, at.y, plane),
                          splineAtOne(table + 2 * far->size.w, far->size, at.x, at.y, plane));
}

INLINE float planeOf(const FarTable* far, float kz)
{
    return kz * far->perK.z + far->origin.z;
}

// For K_z = −i·kappa. These planes follow the others, at half their spacing.
INLINE float evanescentPlaneOf(const FarTable* far, float kappa)
{
    return far->origin.w + 2.0f * kappa * far->perK.z;
}

// Towards n above the surface, by way of it. kz and kt are the normal parts of the wave vector above and below.
INLINE Field reflectedPart(global const float2* table, const FarTable* far, float3 n, float3 s)
{
    const float2 epsilon = far->surface.xy;
    const float originHeight = far->surface.z;
    const float2 kz = (float2)(n.z, 0.0f);
    const float2 kt = complexSqrt(epsilon + (float2)(n.z * n.z - 1.0f, 0.0f));
    const Field mirrored = dipoleSum(table, far, n.xy, planeOf(far, -n.z));
    const float2 rS = cdiv(kz - kt, kz + kt); // Fresnel's coefficients
    const float2 rP = cdiv(n.z * epsilon - kt, n.z * epsilon + kt);
    const float2 alongS = cmul(rS, component(s, mirrored));
    const float2 alongP = cmul(rP, component(cross(s, (float3)(-n.xy, n.z)), mirrored));
    return scaleField(phasor(2.0f * originHeight * n.z),
                      addFields(fieldAlong(s, alongS), fieldAlong(cross(n, s), alongP)));
}

// Towards n within a transparent substrate. Past the critical angle kz is imaginary.
INLINE Field transmittedPart(global const float2* table, const FarTable* far, float3 n, float3 s)
{
    const float index = far->substrateIndex;
    const float originHeight = far->surface.z;
    const float lowestHeight = far->surface.w;
    const float2 lateral = index * n.xy;
    const float2 kt = (float2)(-index * n.z, 0.0f);
    const float2 kz = complexSqrt((float2)(1.0f - dot(lateral, lateral), 0.0f));
    const bool isEvanescent = kz.y > kz.x;
    const Field total =
        dipoleSum(table, far, lateral, isEvanescent ? evanescentPlaneOf(far, kz.y) : planeOf(far, -kz.x));
    const float2 tS = cdiv(2.0f * kt, kt + kz); // Fresnel's coefficients, from below
    const float2 tP = cdiv(2.0f * index * kt, kt + index * index * kz);
    const float2 alongS = cmul(tS, component(s, total));
    const float2 alongP = cmul(tP, component(cross((float3)(lateral, 0.0f), s), total) +
                                       cmul(kz, component((float3)(s.y, -s.x, 0.0f), total)));
    const float2 path = exp(-kz.y * lowestHeight) * phasor(originHeight * (kz.x - kt.x));
    return scaleField(path, addFields(fieldAlong(s, alongS), fieldAlong(cross(n, s), alongP)));
}

// f(n), in µm and in the lab: the direct and the reflected part above the surface, and the transmitted part below it.
// Launch: an item for each ray, from 0.
// Reads rays, as in rays.cl, and table. Writes field. A wave's power goes with the index of its medium, so it also
// multiplies each ray's weight by that index over the beam's.
// Accuracy: the table is interpolated to about 1e-4.
kernel void dipoleFarField(uint first, uint end, global float* rays, global const float2* table, const FarTable far,
                           global float* field)
{
    const uint ray = get_global_id(0);
    if (ray >= end)
        return;
    const float3 n = rotated(far.toSample, loadPoint(rays + ray, end) + Z_AXIS);
    const float3 s = unitVector((float3)(n.y + TINY_LENGTH, -n.x, 0.0f));
    const bool below = far.hasSurface && n.z < 0.0f;
    Field f = fieldOf(0.0f, 0.0f);
    if (!below) {
        f = dipoleSum(table, &far, n.xy, planeOf(&far, n.z));
        f = addFields(f, fieldAlong(-n, component(n, f))); // (I − nn)·S
    }
    if (far.hasSurface && !below)
        f = addFields(f, reflectedPart(table, &far, n, s));
    if (below && far.substrateIndex > 0.0f)
        f = transmittedPart(table, &far, n, s);
    rays[3 * (size_t)end + ray] *= (below ? far.substrateIndex : 1.0f) / far.beamIndex;
    storeField(fieldOf(far.scale * rotatedBack(far.toSample, f.re), far.scale * rotatedBack(far.toSample, f.im)),
               field + ray, end);
}
