// What the readers of refractive indices share.
#pragma once

#include "engine/io/readers.h"

#include <map>

namespace fringelight {

/// n and k by the wavelength in µm, each at its own.
struct IndexCurves {
    std::map<double, double> n;
    std::map<double, double> k;

    /// Either may be left out. Throws InputError unless they can be a material's.
    void add(double um, std::optional<double> real, std::optional<double> imaginary, InputFile& file, qsizetype line);
    /// Over the range that both cover. Without any k, that is 0. It says what was understood, and then `source`.
    IndexTable joined(InputFile& file, const QString& source) const;
};

} // namespace fringelight
