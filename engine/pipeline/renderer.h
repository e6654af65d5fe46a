// From a request to its image: a draft if someone is waiting, the passes of the integration, and the exposure.
#pragma once

#include "engine/io/formats.h"
#include "engine/pipeline/assembler.h"
#include "engine/pipeline/exposure.h"
#include "engine/pipeline/resolver.h"
#include "engine/sampling/fieldviewer.h"

namespace fringelight {

/// Computes the image of a request, a short step at a time. It knows no threads.
class Renderer {
public:
    Renderer(Compute& compute, Resolver& resolver)
        : m_compute(compute), m_resolver(resolver), m_exposure(compute), m_viewer(compute), m_assembler(compute)
    {
    }

    void start(const Request& request, Audience audience);
    /// Forgets the work and the image in hand.
    void drop();
    /// Works for a few milliseconds, or for as long as new structure factors take. Returns whether there is a newer
    /// image. Throws InputError and Error, after which it must be started again.
    bool step();
    /// Starts, and steps to the final image.
    void render(const Request& request);

    Compute& compute() { return m_compute; }
    Resolver& resolver() { return m_resolver; }
    /// Of the last request's kind of sample.
    Model& model() { return *m_model; }
    bool hasImage() const { return m_shown != nullptr; }
    Audience audience() const { return m_audience; }
    bool isFinal() const { return m_frame.progress.final; }
    const Frame& frame() const { return m_frame; }

    /// The final image, panel after panel.
    std::vector<float> readImage();
    /// The same, but in whole numbers if the scene has noise.
    RecordedImage readRecorded();

    /// The sample's expected photons alone.
    std::vector<float> readExpected();
    /// The final field, if the scene shows one: for each component, an image.
    std::vector<std::vector<ComplexFloat>> readField();
    /// The newest image as a picture, which stays in pictureBuffer(). See Assembler for the sides.
    PictureInfo assemble(int leastSide, int mostSide);
    const cl::Buffer& pictureBuffer() const { return m_assembler.picture(); }
    /// The final picture, at the detector's own resolution.
    Picture readPicture();
    /// The picture of another image of the same detector.
    Picture readPicture(MeasuredImage image);

private:
    void beginStage();
    Integration& integrationFor(const Experiment& experiment);
    void show(const DeviceTarget& target, int binning);
    const cl::Buffer& recorded();
    Picture pictureOf(const cl::Buffer& image);
    int draftBinning(const Experiment& experiment) const;

    Compute& m_compute;
    Resolver& m_resolver;
    const Kind* m_kind = nullptr;
    std::unique_ptr<Model> m_model;
    ExposureStages m_exposure;
    FieldViewer m_viewer;
    Assembler m_assembler;
    DeviceTarget m_draft;
    DeviceTarget m_full;

    Frame m_frame;
    const DeviceTarget* m_shown = nullptr;
    cl::Buffer m_recorded;           ///< its image after the exposure; null while that is stale
    std::optional<Setup> m_finished; ///< whose final photons m_full holds, if any
    Progress m_finishedProgress;
    Audience m_audience = Audience::None;
    bool m_mayDraft = false;
    // The stage in hand, if m_integration is set.
    Integration* m_integration = nullptr;
    std::shared_ptr<const Experiment> m_experiment;
    Quality m_quality = Quality::Full;
    int m_binning = 1;
    int m_passes = 0;
};

} // namespace fringelight
