// Decides which pixels auto sampling does again, and keeps their errors.
//
// Each pixel has photons, their standard error, and a state: its zone in the high four bits and its level in the low
// ones. A level has four times the points of the one below; from level 1 on, they come as 4^(level − 1) tasks.
// Zones converge each by itself, so that the forward beam, however bright, takes nothing from the Bragg spots.
// There are no atomics, and every sum has a fixed order.

enum Zone { DIRECT_BEAM, FORWARD, BRAGG, MASKED };

#define PAIRS 4U          // of independent estimates; further tasks lengthen these
#define TASK_POINT_BITS 6 // an estimate of a task has 64 points for each strategy
#define MOST_PHOTONS 1e36f

INLINE uint levelOf(uchar state)
{
    return state & 15;
}

INLINE uint tasksAt(uint level)
{
    return 1U << (2 * (level - 1));
}

// What a pixel adds to the error. The first term is its expected share of Σ|image − truth|. The second, for pixels
// that are rough however weak, keeps ‖√image − √truth‖ in bounds too.
INLINE float weightedError(float photons, float error, float tolerance)
{
    return error * fmax(0.8f, error / (10.0f * tolerance * fmax(fmax(photons, error), FLT_MIN)));
}

// How much error each unit of effort would remove.
INLINE float gainOf(float photons, float error, uchar state, float tolerance)
{
    return levelOf(state) < TOP_LEVEL ? weightedError(photons, error, tolerance) / (1U << 2 * levelOf(state)) : 0.0f;
}

// Raises errors that the neighbours give reason to doubt. Launch: an item for each entry of the image.
// After a survey: two estimates that agree by chance hide an error, so a pixel is at least as rough as its neighbours
// are together. With TILTS, after any pass: all of a few tilts may miss a spot that reaches into the pixel, so a pixel
// that has had few is at least a fraction as uncertain as its neighbours were with as few.
kernel void poolErrors(uint first, uint end, global const Panel* panels, uint panelCount, global const float* photons,
                       global const float* errors, global const uchar* states, uint surveyed, global float* pooled)
{
    const uint index = first + get_global_id(0);
    if (index >= end)
        return;
    global const Panel* panel = panelOf(index, panels, panelCount);
    const int width = panel->width;
    const int f = (index - panel->start) % width;
    const int s = (index - panel->start) / width;
    float2 sums = (float2)(0.0f, FLT_MIN);
    float roughest = 0.0f;
    for (int row = max(s - 1, 0); row <= min(s + 1, (int)panel->height - 1); ++row) {
        for (int column = max(f - 1, 0); column <= min(f + 1, width - 1); ++column) {
            const uint neighbor = panel->start + row * width + column;
            sums += (float2)(errors[neighbor], photons[neighbor]);
#ifdef TILTS
            if (states[neighbor] >> 4 == states[index] >> 4 && photons[neighbor] > photons[index])
                roughest = max(roughest, min(errors[neighbor] * (1U << levelOf(states[neighbor])), photons[neighbor]));
#endif
        }
    }
    const uint level = levelOf(states[index]);
    pooled[index] = max(max(errors[index], surveyed ? photons[index] * (sums.x / sums.y) : 0.0f),
                        level < 2 ? 0.1f * roughest / (1U << 2 * level) : 0.0f);
}

// Launch: an item for each BLOCK entries of the image, which gets three tallies, one for each zone.
kernel void tallyBlocks(uint first, uint end, uint length, global const float* photons, global const float* errors,
                        global const uchar* states, float tolerance, global Tally* tallies)
{
    const uint block = first + get_global_id(0);
    if (block >= end)
        return;
    Tally sums[MASKED + 1] = {{0}, {0}, {0}, {0}};
    for (uint i = block * BLOCK; i < min((block + 1) * BLOCK, length); ++i) {
        Tally* sum = &sums[states[i] >> 4];
        const float error = weightedError(photons[i], errors[i], tolerance);
        sum->photons += photons[i];
        sum->error += error;
        sum->effort += 1U << 2 * levelOf(states[i]);
        sum->bestGain = max(sum->bestGain, gainOf(photons[i], errors[i], states[i], tolerance));
        sum->worstError = max(sum->worstError, error);
    }
    for (uint zone = 0; zone < MASKED; ++zone)
        tallies[block * MASKED + zone] = sums[zone];
}

// Finds the pixels whose gain is above their zone's threshold. It also finds those so bright that the whole estimate
// rests on their own, until they have enough replicates to be trusted.
// Launch: an item for each BLOCK entries of the image.
// Without `tasks`, counts each block's tasks into `starts`. With it, lists them from starts[block] on, as
// (pixel, number).
kernel void listTasks(uint first, uint end, uint length, global const float* photons, global const float* errors,
                      global const uchar* states, float tolerance, float4 thresholds, float4 dominants,
                      global uint* starts, global uint2* tasks)
{
    const uint block = first + get_global_id(0);
    if (block >= end)
        return;
    const float threshold[MASKED + 1] = {thresholds.x, thresholds.y, thresholds.z, INFINITY};
    const float dominant[MASKED + 1] = {dominants.x, dominants.y, dominants.z, INFINITY};
    uint next = tasks ? starts[block] : 0;
    for (uint i = block * BLOCK; i < min((block + 1) * BLOCK, length); ++i) {
        const bool gains = gainOf(photons[i], errors[i], states[i], tolerance) > threshold[states[i] >> 4];
        if (!gains && !(photons[i] > dominant[states[i] >> 4] && levelOf(states[i]) < 3))
            continue;
        const uint count = tasksAt(levelOf(states[i]) + 1);
        for (uint number = 0; tasks && number < count; ++number)
            tasks[next + number] = (uint2)(i, number);
        next += count;
    }
    if (!tasks)
        starts[block] = next;
}

// Takes each listed pixel to its next level. Its new points replace the old ones, which chose it and so are biased.
// Launch: an item for each task.
kernel void collect(uint first, uint end, global const uint2* tasks, global const float2* results,
                    global float* photons, global float* errors, global uchar* states)
{
    const uint item = first + get_global_id(0);
    if (item >= end || tasks[item].y != 0)
        return;
    const uint index = tasks[item].x;
    const uint count = tasksAt(levelOf(states[index]) + 1);
    const uint pairs = min(count, PAIRS);
    float2 estimates[PAIRS];
    float mean = 0.0f;
    for (uint pair = 0; pair < pairs; ++pair) {
        estimates[pair] = 0.0f;
        for (uint number = pair; number < count; number += PAIRS)
            estimates[pair] += results[item + number] * ((float)pairs / count);
        mean += (estimates[pair].x + estimates[pair].y) / (2 * pairs);
    }
    float variance = 0.0f; // relative, so that it cannot overflow
    for (uint pair = 0; pair < pairs; ++pair) {
        const float2 deviation = (estimates[pair] - mean) / fmax(mean, FLT_MIN);
        variance += dot(deviation, deviation) / (2 * pairs * (2 * pairs - 1));
    }
    // Four times the points make the error four times smaller at best.
    errors[index] = fmax(mean * sqrt(variance), 0.25f * fmax(errors[index], fabs(mean - photons[index])));
    photons[index] = mean;
    ++states[index];
}
