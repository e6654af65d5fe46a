#pragma once

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/renderer.h"
#include "engine/pipeline/studyrunner.h"
#include "engine/samples/crystal/settings.h"
#include "engine/samples/molecule/settings.h"
#include "engine/samples/particle/settings.h"
#include "tests/support/suite.h"

namespace fringelight {

using Image = std::vector<double>;

constexpr double electronRadiusM = 2.8179403262e-15; // CODATA 2018

// The settings of a scene's sample, which must be of that kind.
inline CrystalSettings& crystalIn(Scene& scene)
{
    return scene.physics.sample.as<CrystalSettings>();
}

inline const CrystalSettings& crystalIn(const Scene& scene)
{
    return scene.physics.sample.as<CrystalSettings>();
}

inline MoleculeSettings& moleculeIn(Scene& scene)
{
    return scene.physics.sample.as<MoleculeSettings>();
}

inline ParticleSample& particleIn(Scene& scene)
{
    return scene.physics.sample.as<ParticleSample>();
}

/// The default device, opened once.
Compute& testDevice();

struct Rendered {
    Frame frame;
    Image data; ///< in the layout of the data file
    int width = 0;

    const Experiment& experiment() const { return *frame.experiment; }
    double at(int f, int s) const { return data[size_t(s) * width + f]; }
};

inline Experiment resolved(const Scene& scene)
{
    return Resolver().resolve(Request(scene));
}

Rendered render(const Scene& scene, Compute& compute = testDevice());

/// The complex field on the first panel, for each component.
using FieldImage = std::vector<std::complex<double>>;
std::vector<FieldImage> renderField(Scene scene);
/// ‖field − truth‖ / ‖truth‖
double relativeError(const FieldImage& field, const FieldImage& truth);

/// Steps the runner until it has answered.
Findings answered(StudyRunner& runner, Renderer& renderer, const Questions& questions);
/// All that the engine works out for a scene whose figure has these subjects.
Findings studied(const Scene& scene, const std::set<Subject>& subjects = {});

/// What a study has found. Throws Error if that is nothing of this type.
template <typename T>
T found(const Findings& findings, const Subject& subject)
{
    if (const T* value = findings.get<T>(subject))
        return *value;
    throw Error("nothing was found of " + subject);
}

inline Curve plotted(const Scene& scene, const Subject& subject)
{
    return found<Curve>(studied(scene, {subject}), subject);
}

/// A small triclinic crystal of constant F in a narrow band, on a small detector beside the beam and a fixed grid.
Scene smallScene();
Scene automatic(Scene scene, double tolerance = 0.01);
void setRotation(Scene& scene, const Rotation& rotation);
/// The scene with settings applied, each "key=value" as for `--set`.
Scene with(const Scene& scene, const QStringList& settings);
/// The same view in fewer pixels: those of the simple detector, a slice and the microscope are `factor` times as wide.
Scene coarsened(Scene scene, int factor);

/// Turns the crystal so that a reflection diffracts at the beam's mean energy, at `azimuth` from +x, and puts the
/// middle of the simple detector on its spot. Returns its Bragg angle θ.
double aimAt(Scene& scene, const Cell& cell, const Vector3& hkl, double azimuth = 0.7);

double total(const Image& image);
/// The places of the local maxima, but for the two ends.
std::vector<size_t> maxima(const std::vector<double>& values);
/// Σ|image − truth| / Σ truth
double misplacedShare(const Image& image, const Image& truth);
/// ‖√image − √truth‖ / ‖√truth‖
double rootError(const Image& image, const Image& truth);
/// Sums squares of `factor` × `factor` pixels.
Image binned(const Rendered& rendered, int factor);

/// A path in a folder that lasts as long as the tests.
QString scratchPath(const QString& name);
QString writeFile(const QString& name, const QByteArray& content);

/// Makes a symbolic link in that folder, which holds `target` as it is given, and returns its path.
QString writeLink(const QString& name, const QString& target);

/// The message of the InputError that `action` throws.
template <typename Action>
QString refusal(Action action)
{
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(nothing was refused)";
}

/// The text of some notes, with "warning: " before each that is one.
inline QString textOf(const std::vector<Note>& notes)
{
    QStringList lines;
    for (const Note& note : notes)
        lines << (note.warning ? "warning: " : "") + note.text;
    return lines.join('\n');
}

/// A file as editors and transfers leave it.
QByteArrayList asSaved(const QByteArray& clean);
QByteArray gzipped(const QByteArray& content);

/// Glycine's heavy atoms, with a sulphur for company, in P2₁2₁2₁.
QByteArray smallPdb();

} // namespace fringelight
