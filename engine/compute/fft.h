// Fourier transforms on the host, by FFTW. They go one axis at a time, so padding is never stored or transformed.
#pragma once

#include "engine/base/algebra.h"

#include <Eigen/Core>

#include <mutex>
#include <vector>

namespace fringelight {

/// A box of values within some array, with indices from `first` on.
struct Block {
    ComplexFloat* data = nullptr;
    Eigen::Vector3i size = Eigen::Vector3i::Zero();
    Eigen::Vector3<ptrdiff_t> stride = Eigen::Vector3<ptrdiff_t>::Zero();
    Eigen::Vector3i first = Eigen::Vector3i::Zero();
};

/// A box of values with its own memory. The last axis runs fastest.
struct Volume {
    Volume(const Eigen::Vector3i& lowest, const Eigen::Vector3i& counts)
        : first(lowest), size(counts), values(counts.cast<size_t>().prod())
    {
    }

    Eigen::Vector3i first;
    Eigen::Vector3i size;
    std::vector<ComplexFloat> values;

    Block block() { return {values.data(), size, {ptrdiff_t(size[1]) * size[2], size[2], 1}, first}; }
    /// The row of the last axis at these indices, from its first entry on.
    ComplexFloat* row(int u, int v) { return &values[(size_t(u - first[0]) * size[1] + (v - first[1])) * size[2]]; }
};

/// to[j] = Σ from[i] · exp(sign · 2πi · i·j / period) along one axis, for each line. The blocks are alike along the
/// other axes, and may share their memory. `from` is no longer than the period.
void transformAxis(const Block& from, const Block& to, int axis, int period, int sign);

/// The same with a positive sign, into a new volume that has `count` indices from `first` on along that axis.
Volume transformed(Volume from, int axis, int period, int first, int count);

/// The least length from `least` on whose transform is fast.
int fastLength(int least);

/// Must be held to make or destroy any plan of FFTW's.
std::mutex& fftwPlanner();

} // namespace fringelight
