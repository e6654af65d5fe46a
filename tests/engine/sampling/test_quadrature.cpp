#include "engine/sampling/quadrature.h"
#include "engine/sampling/sobol.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

class TestQuadrature : public QObject {
    Q_OBJECT

private slots:
    void sobolPointsFillEachAxisEvenly()
    {
        const std::vector<SobolPoint>& directions = sobolDirections();
        for (size_t dimension = 0; dimension < sobolDimensions; ++dimension) {
            std::set<uint32_t> bins;
            for (uint32_t index = 0; index < 1024; ++index) {
                uint32_t digits = 0;
                for (size_t bit = 0; bit < 10; ++bit)
                    digits ^= (index >> bit & 1U) * directions[bit][dimension];
                bins.insert(digits >> 22U);
            }
            QCOMPARE(bins.size(), 1024U);
        }
    }

    void gaussRulesIntegrateWaves()
    {
        for (const double omega : {0.0, 0.4, 7.0, 300.0}) {
            const auto mean = [&](const QuadratureRule& rule) {
                return std::accumulate(rule.nodes.begin(), rule.nodes.end(), 0.0,
                                       [&](double sum, const QuadratureNode& node) {
                                           return sum + node.weight * std::cos(omega * node.x);
                                       });
            };
            QCOMPARE_LT(
                std::abs(mean(evenRule(omega, 1e-4)) - (omega > 0.0 ? std::sin(omega / 2.0) / (omega / 2.0) : 1.0)),
                2e-4);
            QCOMPARE_LT(std::abs(mean(normalRule(omega, 1e-4)) - std::exp(-omega * omega / 2.0)), 1e-3);
            QCOMPARE_LT(double(evenRule(omega, 1e-4).nodes.size()), 4.0 + omega / 2.0);
        }
    }
};

const bool enrolledQuadrature = enroll<TestQuadrature>("quadrature");

} // namespace
} // namespace fringelight

#include "test_quadrature.moc"
