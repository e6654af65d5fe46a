// What a device must get right before it is trusted: rounding by addition, vectors, and the polynomial sine.
// Launch: an item for each WIDTH values. Writes |sin(π · 0.37 · i)|.
kernel void selfTest(uint first, uint end, global float* values)
{
    const uint item = first + get_global_id(0);
    if (item < end)
        STORE(fabs(M_PI_F * unsignedSinPiOverPi(0.37f * toReal(item * WIDTH + lane()))), values + item * WIDTH);
}
