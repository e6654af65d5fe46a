// A crystal with its files read, and what there is to say of it.
#pragma once

#include "engine/base/units.h"
#include "engine/samples/crystal/unitcell.h"
#include "engine/studies/study.h"

namespace fringelight {

/// A part of a mosaic crystal with a lattice of its own: the main one, its twin, or a second crystal.
struct Domain {
    Matrix3 turn = Matrix3::Identity(); ///< of its reciprocal lattice from the main one, in the sample's frame
    double share = 1.0;                 ///< of the volume
};

class Crystal : public Specimen {
public:
    Crystal(const CrystalSettings& given, const std::shared_ptr<const UnitCell>& unit, double tableQMax)
        : settings(given), unitCell(unit), qMax(tableQMax),
          m_lattice{unit, cellAxes(unit->cell), toVector(given.cells),
                    given.isSlab() ? angstromPerNm * given.thicknessNm : 0.0, given.method != CrystalMethod::Dynamical}
    {
    }

    CrystalSettings settings;
    std::shared_ptr<const UnitCell> unitCell;
    double qMax; ///< how far its tables go

    bool operator==(const Crystal&) const = default;

    /// The lengths of its box along a, b and c.
    Vector3 edgesAngstrom() const { return Vector3(unitCell->cell.data()).cwiseProduct(m_lattice.cells); }
    double sizeAngstrom() const override { return edgesAngstrom().maxCoeff(); }
    double mosaicDeg() const override { return settings.mosaicDeg; }
    double radiusMm() const override
    {
        return settings.isMosaic() ? settings.sizeUm.value_or(0.0) / umPerMm / 2.0 : 0.0;
    }
    /// Throws KeyError if the twin law does not suit the cell.
    std::vector<Domain> domains() const;
    /// What absorbs in it: its atoms, and any solvent between them. It is empty unless absorption is on.
    Material absorber() const;
    const Lattice* lattice() const override { return &m_lattice; }

private:
    Lattice m_lattice;
};

/// The setup must be of one.
inline const Crystal& crystalOf(const Setup& setup)
{
    return static_cast<const Crystal&>(*setup.sample);
}

/// Why its pattern is empty, or where it is not to be trusted.
std::vector<Note> crystalNotes(const Setup& setup);
QStringList crystalSentences(const Experiment& experiment);
Captions crystalCaptions(const Crystal& crystal);

} // namespace fringelight
