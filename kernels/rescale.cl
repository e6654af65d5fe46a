// Multiplies an image by `factor`, and limits it to `most`. Launch: an item for each entry.
kernel void rescale(uint first, uint end, global const float* image, global float* result, float factor, float most)
{
    const uint index = first + get_global_id(0);
    if (index < end)
        result[index] = min(image[index] * factor, most);
}
