// The image that an ideal objective forms of a particle. Its pupil holds the far field, and the image is the Fourier
// transform of that. The pupil and the image are three planes: the scattered light along the beam's polarisation and
// across it, and the direct light of a point source. Phases leave out the exp(ikz) that all waves share.

// A ray's weight is the objective's. `polarization` is its x and y; k times the plane in focus; and 0 to drop the part
// across it. Launch: an item for each ray, from 0.
kernel void fillPupil(uint first, uint end, global const float* rays, global const float* amplitudes,
                      global const float2* direct, float4 polarization, global float2* pupil)
{
    const uint ray = get_global_id(0);
    if (ray >= end)
        return;
    const float3 deflection = loadPoint(rays + ray, end);
    const float3 n = deflection + (float3)(0.0f, 0.0f, 1.0f);
    const float2 defocus = phasor(polarization.z * deflection.z);
    const Field f = scaleField(cmul((float2)(0.0f, rays[3 * end + ray]), defocus), loadField(amplitudes + ray, end));
    pupil[ray] = component(tiltedTo(n, (float3)(polarization.xy, 0.0f)), f);
    pupil[ray + end] = polarization.w * component(tiltedTo(n, (float3)(-polarization.y, polarization.x, 0.0f)), f);
    pupil[ray + 2 * end] = cmul(defocus, direct[ray]);
}

// Moves each pixel's intensity, and that of the empty microscope, by `share` of the way to this exposure's. `fields`
// has them at each pixel's `nodes` (place, weight). If wave.w is set the direct light is a plane wave, whose phase is
// wave.xyz · (f, s, 1). In dark field the empty microscope counts as 1.
// Launch: an item for each entry of the image, from 0.
kernel void exposeImage(uint first, uint end, global const float2* fields, uint side, global const float2* nodes,
                        uint nodeCount, float4 wave, uint directPasses, uint isBright, float share, global float* image)
{
    const uint pixel = get_global_id(0);
    if (pixel >= end)
        return;
    const uint2 at = (uint2)(pixel % side, pixel / side);
    const uint rows = side * nodeCount;
    float2 sums = 0.0f;
    for (uint y = 0; y < nodeCount && at.y < side; ++y) {
        for (uint x = 0; x < nodeCount; ++x) {
            global const float2* field = fields + (at.y * nodeCount + y) * rows + at.x * nodeCount + x;
            const float2 place = convert_float2(at) + 0.5f + (float2)(nodes[x].x, nodes[y].x);
            const float2 direct = !directPasses    ? (float2)0.0f
                                  : wave.w != 0.0f ? phasor(dot(wave.xy, place) + wave.z)
                                                   : field[2 * rows * rows];
            const float2 along = field[0] + direct;
            const float2 across = field[rows * rows];
            sums += nodes[x].y * nodes[y].y *
                    (float2)(dot(along, along) + dot(across, across), isBright ? dot(direct, direct) : 1.0f);
        }
    }
    image[pixel] = share < 1.0f ? mix(image[pixel], sums.x, share) : sums.x;
    image[pixel + end] = share < 1.0f ? mix(image[pixel + end], sums.y, share) : sums.y;
}
