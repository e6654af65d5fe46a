// The far field of one molecule, from the transform of transform.cl.

// F(q) in electrons, at q = k·(u − beam). `beamChange` is the beam's direction, less ẑ.
// Launch: an item for each WIDTH rays, from 0.
// Reads rays, a list as in rays.cl, and the transform's data.
// Writes field, or adds to it unless transform.firstRun is 0.
// Accuracy: as in transform.cl.
kernel void moleculeField(uint first, uint end, global const float* rays, float4 beamChange, global const float* data,
                          const Transform transform, global float* field)
{
#ifdef TILE
    local float4 tile[TILE];
#endif
    const uint ray = min((uint)get_global_id(0), end - 1) * WIDTH; // surplus items help with the tiles
    const size_t count = end * WIDTH;
    const Vec uMinusBeam = minus(loadVec(rays + ray, count), broadcast(beamChange.xyz));
    const Complex f = transformAt(uMinusBeam, data, &transform TILE_ARGUMENT);
    if (get_global_id(0) < end)
        storeComplex(transform.firstRun == 0 ? f : sum(f, loadComplex(field + ray, count)), field + ray, count);
}
