// Paints the beams of a slab as discs. Each has its share of the electrons on a square grid over the cone of incident
// directions, with `side` nodes a side and the rim on the second and the last but one.

// The weights of Lagrange's cubic through four nodes, between the second and the third.
INLINE float4 lagrangeWeights(float t)
{
    return (float4)(-t * (t - 1.0f) * (t - 2.0f) / 6.0f, (t + 1.0f) * (t - 1.0f) * (t - 2.0f) / 2.0f,
                    -(t + 1.0f) * t * (t - 2.0f) / 2.0f, (t + 1.0f) * t * (t - 1.0f) / 6.0f);
}

INLINE float shareAt(global const float* nodes, int side, float2 inCone)
{
    if (side == 1)
        return nodes[0];
    const float2 place = (inCone + 1.0f) * (0.5f * (side - 3));
    const int left = clamp((int)place.x, 0, side - 4);
    const int top = clamp((int)place.y, 0, side - 4);
    const float4 down = lagrangeWeights(place.y - top);
    nodes += top * side + left;
    const float4 row = down.x * vload4(0, nodes) + down.y * vload4(0, nodes + side) +
                       down.z * vload4(0, nodes + 2 * side) + down.w * vload4(0, nodes + 3 * side);
    const float4 terms = row * lagrangeWeights(place.x - left);
    return fmax(terms.x + terms.y + terms.z + terms.w, 0.0f);
}

// The share that falls on a rectangle of pixel offsets, from `samples` points a side. The rim is as soft as one of
// them.
INLINE float shareWithin(Disc disc, global const float* nodes, int side, float2 low, float2 size, int samples)
{
    const float2 step = size / samples;
    const float perPixel = fabs(disc.toCone.x * disc.toCone.w - disc.toCone.y * disc.toCone.z);
    const float sharpness = 1.0f / (sqrt(perPixel) * fmax(step.x, step.y));
    float sum = 0.0f;
    for (int i = 0; i < samples; ++i) {
        for (int j = 0; j < samples; ++j) {
            const float2 offset = low + step * (float2)(j + 0.5f, i + 0.5f);
            const float nearness = 1.0f / (1.0f + disc.bend.x * offset.x + disc.bend.y * offset.y);
            const float2 inCone = nearness * (disc.toCone.xz * offset.x + disc.toCone.yw * offset.y);
            const float radius = sqrt(inCone.x * inCone.x + inCone.y * inCone.y);
            const float cover = disc.isPoint ? 0.25f : M_1_PI_F * clamp(0.5f + (1.0f - radius) * sharpness, 0.0f, 1.0f);
            if (cover > 0.0f)
                sum += cover * nearness * nearness * nearness * shareAt(nodes, side, inCone);
        }
    }
    return sum * perPixel * step.x * step.y;
}

// Launch: an item for each entry of the image from `start` on, which belong to one panel.
// `discs` are in the order of their rows, and `ofRow` has the first and the end of those that may touch each row.
kernel void paintDiscs(uint first, uint end, uint start, uint width, uint height, global const Disc* discs,
                       global const uint2* ofRow, global const float* shares, int side, int leastSamples,
                       float electrons, global const uchar* mask, global float* image)
{
    const uint pixel = first + get_global_id(0);
    if (pixel >= end)
        return;
    const uint row = pixel / width;
    const float2 corner = (float2)(pixel % width, row);
    const uint2 range = row < height && !mask[start + pixel] ? ofRow[row] : (uint2)0;
    float sum = 0.0f;
    for (uint i = range.x; i < range.y; ++i) {
        const float2 offset = corner - discs[i].center;
        const float2 reach = discs[i].reach;
        if (offset.x >= reach.x || offset.x + 1.0f <= -reach.x || offset.y >= reach.y || offset.y + 1.0f <= -reach.y)
            continue;
        const float2 low = fmax(offset, -reach);
        const float2 size = fmin(offset + 1.0f, reach) - low;
        const int samples = max((int)ceil(24.0f * fmax(size.x / reach.x, size.y / reach.y)), leastSamples);
        sum += shareWithin(discs[i], shares + discs[i].firstNode, side, low, size,
                           discs[i].isPoint ? 2 : min(samples, 32));
    }
    image[start + pixel] = electrons * sum;
}
