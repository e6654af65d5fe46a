// A discrete Fourier transform of which only a small part is wanted, as a product with a matrix.

// to[a][j][b] = Σᵢ matrix[j][i] · from[a][i][b], for j below `rows`, i below `columns` and b below `stride`.
// Launch: an item for each entry of `to`.
// Reads matrix and from. Writes to.
// Accuracy: that of a plain sum of `columns` floats.
kernel void applyMatrix(uint first, uint end, global const float2* matrix, uint rows, uint columns, uint stride,
                        global const float2* from, global float2* to)
{
    const uint item = first + get_global_id(0);
    if (item >= end)
        return;
    const uint line = item / stride;
    matrix += line % rows * columns;
    from += (size_t)(line / rows) * columns * stride + item % stride;
    float4 total = 0.0f; // re·re, re·im, im·re, im·im
    for (uint i = 0; i < columns; ++i)
        total += matrix[i].xxyy * from[i * stride].xyxy;
    to[item] = (float2)(total.x - total.w, total.y + total.z);
}
