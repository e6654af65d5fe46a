#include "engine/studies/curve.h"

#include <cmath>

namespace fringelight {

QString csvText(const Curve& curve)
{
    const auto cell = [](QString text) { return '"' + text.replace('"', "\"\"") + '"'; };
    const auto number = [](double value) { return std::isfinite(value) ? QString::number(value, 'g', 9) : QString(); };
    QString text = cell(curve.xTitle);
    for (const Curve::Trace& trace : curve.traces)
        text += ',' + cell(trace.name.isEmpty() ? curve.yTitle : trace.name + ": " + curve.yTitle);
    for (size_t i = 0; i < curve.x.size(); ++i) {
        text += '\n' + number(curve.x[i]);
        for (const Curve::Trace& trace : curve.traces)
            text += ',' + number(trace.y[i]);
    }
    return text + '\n';
}

} // namespace fringelight
