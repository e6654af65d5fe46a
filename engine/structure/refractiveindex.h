// Optical materials.
#pragma once

#include "engine/base/error.h"

#include <complex>
#include <vector>

namespace fringelight {

/// A refractive index over wavelength, with straight lines between its rows.
struct IndexTable {
    struct Row {
        double wavelengthUm = 0.0;
        std::complex<double> index;
    };

    QString name;
    std::vector<Row> rows; ///< by rising wavelength
    Report report;

    /// Such as "200 to 2000 nm".
    QString rangeText() const;

    /// Throws InputError outside the table.
    std::complex<double> at(double wavelengthUm) const;
};

/// From "builtin:NAME". Throws InputError.
IndexTable builtinMaterial(const QString& name);

} // namespace fringelight
