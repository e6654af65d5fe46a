#include "engine/pipeline/opening.h"

#include "engine/io/formats.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/editing.h"
#include "engine/scene/pins.h"

#include <QFileInfo>

#include <ranges>

namespace fringelight {
namespace {

/// A geometry's own distance and energy take over from the scene's, where it has them.
void takeGeometry(Scene& scene, const QString& path)
{
    constexpr double usualDistanceMm = 150.0;
    constexpr double usualEnergyEv = 9000.0;
    const Geometry geometry = readGeometry(path);
    parameter("detector.geometry").assign(scene, path);
    scene.physics.detector.beamCenterPx.reset();
    scene.physics.beam.bandwidth = geometry.bandwidth.value_or(scene.physics.beam.bandwidth);
    std::optional<double>& distanceMm = scene.physics.detector.distanceMm;
    distanceMm = geometry.hasDistance ? std::nullopt : std::optional(distanceMm.value_or(usualDistanceMm));
    if (geometry.energyEv || !scene.physics.beam.hasSpectrum())
        parameter("beam.energy_ev").assign(scene, Numbers{geometry.energyEv.value_or(usualEnergyEv)});
    if (geometry.sensor && !scene.isOptical()) {
        scene.physics.detector.sensor = geometry.sensor->material;
        scene.physics.detector.sensorMm.reset();
    }
    scene.look.view.zoom = View().zoom;
    scene.look.view.center = View().center;
}

/// The files of a sample go to the last kind in the list that takes them.
void takeSample(Scene& scene, GivenFiles files, Resolver& resolver)
{
    if (files.paths.contains(FileRole::Structure))
        files.structure = readStructure(files[FileRole::Structure]);
    if (files.paths.contains(FileRole::Structure) || files.paths.contains(FileRole::Reflections)) {
        if (files.key == nullptr || scene.look.lesson.text.isEmpty()) { // a lesson may well ask for another structure
            scene.look.title.clear();
            scene.look.lesson = {};
        }
        scene.look.overlay.spot.reset();
    }
    for (const Kind* kind : std::views::reverse(kinds())) {
        if (kind->takes(files, scene)) {
            kind->take(files, scene, std::bind_front(&Resolver::resolve, &resolver));
            return;
        }
    }
}

Opened openTogether(const GivenFiles& files, const QStringList& settings, const Scene& current, Resolver& resolver)
{
    const QString scenePath = files[FileRole::Scene];
    SceneFile file = scenePath.isEmpty() ? SceneFile{.scene = current} : loadScene(scenePath, settings);
    QStringList warnings = file.changedInputs();
    Scene& scene = file.scene;
    if (files.paths.contains(FileRole::Geometry))
        takeGeometry(scene, files[FileRole::Geometry]);
    const std::vector<Scene> pins = scene.pins;
    const FigureSettings figure = scene.look.figure;
    takeSample(scene, files, resolver);
    keepPins(scene, pins, figure);
    if (files.paths.contains(FileRole::Spectrum))
        parameter("beam.spectrum_file").assign(scene, files[FileRole::Spectrum]);
    if (files.paths.contains(FileRole::Powder))
        scene.exposure.powder = files[FileRole::Powder];
    if (files.paths.contains(FileRole::Measured))
        scene.look.measured = {.file = files[FileRole::Measured]};
    applySettings(file, settings);
    if (const QStringList missing = file.missingInputs(); !missing.isEmpty() && isExport(scenePath))
        return {.scene = scene,
                .warnings = {"This is the picture that the export holds. To compute it again, put back or choose: " +
                             missing.join(", ")},
                .storedPath = scenePath};
    QStringList understood;
    try {
        const Experiment experiment = resolver.resolve(Request(scene));
        if (files.paths.contains(FileRole::Measured))
            readMeasured(scene.look.measured, *experiment.detector);
        understood = filesUnderstood(experiment);
    } catch (const KeyError& error) {
        throw file.locate(error);
    }
    warnings << file.idleKeyWarnings();
    return {scene, isExport(scenePath) ? "" : scenePath, warnings, understood};
}

GivenFiles sortedByRole(const QStringList& paths)
{
    GivenFiles files;
    for (const QString& given : paths) {
        const QString path = isBuiltin(given) ? given : QFileInfo(given).absoluteFilePath();
        const FileRole role = roleOf(path);
        if (role == FileRole::None)
            throw InputError(
                path,
                "is no kind of file that Fringelight opens; give a scene, a structure (PDB, CIF, XYZ), reflections "
                "(MTZ, hkl), a .geom, a spectrum, dipoles, a table of n and k, a picture of an aperture, or an HDF5 or "
                "PNG that it exported");
        if (files.paths.contains(role) && files[role] != path)
            throw InputError(path, "is of the same kind as " + QFileInfo(files[role]).fileName() +
                                       ", and a scene takes one; open one of them");
        files.paths[role] = path;
    }
    return files;
}

} // namespace

Opened openFiles(const QStringList& paths, const QStringList& settings, const Scene& current, Resolver& resolver)
{
    using enum FileRole;
    const GivenFiles files = sortedByRole(paths);
    Opened opened = openTogether(files, settings, current, resolver);
    const bool bringsSample = std::ranges::any_of(std::array{Scene, Structure, Reflections, Dipoles, Mask},
                                                  [&](FileRole role) { return files.paths.contains(role); });
    opened.amends = !bringsSample && &kindOf(opened.scene) == &kindOf(current);
    return opened;
}

Opened openSetUp(const SetUp& setUp, const Scene& current, Resolver& resolver)
{
    Opened opened{.scene = current, .amends = true};
    if (const QString warning = setUp.apply(opened.scene, std::bind_front(&Resolver::resolve, &resolver));
        !warning.isEmpty())
        opened.warnings << warning;
    keepPins(opened.scene, current.pins, current.look.figure);
    return opened;
}

Opened openForKey(const Parameter& row, const QString& path, const Scene& current, Resolver& resolver)
{
    Opened opened = openTogether({.paths = {{row.role, path}}, .key = &row}, {}, current, resolver);
    for (const char* key : {"crystal.cells", "beam.energy_ev", "detector.distance_mm"})
        if (const Parameter& each = parameter(key); each.field.get(opened.scene) != each.field.get(current))
            opened.adjusted << each.label.toLower();
    opened.amends = true;
    return opened;
}

} // namespace fringelight
