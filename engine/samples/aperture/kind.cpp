// The aperture among the kinds of sample: what it offers, what is said of it, and which files it takes.
#include "engine/samples/kind.h"

#include "engine/base/files.h"
#include "engine/base/memo.h"
#include "engine/base/text.h"
#include "engine/io/maskfile.h"
#include "engine/samples/aliasing.h"
#include "engine/samples/aperture/model.h"

namespace fringelight {
namespace {

/// Of the part of the motif that lets any light through.
Vector2 openExtentUm(const Aperture& aperture)
{
    if (!aperture.mask)
        return aperture.motifUm();
    Box2 open;
    for (int y = 0; y < aperture.mask->height; ++y)
        for (int x = 0; x < aperture.mask->width; ++x)
            if (aperture.mask->at(x, y) > 0.02F)
                open.extend(Vector2(x, y)).extend(Vector2(x + 1, y + 1));
    return open.isEmpty() ? Vector2::Zero().eval() : open.sizes() * aperture.settings.widthUm / aperture.mask->width;
}

bool copiesOverlap(const Aperture& aperture)
{
    const Vector2 extent = (1.0 - 1e-9) * openExtentUm(aperture);
    const auto overlaps = [&](const Vector2& steps) {
        const Vector2 shift = (aperture.latticeUm() * steps).cwiseAbs();
        return std::abs(steps.x()) < aperture.settings.repeat[0] && steps.y() < aperture.settings.repeat[1] &&
               (aperture.settings.is(ApertureShape::Circle) ? shift.norm() < extent.x()
                                                            : (shift.array() < extent.array()).all());
    };
    return std::ranges::any_of(std::array{Vector2(1, 0), Vector2(0, 1), Vector2(1, 1), Vector2(-1, 1)}, overlaps);
}

std::vector<Note> apertureNotes(const Setup& setup)
{
    const Aperture& aperture = apertureOf(setup);
    const double lambdaUm = wavelengthUm(setup.spectrum.meanK());
    std::vector<Note> notes;
    if (const std::optional<Note> note = aliasingNote(setup))
        notes.push_back(*note);
    if (aperture.mask && std::ranges::max(aperture.mask->transmission) == 0.0F)
        notes.push_back({"The mask is closed everywhere. Draw an opening in it.", true});
    if (std::ranges::max(aperture.settings.repeat) > 1 && copiesOverlap(aperture))
        notes.push_back({"The copies reach into each other, and where they overlap count twice. Give a longer "
                         "aperture.lattice_um.",
                         true});
    if (aperture.openingUm().minCoeff() < 2.0 * lambdaUm)
        notes.push_back(
            {"The opening is less than two wavelengths wide, where scalar theory is only a rough guide.", true});
    const double farMm = std::pow(aperture.wholeUm().maxCoeff() / 2.0, 2) / lambdaUm / umPerMm;
    if (farMm > setup.detector->meanCornerMm().norm())
        notes.push_back({withNumbers("This is the far field, as a lens shows it. Without one it begins %1 m away.",
                                     roundedTo(farMm / 1000.0, 2))});
    return notes;
}

class ApertureSource : public SpecimenSource {
public:
    std::unique_ptr<SpecimenSource> clone() const override { return std::make_unique<ApertureSource>(*this); }

    void complete(Experiment& experiment) override
    {
        const auto& settings = experiment.scene.physics.sample.as<ApertureSettings>();
        const auto read = [&]() -> std::shared_ptr<const Mask> {
            if (!settings.isMask())
                return nullptr;
            Mask mask = settings.picture.isEmpty() ? maskOfDrawing(settings.drawing) : readMask(settings.picture);
            if (settings.negative)
                for (float& value : mask.transmission)
                    value = 1.0F - value;
            return std::make_shared<Mask>(std::move(mask));
        };
        const std::shared_ptr<const Mask>& mask =
            m_mask.get({FileStamp(settings.picture), settings.drawing, settings.negative}, read);
        experiment.sample = m_apertures.get({settings, mask});
        if (mask)
            experiment.hear("aperture.picture", mask->report);
        experiment.add(apertureNotes(experiment));
    }

private:
    Memo<std::tuple<FileStamp, QString, bool>, std::shared_ptr<const Mask>> m_mask;
    Interned<Aperture> m_apertures;
};

/// A mask needs room for its details, and for its copies.
void fitMask(ApertureSettings& aperture)
{
    constexpr double usualWidthUm = 200.0;
    aperture.widthUm = std::max(aperture.widthUm, usualWidthUm);
    for (double& length : aperture.latticeUm)
        length = std::max(length, aperture.widthUm);
}

class ApertureKind : public Kind {
public:
    QString heading() const override { return "aperture"; }
    const Radiation& usualRadiation() const override { return scalarLight; }
    Sample defaults() const override { return ApertureSettings(); }
    Table rows() const override { return apertureRows(); }
    Offers offers(const Sample& /*sample*/) const override { return {.farField = true, .sines = true}; }
    QString fileOf(const Sample& sample) const override { return sample.as<ApertureSettings>().picture; }
    void validate(const Scene& /*scene*/) const override {}

    std::unique_ptr<SpecimenSource> makeSource() const override { return std::make_unique<ApertureSource>(); }
    std::unique_ptr<Model> makeModel(Compute& compute) const override
    {
        return std::make_unique<ApertureModel>(compute);
    }
    std::vector<Study> studies() const override { return {{"aperture", "Aperture, face on", StudyForm::Drawing}}; }

    FieldName fieldName(const Scene& /*scene*/) const override { return {"A", "µm", "um"}; }

    QStringList sampleSentences(const Frame& frame) const override
    {
        const ApertureSettings& settings = apertureOf(*frame.experiment).settings;
        QString opening = withNumbers("a slit of %1 × %2 µm", settings.widthUm, settings.lengthUm);
        if (settings.isMask())
            opening = withNumbers("a mask %1 µm wide", settings.widthUm);
        else if (settings.is(ApertureShape::Circle))
            opening = withNumbers("a circle %1 µm across", settings.widthUm);
        else if (settings.slitCount() > 1)
            opening = withNumbers("%1 slits of %2 × %3 µm, %4 µm apart", settings.slitCount(), settings.widthUm,
                                  settings.lengthUm, settings.spacingUm);
        if (std::ranges::max(settings.repeat) > 1)
            opening +=
                withNumbers(", repeated %1 × %2 times on a lattice of %3 × %4 µm at %5°", settings.repeat[0],
                            settings.repeat[1], settings.latticeUm[0], settings.latticeUm[1], settings.latticeDeg);
        return {"The aperture was " + opening + ", whose far field was computed in scalar theory."};
    }

    Captions captions(const Experiment& /*experiment*/) const override { return {}; }

    bool takes(const GivenFiles& files, const Scene& /*scene*/) const override
    {
        return files.paths.contains(FileRole::Mask);
    }

    /// Of a drawing on white paper, the strokes are the opening.
    void take(const GivenFiles& files, Scene& scene, const Resolve& /*resolve*/) const override
    {
        const Mask mask = readMask(files[FileRole::Mask]);
        changeKind(scene, *this);
        parameter("aperture.picture").assign(scene, files[FileRole::Mask]);
        auto& aperture = scene.physics.sample.as<ApertureSettings>();
        aperture.negative = mask.transmission.front() + mask.transmission.back() > 1.5F;
        fitMask(aperture);
        if (scene.look.lesson.text.isEmpty())
            scene.look.title.clear();
    }

    void suggest(const Experiment& experiment, Scene& suggested) const override
    {
        suggested.physics.sample = ApertureSettings{.drawing = apertureOf(experiment).settings.drawing};
    }

    void completeEdit(Scene& scene, const Parameter& edited, const Scene& suggested) const override
    {
        auto& aperture = scene.physics.sample.as<ApertureSettings>();
        if (edited.group == "mask" && !aperture.isMask())
            aperture = {.shape = aperture.shape, .repeat = aperture.repeat};
        else if (edited.key == "aperture.drawing" && edited.field.get(suggested) == Value()) // it is a new one
            fitMask(aperture);
    }
};

} // namespace

const Kind& apertureKind()
{
    static const ApertureKind kind;
    return kind;
}

const SampleKind& ApertureSettings::kind()
{
    return apertureKind();
}

} // namespace fringelight
