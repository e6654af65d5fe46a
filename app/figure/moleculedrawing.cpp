// A molecule in three dimensions: its atoms, or beads that stand for many.
#include "app/figure/celldrawing.h"
#include "app/figure/sampledrawing.h"
#include "engine/samples/molecule/molecule.h"

namespace fringelight {
namespace {

/// The usual colours of elements. A bead of many atoms goes from blue inside to sand outside.
QColor beadColor(const Bead& bead, double outwards)
{
    if (bead.element != 0)
        return elementColor(bead.element);
    return QColor::fromHslF(float(0.62 - 0.5 * std::pow(outwards, 4)), 0.55F, 0.6F);
}

void addMolecule(OrthographicView& space, const Experiment& experiment, const Scene& /*scene*/, const PenColors& colors)
{
    addOwnAxes(space, experiment.rotation, colors);
    const MoleculeAtoms& molecule = *moleculeOf(experiment).atoms;
    const double scale = 1.0 / (molecule.radiusAngstrom + 1.0);
    for (const Bead& bead : molecule.beads) {
        const Vector3 position = scale * (experiment.rotation * bead.positionAngstrom);
        const QColor color = beadColor(bead, std::min(position.norm(), 1.0))
                                 .darker(int(135.0 - 45.0 * position.dot(space.towardsEye())));
        space.addBall(position, scale * bead.radiusAngstrom, color);
    }
}

} // namespace

const SampleDrawing moleculeDrawing{addMolecule};

} // namespace fringelight
