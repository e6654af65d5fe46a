// The single molecule among the kinds of sample: what it offers, what is said of it, and which files it takes.
#include "engine/base/text.h"
#include "engine/samples/molecule/model.h"
#include "engine/samples/molecule/molecule.h"

namespace fringelight {
namespace {

class MoleculeKind : public Kind {
public:
    QString heading() const override { return "molecule"; }
    Sample defaults() const override { return MoleculeSettings(); }
    Table rows() const override { return moleculeRows(); }
    Offers offers(const Sample& /*sample*/) const override { return {.farField = true}; }
    QString fileOf(const Sample& sample) const override { return sample.as<MoleculeSettings>().structure; }

    void validate(const Scene& scene) const override
    {
        if (scene.physics.sample.file().isEmpty())
            throw KeyError("molecule.structure", "missing; give a PDB, mmCIF or XYZ file, or builtin:c60");
    }

    std::unique_ptr<SpecimenSource> makeSource() const override { return std::make_unique<MoleculeSource>(); }
    std::unique_ptr<Model> makeModel(Compute& compute) const override
    {
        return std::make_unique<MoleculeModel>(compute);
    }

    FieldName fieldName(const Scene& scene) const override { return atomicField("F", scene); }

    QStringList sampleSentences(const Frame& frame) const override
    {
        const Experiment& experiment = *frame.experiment;
        const auto& settings = experiment.scene.physics.sample.as<MoleculeSettings>();
        const QString assembly = settings.assembly.isEmpty() ? "" : "assembly " + settings.assembly + " of ";
        const Scattering& scattering = moleculeOf(experiment).cluster.scattering;
        const QString solvent =
            scattering.solventDensity > 0.0
                ? withNumbers(", and each atom displacing a solvent of %1 e/Å³", scattering.solventDensity)
                : "";
        return {"The sample was " + assembly + sourceName(settings.structure) +
                QStringLiteral(" (%1 atoms)").arg(moleculeOf(experiment).cluster.atoms->size()) +
                ", whose scattering was computed by the " + frame.progress.activity +
                formFactorWords(experiment.radiation(), scattering.anomalousEv.has_value()) + solvent + '.'};
    }

    Captions captions(const Experiment& experiment) const override
    {
        constexpr int mostListed = 12;
        const MoleculeAtoms& atoms = *moleculeOf(experiment).atoms;
        return {
            {"molecule.structure",
             QStringLiteral("%1 atoms · %2 kDa · %3 Å across\n%4")
                 .arg(QString::number(atoms.cluster.atoms->size()), roundedText(atoms.daltons / 1000.0, 3),
                      roundedText(experiment.sample->sizeAngstrom(), 3), atoms.formula)},
            {"molecule.assembly",
             "the file has " + (atoms.assemblies.isEmpty() ? "none" : atoms.assemblies.mid(0, mostListed).join(", "))}};
    }

    /// Atoms are a molecule if they have no cell, or if the scene is of one already.
    bool takes(const GivenFiles& files, const Scene& scene) const override
    {
        const bool staysMolecule =
            scene.physics.sample.is<MoleculeSettings>() && !isBuiltin(files[FileRole::Structure]);
        return !files.structure.atoms.empty() && !files.paths.contains(FileRole::Reflections) &&
               (!files.structure.cell || staysMolecule);
    }

    /// It opens as its first assembly.
    void take(const GivenFiles& files, Scene& scene, const Resolve& resolve) const override
    {
        constexpr double speckles = 15.0; // from the beam to the detector's edge
        constexpr double finestSpacing = 0.9;
        changeKind(scene, *this);
        auto& molecule = scene.physics.sample.as<MoleculeSettings>();
        molecule.structure = files[FileRole::Structure];
        molecule.assembly = files.structure.assemblies.value(0);
        fitDetectorTo(scene, std::max(resolve(Request(scene)).sample->sizeAngstrom() / speckles, finestSpacing));
    }

    void completeEdit(Scene& scene, const Parameter& /*edited*/, const Scene& /*suggested*/) const override
    {
        if (scene.physics.sample.file().isEmpty())
            scene.physics.sample = MoleculeSettings{.structure = "builtin:c60"};
    }
};

} // namespace

const Kind& moleculeKind()
{
    static const MoleculeKind kind;
    return kind;
}

const SampleKind& MoleculeSettings::kind()
{
    return moleculeKind();
}

} // namespace fringelight
