#pragma once

#include "engine/model/spectrum.h"

#include <QWidget>

namespace fringelight {

/// A small plot of the beam's spectrum over the photon energy.
class SpectrumPlot : public QWidget {
public:
    SpectrumPlot();

    void setSpectrum(const Spectrum& spectrum);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Spectrum m_spectrum;
};

} // namespace fringelight
