#include "engine/studies/curve.h"

#include <cmath>

namespace fringelight {

QString csvHeading(const Curve& curve)
{
    const auto cell = [](QString text) { return '"' + text.replace('"', "\"\"") + '"'; };
    QString text = cell(curve.xTitle);
    for (const Curve::Trace& trace : curve.traces)
        text += ',' + cell(trace.name.isEmpty() ? curve.yTitle : trace.name + ": " + curve.yTitle);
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
