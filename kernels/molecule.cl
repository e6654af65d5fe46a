// A molecule's F, in electrons, for each ray of a list as in rays.cl. `beamChange` is the beam's direction, less ẑ.
// Unless transform.firstRun is 0, it adds to what is there.
// Launch: an item for each WIDTH rays, from 0.
kernel void moleculeField(uint first, uint end, global const float* rays, float4 beamChange, global const float* data,
                          const Transform transform, global float* field)
{
#ifdef TILE
    local float4 tile[TILE];
#endif
    const uint ray = min((uint)get_global_id(0), end - 1) * WIDTH; // surplus items help with the tiles
    const size_t count = end * WIDTH;
    const Complex f =
        transformAt(minus(loadVec(rays + ray, count), broadcast(beamChange.xyz)), data, &transform TILE_ARGUMENT);
    if (get_global_id(0) < end)
        storeComplex(transform.firstRun == 0 ? f : sum(f, loadComplex(field + ray, count)), field + ray, count);
}
