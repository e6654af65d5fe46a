// The list of the kinds of sample, and the parameter table and the list of studies that follow from it. Earlier folders
// declare these, and know no kind.
#include "engine/samples/aperture/settings.h"
#include "engine/samples/crystal/settings.h"
#include "engine/samples/kind.h"
#include "engine/samples/molecule/settings.h"
#include "engine/samples/particle/settings.h"
#include "engine/scene/rows.h"

namespace fringelight {
namespace {

/// Each applies only in a scene of its own kind.
Table sampleRows()
{
    Table all;
    for (const SampleKind* kind : sampleKinds()) {
        for (Parameter row : kind->rows()) {
            row.sample = kind;
            row.applies = Condition{'[' + kind->heading() + ']',
                                    [kind](const Scene& scene) { return &scene.physics.sample.kind() == kind; }} &&
                          row.applies;
            all.push_back(row);
        }
    }
    return all;
}

Table subjectRows()
{
    QStringList names;
    QStringList titles;
    QStringList plots;
    for (const Study& each : studies()) {
        if (each.form != StudyForm::Aid) {
            names << each.name;
            titles << each.title;
        }
        if (each.form == StudyForm::Curve)
            plots << each.name;
    }
    return figureRows(names, titles, plots);
}

} // namespace

const std::vector<const Kind*>& kinds()
{
    static const std::vector<const Kind*> list{
        &crystalKind(),
        &moleculeKind(),
        &particleKind(),
        &apertureKind(),
    };
    return list;
}

const std::vector<const SampleKind*>& sampleKinds()
{
    static const std::vector<const SampleKind*> list(kinds().begin(), kinds().end());
    return list;
}

const Table& parameters()
{
    static const Table table =
        joined({titleRows(), sampleRows(), orientationRows(), beamRows(), samplingRows(), detectorRows(),
                flightPathRows(), exposureRows(), seriesRows(), lookRows(), subjectRows()});
    return table;
}

const std::vector<Study>& studies()
{
    static const std::vector<Study> list = [] {
        std::vector<Study> all = commonStudies();
        for (const Kind* kind : kinds()) {
            for (Study own : kind->studies()) {
                own.sample = kind;
                all.push_back(own);
            }
        }
        return all;
    }();
    return list;
}

} // namespace fringelight
