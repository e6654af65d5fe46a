#include "engine/compute/fft.h"

#include "engine/base/threads.h"

#include <fftw3.h>

#include <array>
#include <cstring>
#include <map>

namespace fringelight {
namespace {

/// A plane's lines are copied to where they lie side by side in the cache, in bundles of so many.
constexpr int bundle = 16;

using Row = std::array<ComplexFloat, bundle>;

/// Bundle after bundle, each with a row for each index along its lines. It is aligned as FFTW likes.
class Bundles {
public:
    Bundles(int count, int period)
        : m_period(period), m_rows(static_cast<Row*>(fftwf_malloc(sizeof(Row) * count * (period + 1))), fftwf_free)
    {
        if (!m_rows)
            throw std::bad_alloc();
    }

    int period() const { return m_period; }
    /// The spare row keeps bundles from competing for the same places in the cache.
    Row& row(int which, int index) { return m_rows.get()[which * (m_period + 1) + index]; }
    fftwf_complex* forFftw(int which) { return reinterpret_cast<fftwf_complex*>(&row(which, 0)); }

private:
    int m_period;
    std::unique_ptr<Row, void (*)(void*)> m_rows;
};

/// Plans are estimated and not timed, so that a scene always gives the same bits.
fftwf_plan bundlePlan(int period, int sign)
{
    static std::map<std::pair<int, int>, fftwf_plan> plans;
    const std::scoped_lock lock(fftwPlanner());
    fftwf_plan& plan = plans[{period, sign}];
    if (plan == nullptr) {
        Bundles two(2, period);
        plan = fftwf_plan_many_dft(1, &period, bundle, two.forFftw(0), nullptr, bundle, 1, two.forFftw(1), nullptr,
                                   bundle, 1, sign, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    }
    return plan;
}

/// Calls `copy(in the block, in the bundles, count)` for all of a plane, in the order of the block's memory.
template <typename Copy>
void overPlane(const Block& block, ptrdiff_t plane, int axis, Bundles& bundles, Copy copy)
{
    const int inner = axis == 2 ? 1 : 2;
    ComplexFloat* const start = block.data + plane * block.stride[axis == 0 ? 1 : 0];
    const int period = bundles.period();
    const auto alongAxis = [&](auto visit) {
        for (int i = 0, row = (block.first[axis] % period + period) % period; i < block.size[axis]; ++i) {
            visit(start + i * block.stride[axis], row);
            row = row + 1 == period ? 0 : row + 1;
        }
    };
    const int whole = block.stride[inner] == 1 ? block.size[inner] / bundle : 0;
    alongAxis([&](ComplexFloat* entry, int row) {
        for (int which = 0; which < whole; ++which, entry += bundle)
            copy(entry, bundles.row(which, row).data(), bundle);
    });
    for (int line = whole * bundle; line < block.size[inner]; ++line)
        alongAxis([&](ComplexFloat* entry, int row) {
            copy(entry + line * block.stride[inner], &bundles.row(line / bundle, row)[line % bundle], 1);
        });
}

} // namespace

void transformAxis(const Block& from, const Block& to, int axis, int period, int sign)
{
    const int outer = axis == 0 ? 1 : 0;
    const int inner = axis == 2 ? 1 : 2;
    const int bundles = (from.size[inner] + bundle - 1) / bundle;
    fftwf_plan plan = bundlePlan(period, sign);
    // Waking other threads takes longer than a small transform does.
    const int shares = int64_t(period) * from.size[outer] * from.size[inner] > 100'000 ? 16 : 1;
    parallelFor(shares, [&](size_t share) {
        Bundles in(bundles, period);
        Bundles out(bundles, period);
        std::fill_n(&in.row(0, 0), bundles * (period + 1), Row());
        const auto firstOf = [&](size_t which) { return ptrdiff_t(which * from.size[outer] / shares); };
        for (ptrdiff_t plane = firstOf(share); plane < firstOf(share + 1); ++plane) {
            overPlane(from, plane, axis, in, [](const ComplexFloat* entry, ComplexFloat* bundled, size_t count) {
                std::memcpy(bundled, entry, count * sizeof(ComplexFloat));
            });
            for (int which = 0; which < bundles; ++which)
                fftwf_execute_dft(plan, in.forFftw(which), out.forFftw(which));
            overPlane(to, plane, axis, out, [](ComplexFloat* entry, const ComplexFloat* bundled, size_t count) {
                std::memcpy(entry, bundled, count * sizeof(ComplexFloat));
            });
        }
    });
}

Volume transformed(Volume from, int axis, int period, int first, int count)
{
    Eigen::Vector3i lowest = from.first;
    Eigen::Vector3i size = from.size;
    lowest[axis] = first;
    size[axis] = count;
    Volume to(lowest, size);
    transformAxis(from.block(), to.block(), axis, period, 1);
    return to;
}

int fastLength(int least)
{
    for (int length = std::max(least, 1);; ++length) {
        int rest = length;
        for (const int factor : {2, 3, 5})
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return length;
    }
}

std::mutex& fftwPlanner()
{
    static std::mutex planner;
    return planner;
}

} // namespace fringelight
