#include "engine/sampling/sobol.h"

namespace fringelight {
namespace {

std::vector<SobolPoint> makeDirections()
{
    struct Dimension {
        uint32_t coefficients; ///< the inner ones of its primitive polynomial
        std::vector<uint32_t> initial;
    };
    // From Joe and Kuo, SIAM J. Sci. Comput. 30, 2635 (2008). The first dimension is van der Corput's and has none.
    const std::vector<Dimension> dimensions{{0, {1}},
                                            {1, {1, 3}},
                                            {1, {1, 3, 1}},
                                            {2, {1, 1, 1}},
                                            {1, {1, 1, 3, 3}},
                                            {4, {1, 3, 5, 13}},
                                            {2, {1, 1, 5, 5, 17}},
                                            {4, {1, 1, 5, 5, 5}},
                                            {7, {1, 1, 7, 11, 19}},
                                            {11, {1, 1, 5, 1, 1}},
                                            {13, {1, 1, 1, 3, 11}},
                                            {14, {1, 3, 5, 5, 31}},
                                            {1, {1, 3, 3, 9, 7, 49}},
                                            {13, {1, 1, 1, 15, 21, 21}},
                                            {16, {1, 3, 1, 13, 27, 49}}};
    std::vector<SobolPoint> v(32);
    for (size_t bit = 0; bit < v.size(); ++bit) {
        v[bit][0] = 1U << (31 - bit);
        for (size_t d = 1; d < sobolDimensions; ++d) {
            const auto& [coefficients, initial] = dimensions[d - 1];
            const size_t degree = initial.size();
            if (bit < degree) {
                v[bit][d] = initial[bit] << (31 - bit);
                continue;
            }
            v[bit][d] = v[bit - degree][d] ^ (v[bit - degree][d] >> degree);
            for (size_t back = 1; back < degree; ++back)
                v[bit][d] ^= ((coefficients >> (degree - 1 - back)) & 1U) * v[bit - back][d];
        }
    }
    return v;
}

} // namespace

const std::vector<SobolPoint>& sobolDirections()
{
    static const std::vector<SobolPoint> directions = makeDirections();
    return directions;
}

std::array<double, sobolDimensions> sobolPoint(uint32_t index)
{
    std::array<double, sobolDimensions> point{};
    for (size_t d = 0; d < sobolDimensions; ++d) {
        uint32_t digits = 0;
        for (size_t bit = 0; bit < 32; ++bit)
            digits ^= ((index >> bit) & 1U) * sobolDirections()[bit][d];
        point[d] = digits * 0x1p-32;
    }
    return point;
}

} // namespace fringelight
