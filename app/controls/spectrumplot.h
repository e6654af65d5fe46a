// A small plot of the beam's spectrum over the photon energy.
#pragma once

#include "engine/radiation/radiation.h"
#include "engine/radiation/spectrum.h"

#include <QWidget>

namespace fringelight {

class SpectrumPlot : public QWidget {
public:
    SpectrumPlot();

    void setSpectrum(const Spectrum& spectrum, const Radiation& radiation);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Spectrum m_spectrum;
    const Radiation* m_radiation = &xRays;
};

} // namespace fringelight
