// The table of reflections, and the diffractogram of a powder diffractometer. Neither depends on the orientation.
#pragma once

#include "engine/samples/crystal/crystal.h"
#include "engine/structure/families.h"

namespace fringelight {

/// Keeps the families from one frame to the next. It has a unit cell of its own, since they reach past the detector.
class FamilySource {
public:
    const Families& get(const Experiment& experiment, double qMax);

private:
    UnitCellSource m_cells;
    Memo<std::pair<std::shared_ptr<const UnitCell>, double>, Families> m_families;
};

std::vector<Study> reflectionStudies();

} // namespace fringelight
