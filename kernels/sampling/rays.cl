// Between a detector's pixels and a far field. The sample sees only a list of rays, so it knows nothing of panels.
//
// A list is planes of equal length. Rays have four: the three of u − ẑ, and the weight. A field has two for each
// component: its real and its imaginary part. A plane holds the pixels of the items from `first` to `end`, for one
// quadrature point of the pixel after another.

// A ray through each quadrature point of each pixel, with the weight of that point times Ω·P.
// Launch: an item for each WIDTH entries of the image.
// Reads points, each (fast, slow, weight) from the pixel's centre. Writes rays.
kernel void castRays(uint first, uint end, global const Panel* panels, uint panelCount, global const float4* points,
                     uint pointCount, Polarization polarization, global float* rays)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixels = (end - first) * WIDTH;
    const uint count = pixels * pointCount;
    global const Panel* panel = panelOf(item * WIDTH, panels, panelCount);
    const Vec corner = pixelCorners(item * WIDTH, panel);
    rays += (item - first) * WIDTH;
    for (uint i = 0; i < pointCount; ++i, rays += pixels) {
        const Vec r =
            plus(corner, broadcast((points[i].x + 0.5f) * panel->fast.xyz + (points[i].y + 0.5f) * panel->slow.xyz));
        const real inverseDistance = 1.0f / sqrt(dotProduct(r, r));
        const Vec u = times(inverseDistance, r);
        storeVec(deflection(u), rays, count);
        STORE(points[i].z * panel->volume * inverseDistance * inverseDistance * inverseDistance *
                  polarizationFactor(polarization, u),
              rays + 3 * count);
    }
}

// Each pixel's centre on a plane, which is given as a panel in µm.
// Launch: an item for each WIDTH entries of the image.
// Writes points, a list like that of rays with positions in place of directions, and no weights yet.
kernel void placePoints(uint first, uint end, global const Panel* panel, global float* points)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const Vec r = pixelCenters(item * WIDTH, panel);
    storeVec(r, points + (item - first) * WIDTH, (end - first) * WIDTH);
}

// photons += scale · Σ over the quadrature points of weight · |field|²
// Launch: an item for each WIDTH entries of the image, as for castRays.
// Reads the rays' weights and field. Adds to photons, or writes them if `afresh`. Masked pixels are 0.
kernel void addIntensity(uint first, uint end, global const float* rays, global const float* field, uint components,
                         uint pointCount, global const uchar* mask, global float* photons, float scale, uint afresh)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixels = (end - first) * WIDTH;
    const uint count = pixels * pointCount;
    real sum = 0.0f;
    for (uint ray = (item - first) * WIDTH; ray < count; ray += pixels)
        for (uint part = 0; part < 2 * components; ++part)
            sum += LOAD(rays + 3 * count + ray) * square(LOAD(field + part * count + ray));
    sum = scale * sum + (afresh ? 0.0f : LOAD(photons + item * WIDTH));
    STORE(isMasked(mask + item * WIDTH) ? 0.0f : minimum(sum, FLT_MAX), photons + item * WIDTH);
}

// Red, green and blue += color · Σ over the quadrature points of weight · |field|², which is per steradian.
// Launch: an item for each WIDTH entries of the image, as for castRays.
// Reads the points' weights and field. Adds to rgb, three planes that are `length` long, or writes them if `afresh`.
kernel void addColor(uint first, uint end, global const float4* points, uint pointCount, global const float* field,
                     uint components, float4 color, global float* rgb, uint length, uint afresh)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint pixels = (end - first) * WIDTH;
    real intensity = 0.0f;
    for (uint i = 0; i < pointCount; ++i)
        for (uint part = 0; part < 2 * components; ++part)
            intensity += points[i].z * square(LOAD(field + (part * pointCount + i) * pixels + (item - first) * WIDTH));
    const Vec before = afresh ? broadcast((float3)0.0f) : loadVec(rgb + item * WIDTH, length);
    storeVec(plusTimes(before, intensity, broadcast(color.xyz)), rgb + item * WIDTH, length);
}

// Copies the field of one point a pixel to its place in the whole image's.
// Launch: an item for each WIDTH entries of the image, as for castRays.
// Reads field. Writes kept, whose planes are `length` long.
kernel void keepField(uint first, uint end, global const float* field, uint components, global float* kept, uint length)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    for (size_t part = 0; part < 2 * components; ++part)
        STORE(LOAD(field + (part * (end - first) + item - first) * WIDTH), kept + part * length + item * WIDTH);
}
