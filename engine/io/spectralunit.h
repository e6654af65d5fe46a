// The units in which tables give a wavelength or an energy.
#pragma once

#include "engine/io/table.h"

namespace fringelight {

/// The heading of such a column, as a TableForm has it.
extern const QString spectralHeading;

struct SpectralUnit {
    enum class Kind { Wavelength, Energy, Wavenumber };

    QString name;
    Kind kind = Kind::Wavelength;
    double size = 1.0; ///< in Å, eV or Å⁻¹

    /// 1/λ in Å⁻¹.
    double kOf(double value, const Radiation& radiation) const;
};

/// The first that a text names.
std::optional<SpectralUnit> unitIn(const QString& text);

/// That of a column: from its heading, or else from the titles above it.
std::optional<SpectralUnit> unitOf(const TableBlock& block, const TableColumn& column, InputFile& file);

/// Whether a heading names an energy, or a wavelength, though perhaps not its unit.
bool namesEnergy(const QString& heading);
bool namesWavelength(const QString& heading);

} // namespace fringelight
