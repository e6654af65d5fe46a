// What a plot shows and a CSV file holds.
#pragma once

#include <QString>

#include <optional>
#include <vector>

namespace fringelight {

/// One or more quantities over a common abscissa. NaN is a gap.
struct Curve {
    struct Trace {
        QString name;
        std::vector<double> y;
    };

    enum class Form { Lines, Polar, Matrix };

    QString xTitle;
    QString yTitle;
    std::vector<double> x;
    std::vector<Trace> traces;
    std::optional<double> mark; ///< the x at which the scene is now
    bool logarithmic = false;   ///< whether y is best shown on the pattern's own scale, if that is logarithmic
    Form form = Form::Lines;
    QString absence; ///< if there are no points, why not and what to do
};

/// The titles of a CSV file's columns, without the line's end.
QString csvHeading(const Curve& curve);

/// A line for each point, with `ending` after its last number.
QString csvRows(const Curve& curve, const QString& ending = {});

} // namespace fringelight
