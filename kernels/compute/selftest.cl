// What a device must get right before it is trusted: rounding by addition, vectors, and the polynomial sine.

#define TEST_STEP 0.37f // no simple fraction, so that the values cover the period

// values[i] = |sin(π · TEST_STEP · i)|, which the host checks against its own sine.
// Launch: an item for each WIDTH values.
// Writes values.
kernel void selfTest(uint first, uint end, global float* values)
{
    const uint item = first + get_global_id(0);
    if (item < end)
        STORE(fabs(M_PI_F * unsignedSinPiOverPi(TEST_STEP * toReal(item * WIDTH + lane()))), values + item * WIDTH);
}
