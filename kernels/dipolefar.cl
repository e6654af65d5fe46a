// The far field of dipoles, from a table of S(K) = Σ P·exp(−iK·r). In free space f(n) = k²(I − nn)·S(kn).
// With a surface, reciprocity gives f·e = k² Σ P·E, for the field E of a wave that comes along −n with polarisation e.

// `level` is K/k along x and y, and `plane` the place along the table's last axis.
INLINE Field tabulated(global const float2* table, const FarTable* far, float2 level, float plane)
{
    const float2 at = level * far->perK.xy + far->origin.xy;
    return fromComponents(splineAtOne(table, far->size, at.x, at.y, plane),
                          splineAtOne(table + far->size.w, far->size, at.x, at.y, plane),
                          splineAtOne(table + 2 * far->size.w, far->size, at.x, at.y, plane));
}

INLINE float planeOf(const FarTable* far, float kz)
{
    return kz * far->perK.z + far->origin.z;
}

// Towards n above the surface, by way of it.
INLINE Field reflectedPart(global const float2* table, const FarTable* far, float3 n, float3 s)
{
    const float2 epsilon = far->surface.xy;
    const float2 kz = (float2)(n.z, 0.0f);
    const float2 kt = csqrt(epsilon + (float2)(n.z * n.z - 1.0f, 0.0f));
    const Field mirrored = tabulated(table, far, n.xy, planeOf(far, -n.z));
    const float2 alongS = cmul(cdiv(kz - kt, kz + kt), component(s, mirrored));
    const float2 alongP =
        cmul(cdiv(n.z * epsilon - kt, n.z * epsilon + kt), component(cross(s, (float3)(-n.xy, n.z)), mirrored));
    return scaleField(phasor(2.0f * far->surface.z * n.z),
                      addFields(fieldAlong(s, alongS), fieldAlong(cross(n, s), alongP)));
}

// Towards n within a transparent substrate.
INLINE Field transmittedPart(global const float2* table, const FarTable* far, float3 n, float3 s)
{
    const float index = far->belowIndex;
    const float2 level = index * n.xy;
    const float2 kt = (float2)(-index * n.z, 0.0f);
    const float2 kz = csqrt((float2)(1.0f - dot(level, level), 0.0f));
    const Field total =
        tabulated(table, far, level, kz.y > kz.x ? far->origin.w + 2.0f * kz.y * far->perK.z : planeOf(far, -kz.x));
    const float2 alongS = cmul(cdiv(2.0f * kt, kt + kz), component(s, total));
    const float2 alongP =
        cmul(cdiv(2.0f * index * kt, kt + index * index * kz),
             component(cross((float3)(level, 0.0f), s), total) + cmul(kz, component((float3)(s.y, -s.x, 0.0f), total)));
    return scaleField(exp(-kz.y * far->surface.w) * phasor(far->surface.z * (kz.x - kt.x)),
                      addFields(fieldAlong(s, alongS), fieldAlong(cross(n, s), alongP)));
}

// f in µm and in the lab, for a list of rays as in rays.cl. A wave's power goes with the index of its medium, so each
// ray's weight is multiplied by that of its own over the beam's. Launch: an item for each ray, from 0.
kernel void dipoleFarField(uint first, uint end, global float* rays, global const float2* table, const FarTable far,
                           global float* field)
{
    const uint ray = get_global_id(0);
    if (ray >= end)
        return;
    const float3 n = rotated(far.toSample, loadPoint(rays + ray, end) + (float3)(0.0f, 0.0f, 1.0f));
    const float3 s = unitVector((float3)(n.y + 1e-15f, -n.x, 0.0f));
    const bool below = far.hasSurface && n.z < 0.0f;
    Field f = fieldOf(0.0f, 0.0f);
    if (!below) {
        f = tabulated(table, &far, n.xy, planeOf(&far, n.z));
        f = addFields(f, fieldAlong(-n, component(n, f)));
    }
    if (far.hasSurface && !below)
        f = addFields(f, reflectedPart(table, &far, n, s));
    if (below && far.belowIndex > 0.0f)
        f = transmittedPart(table, &far, n, s);
    rays[3 * (size_t)end + ray] *= (below ? far.belowIndex : 1.0f) / far.beamIndex;
    storeField(fieldOf(far.scale * rotatedBack(far.toSample, f.re), far.scale * rotatedBack(far.toSample, f.im)),
               field + ray, end);
}
