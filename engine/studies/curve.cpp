#include "engine/studies/curve.h"

#include <cmath>
#include <numbers>

namespace fringelight {

Curve inConvention(Curve curve, QConvention convention)
{
    if (convention == QConvention::FourPi && curve.xTitle.startsWith("|q| = 1/d")) {
        curve.xTitle.replace("|q| = 1/d", "q = 4π sin θ/λ");
        for (double& x : curve.x)
            x *= 2.0 * std::numbers::pi;
    }
    return curve;
}

QString csvHeading(const Curve& curve)
{
    const auto cell = [](QString text) { return '"' + text.replace('"', "\"\"") + '"'; };
    QString text = cell(curve.xTitle);
    for (const Curve::Trace& trace : curve.traces)
        text += ',' + cell(trace.name + (trace.name.isEmpty() || curve.yTitle.isEmpty() ? "" : ": ") + curve.yTitle);
    return text;
}

QString csvRows(const Curve& curve, const QString& ending)
{
    const auto number = [](double value) { return std::isfinite(value) ? QString::number(value, 'g', 9) : QString(); };
    QString text;
    for (size_t i = 0; i < curve.x.size(); ++i) {
        text += number(curve.x[i]);
        for (const Curve::Trace& trace : curve.traces)
            text += ',' + number(trace.y[i]);
        text += ending + '\n';
    }
    return text;
}

} // namespace fringelight
