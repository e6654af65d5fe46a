// One unit cell and its structure factors: from atoms, from measured reflections, or constant.
#pragma once

#include "engine/base/files.h"
#include "engine/base/memo.h"
#include "engine/samples/crystal/settings.h"
#include "engine/structure/cluster.h"
#include "engine/structure/reflections.h"
#include "engine/structure/structurefactors.h"

#include <memory>
#include <tuple>

namespace fringelight {

struct UnitCell : StructureFactors {
    QString spaceGroup;
    QString formula;      ///< empty without atoms
    double density = 0.0; ///< g/cm³; 0 without atoms
    Material material;    ///< empty without atoms
    bool synthetic = false;
    std::vector<int> elements; ///< of the atoms that give F
    Report ofStructure;
    Report ofReflections;
    double measuredQ = HUGE_VAL; ///< where measured reflections end
    bool isCapped = false;       ///< whether a negative overall B would have made some F too large to hold
    Cluster contents;            ///< for the exact transform alone
    SiteList editable;           ///< its atoms, if they are few enough to edit
};

/// Makes unit cells, and keeps what it read and derived so that only the stale parts are redone. A copy shares those.
class UnitCellSource {
public:
    /// With F for every point out to `qMax` in Å⁻¹. The same arguments always give the same values.
    /// Throws InputError.
    std::shared_ptr<const UnitCell> get(const CrystalSettings& settings, const Radiation& radiation, double qMax,
                                        double energyEv);

    /// The last one, if it has the same files and cell and the true one is not yet made. It can stand in for that
    /// while a slider is moving.
    std::shared_ptr<const UnitCell> standIn(const CrystalSettings& settings, const Radiation& radiation, double qMax,
                                            double energyEv) const;

private:
    /// Where the atoms come from: a file, or the scene's own list.
    struct Origin {
        FileStamp file{QString()};
        std::vector<AtomSite> sites;
        QString group;
        std::optional<Cell> cell; ///< of those sites

        bool operator==(const Origin&) const = default;

        bool isEmpty() const { return file.path.isEmpty() && sites.empty(); }
        Structure read() const;
    };

    /// All that a unit cell depends on.
    struct Inputs {
        Inputs() = default;
        Inputs(const CrystalSettings& settings, const Radiation& radiation, double qMax, double energyEv);

        Origin structure;
        FileStamp reflections;
        std::optional<Cell> cell;
        std::optional<Cell> indexedCell;
        std::optional<double> constantF;
        std::optional<double> resolutionAngstrom;
        double qMax = 0.0;
        Scattering scattering; ///< of the atoms alone
        double solventDensity = 0.0;
        double solventB = 0.0;
        double overallB = 0.0;
        bool exact = false;
        bool dynamical = false; ///< which sets its own qMax
        bool absorptive = false;

        bool operator==(const Inputs&) const = default;
    };
    template <typename Key, typename T>
    using Shared = Memo<Key, std::shared_ptr<const T>>;
    using AmplitudeKey = std::tuple<Origin, Cell, double, Scattering>;

    UnitCell make(const Inputs& inputs);
    Amplitudes fromAtoms(const Inputs& inputs, const Structure& structure, double qMax);

    Shared<Origin, Structure> m_structure;
    Shared<std::pair<FileStamp, Origin>, Reflections> m_reflections; ///< with the structure's symmetry, if they need it
    Memo<std::pair<Origin, Cell>, Cluster> m_contents;
    Shared<AmplitudeKey, Amplitudes> m_atoms;
    Shared<AmplitudeKey, Amplitudes> m_solvent;
    Shared<std::pair<AmplitudeKey, double>, Amplitudes> m_absorptive; ///< with the overall B
    Inputs m_inputs;
    std::shared_ptr<const UnitCell> m_unitCell;
};

} // namespace fringelight
