#include "engine/radiation/radiation.h"

#include <QRegularExpression>

namespace fringelight {

std::complex<double> FormFactor::at(double qSquared) const
{
    std::complex<double> f;
    for (size_t i = 0; i < a.size(); ++i)
        f += a[i] * std::exp(-b[i] * qSquared / 4.0);
    return f;
}

QString Radiation::inOwnWords(QString text) const
{
    static const QRegularExpression lower(R"((?<![\w.])photon(?=s?\b))");
    static const QRegularExpression upper(R"(\bPhoton(?=s?\b))");
    if (!hasMass())
        return text;
    const QString one = QString(quanta).chopped(1);
    return text.replace(lower, one).replace(upper, one.left(1).toUpper() + one.mid(1));
}

} // namespace fringelight
