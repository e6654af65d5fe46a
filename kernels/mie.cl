// A sphere's fields from tables of Mie's series, summed over plane waves whose vectors have length 1.

// At right angles to a wave along `a` and to `u`, even where those are parallel.
INLINE float3 acrossPlane(float3 a, float3 u)
{
    return unitVector(cross(a, dot(a, u) > 0.0f ? u - a : u + a) + 1e-12f * (float3)(0.0f, a.z, -a.y));
}

// In the scalar approximation a wave's field lies across the beam and not across the wave, so it is tilted.
INLINE Field transverseField(global const Wave* wave)
{
    const float3 a = wave->k.xyz;
    if (wave->re.z == 0.0f && wave->im.z == 0.0f)
        return fieldOf(tiltedTo(a, wave->re.xyz), tiltedTo(a, wave->im.xyz));
    return fieldOf(wave->re.xyz, wave->im.xyz);
}

// f = (i/k)·(S₂ E∥ ê∥ + S₁ E⊥ ê⊥), in µm, for a list of rays as in rays.cl. `amplitudes` has S₁ and S₂ at `steps` equal
// steps of θ from 0 to π, with one more before and two after. Launch: an item for each ray, from 0.
kernel void mieFarField(uint first, uint end, global const float* rays, global const Wave* waves, uint waveCount,
                        global const float4* amplitudes, uint steps, float k, global float* field)
{
    const uint ray = get_global_id(0);
    if (ray >= end)
        return;
    const float3 u = loadPoint(rays + ray, end) + (float3)(0.0f, 0.0f, 1.0f);
    Field f = fieldOf(0.0f, 0.0f);
    for (uint i = 0; i < waveCount; ++i) {
        const float3 a = waves[i].k.xyz;
        const Field e = transverseField(waves + i);
        const float3 across = acrossPlane(a, u);
        const float place = clamp(atan2(dot(across, cross(a, u)), dot(a, u)) * M_1_PI_F, -1.0f, 1.0f) * steps;
        global const float4* row = amplitudes + (uint)fabs(place);
        const float4 w = cubicWeights(fabs(place) - (uint)fabs(place));
        const float4 s = w.x * row[0] + w.y * row[1] + w.z * row[2] + w.w * row[3];
        f = addFields(f, addFields(fieldAlong(across, cmul(s.xy, component(across, e))),
                                   fieldAlong(cross(across, u), cmul(s.zw, component(cross(across, a), e)))));
    }
    storeField(scaleField((float2)(0.0f, 1.0f / k), f), field + ray, end);
}

// The field at a list of points, as slice.cl takes it. With θ from the wave, and its field resolved along the plane of
// θ and across it,
//   E = E∥ · (r̂ sin θ Σ Aₙπₙ + θ̂ Σ (Bₙπₙ + Cₙτₙ)) + E⊥ · φ̂ Σ (Bₙτₙ + Cₙπₙ).
// A row of `radial` has Aₙ, Bₙ and Cₙ for each of the `terms`. In the scalar approximation, what counts of each wave's
// solution is the part along its own polarisation. Launch: an item for each point, from 0.
kernel void mieNearField(uint first, uint end, global float* points, global const Wave* waves, uint waveCount, float k,
                         float x, global const float8* radial, uint terms, RadialRows inner, RadialRows outer,
                         float4 scalar, global float* field)
{
    const uint point = get_global_id(0);
    if (point >= end)
        return;
    const float3 r = k * loadPoint(points + point, end) + (float3)(0.0f, 0.0f, 1e-12f);
    const float3 u = unitVector(r);
    const bool within = dot(r, u) < x;
    RadialRows rows = outer;
    if (within)
        rows = inner;
    const float place = (dot(r, u) - rows.first) * rows.perKr;
    const int row = clamp((int)place - 1, 0, (int)rows.count - 4);
    const float4 w = cubicWeights(place - row - 1);
    radial += (size_t)(rows.start + row) * terms;

    Field total = fieldOf(0.0f, 0.0f);
    for (uint i = 0; i < waveCount; ++i) {
        const float3 a = waves[i].k.xyz;
        const float mu = dot(a, u);
        float8 withPi = 0.0f;
        float8 withTau = 0.0f;
        float before = 0.0f;
        float pi = 1.0f;
        for (uint n = 1; n <= terms; ++n) {
            const float8 abc = w.x * radial[n - 1] + w.y * radial[terms + n - 1] + w.z * radial[2 * terms + n - 1] +
                               w.w * radial[3 * terms + n - 1];
            const float rise = mu * pi - before;
            withPi += pi * abc;
            withTau += (n * rise - before) * abc;
            before = pi;
            pi = mu * pi + (1.0f + 1.0f / n) * rise;
        }
        const float3 across = acrossPlane(a, u);
        const Field e = transverseField(waves + i);
        Field one = scaleField(component(cross(across, a), e),
                               addFields(fieldAlong(dot(across, cross(a, u)) * u, withPi.s01),
                                         fieldAlong(cross(across, u), withPi.s23 + withTau.s45)));
        one = addFields(one, fieldAlong(across, cmul(component(across, e), withTau.s23 + withPi.s45)));
        if (scalar.w != 0.0f)
            one = fieldAlong(scalar.xyz, component(tiltedTo(a, scalar.xyz), one));
        total = addFields(total, one);
    }
    points[3 * (size_t)end + point] = within;
    storeField(total, field + point, end);
}
