#include "app/controls/spectrumplot.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fringelight {

SpectrumPlot::SpectrumPlot()
{
    setObjectName("spectrum");
    setAccessibleName(tr("Spectrum"));
    setToolTip(tr("The beam against its energy"));
    setFixedHeight(5 * fontMetrics().height());
}

void SpectrumPlot::setSpectrum(const Spectrum& spectrum, const Radiation& radiation)
{
    m_radiation = &radiation;
    if (spectrum == m_spectrum)
        return;
    m_spectrum = spectrum;
    update();
}

void SpectrumPlot::paintEvent(QPaintEvent* /*event*/)
{
    if (m_spectrum.bands.empty())
        return;
    const double margin = std::max(0.15 * (m_spectrum.highestK() - m_spectrum.lowestK()), 1e-4 * m_spectrum.highestK());
    const double low = m_spectrum.lowestK() - margin;
    const double span = m_spectrum.highestK() + margin - low;
    const QRectF plot = QRectF(rect()).adjusted(0, 2, 0, -fontMetrics().height() - 2);

    std::vector<double> columns(size_t(plot.width() * devicePixelRatioF()) + 1);
    for (const Band& line : m_spectrum.lines(32 * int(columns.size())))
        columns[size_t((line.k - low) / span * double(columns.size()))] += line.weight;
    const double tallest = std::ranges::max(columns);

    QPainter painter(this);
    painter.fillRect(plot, palette().base());
    const double width = plot.width() / double(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) {
        const double height = 0.92 * plot.height() * columns[i] / tallest;
        painter.fillRect(QRectF(plot.left() + double(i) * width, plot.bottom() - height, 1.0, height),
                         palette().highlight());
    }
    painter.setPen(palette().placeholderText().color());
    const int decimals = std::clamp(
        1 - int(std::floor(std::log10(m_radiation->energyEvOf(low + span) - m_radiation->energyEvOf(low)))), 0, 6);
    const auto label = [&](double k) { return QString::number(m_radiation->energyEvOf(k), 'f', decimals); };
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, label(low));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignHCenter, label(low + span / 2.0) + " eV");
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, label(low + span));
}

} // namespace fringelight
