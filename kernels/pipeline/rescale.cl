// Changes an image's exposure without sampling it again.

// result = min(factor · image, most)
// Launch: an item for each entry of the image.
// Reads image. Writes result.
kernel void rescale(uint first, uint end, global const float* image, global float* result, float factor, float most)
{
    const uint index = first + get_global_id(0);
    if (index < end)
        result[index] = min(image[index] * factor, most);
}
