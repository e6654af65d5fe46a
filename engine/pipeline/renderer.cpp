#include "engine/pipeline/renderer.h"

namespace fringelight {
namespace {

constexpr int leastDraftSide = 256;

/// What the first image may take. A GPU leaves most of a refresh to the window; a CPU has to share in any case.
double firstImageBudgetMs(const Compute& compute)
{
    return compute.isGpu() ? 1.5 : 12.0;
}

/// Of a draft, the user hears only what it has to wait for.
Progress draftProgress(const Progress& progress)
{
    if (progress.passes > 0 || progress.activity.isEmpty())
        return {};
    return {.fraction = progress.fraction, .activity = progress.activity};
}

} // namespace

void Renderer::start(const Request& request, Audience audience)
{
    drop();
    m_frame.request = request;
    m_audience = audience;
    m_mayDraft = audience == Audience::Live;
}

void Renderer::drop()
{
    m_frame = {};
    m_shown = nullptr;
    m_integration = nullptr;
}

int Renderer::draftBinning(const Experiment& experiment) const
{
    // Only a scene that would stall the sliders goes below the least side, and then not far.
    constexpr double stallMs = 250.0;
    const int side = experiment.canvas->size.minCoeff();
    const Target target = experiment.target();
    for (int binning = 1;; binning *= 2) {
        const double ms = m_integration->firstPassMs(experiment, target.binned(binning), Quality::Draft);
        const bool stalls = std::isfinite(ms) && ms > stallMs && side / binning >= leastDraftSide / 2;
        if (ms <= firstImageBudgetMs(m_compute) || (side / (2 * binning) < leastDraftSide && !stalls))
            return binning;
    }
}

/// The model of another kind of sample is dropped first, with its memory.
Integration& Renderer::integrationFor(const Experiment& experiment)
{
    if (const Kind& kind = kindOf(experiment.scene); &kind != m_kind) {
        m_kind = nullptr;
        m_model.reset();
        m_model = kind.makeModel(m_compute);
        m_kind = &kind;
    }
    return m_model->integrationFor(experiment, m_audience);
}

void Renderer::beginStage()
{
    std::optional<Experiment> provisional = m_mayDraft ? m_resolver.provisional(m_frame.request) : std::nullopt;
    m_experiment = std::make_shared<Experiment>(provisional ? *provisional : m_resolver.resolve(m_frame.request));
    const Experiment& experiment = *m_experiment;
    if (!provisional && m_finished == static_cast<const Setup&>(experiment))
        return;
    m_integration = &integrationFor(experiment);

    const bool drafts = std::exchange(m_mayDraft, false) &&
                        (provisional || m_integration->firstPassMs(experiment, experiment.target(), Quality::Full) >
                                            firstImageBudgetMs(m_compute));
    m_quality = drafts ? Quality::Draft : Quality::Full;
    m_binning = drafts ? draftBinning(experiment) : 1;
    m_passes = 0;
    if (!drafts)
        m_finished.reset();
    DeviceTarget& target = drafts ? m_draft : m_full;
    target.load(m_compute, experiment.target().binned(m_binning));
    target.reserveField(m_compute, experiment.fieldPlanes());
    m_integration->start(experiment, target, m_quality);
}

bool Renderer::step()
{
    if (m_integration == nullptr)
        beginStage();
    m_compute.takeElapsedMs();      // the device may have served others since the last step
    if (m_integration == nullptr) { // the photons are there already
        m_frame.progress = m_finishedProgress;
        show(m_full, 1);
        return true;
    }
    const Progress progress = m_integration->step();
    m_frame.deviceMs += m_compute.takeElapsedMs();
    const bool drafting = m_quality == Quality::Draft;
    m_frame.progress = drafting ? draftProgress(progress) : progress;
    if (!drafting && progress.final) {
        m_finished = *m_experiment;
        m_finishedProgress = progress;
    }
    if (progress.final)
        m_integration = nullptr;
    if (std::exchange(m_passes, progress.passes) == progress.passes && !progress.final)
        return false;
    show(drafting ? m_draft : m_full, m_binning);
    return true;
}

void Renderer::show(const DeviceTarget& target, int binning)
{
    m_frame.experiment = m_experiment;
    m_frame.binning = binning;
    m_shown = &target;
    m_recorded = cl::Buffer();
    if (isFinal())
        recorded();
}

const cl::Buffer& Renderer::recorded()
{
    if (m_recorded() == nullptr) {
        m_compute.takeElapsedMs();
        const Experiment& experiment = *m_frame.experiment;
        m_recorded = experiment.showsField() ? m_viewer.view(experiment, experiment.scene.look.view.aspect, *m_shown)
                                             : m_exposure.record(experiment, *m_shown, m_frame.binning);
        m_frame.deviceMs += m_compute.takeElapsedMs();
    }
    return m_recorded;
}

void Renderer::render(const Request& request)
{
    start(request, Audience::None);
    while (!isFinal())
        step();
}

std::vector<float> Renderer::readImage()
{
    return m_compute.read<float>(recorded(), m_full.length());
}

RecordedImage Renderer::readRecorded()
{
    if (const Experiment& experiment = *m_frame.experiment; experiment.showsField() || !experiment.scene.exposure.noise)
        return readImage();
    return m_compute.read<int32_t>(m_exposure.counts(), m_full.length());
}

std::vector<float> Renderer::readExpected()
{
    return m_compute.read<float>(m_full.photons(), m_full.length());
}

std::vector<std::vector<ComplexFloat>> Renderer::readField()
{
    const size_t length = m_full.length();
    std::vector<std::vector<ComplexFloat>> components(m_frame.experiment->fieldComponents);
    const std::vector<float> planes = m_compute.read<float>(m_full.field(), 2 * components.size() * length);
    for (size_t i = 0; i < components.size() * length; ++i)
        components[i / length].emplace_back(planes[i + i / length * length], planes[i + i / length * length + length]);
    return components;
}

PictureInfo Renderer::assemble(int leastSide, int mostSide)
{
    PictureInfo info = m_assembler.assemble(*m_shown, recorded(), m_frame.request.aspect.flip, leastSide, mostSide);
    info.canvas = m_frame.experiment->canvas->size;
    return info;
}

Picture Renderer::readPicture()
{
    return pictureOf(recorded());
}

Picture Renderer::readPicture(MeasuredImage image)
{
    std::ranges::transform(image.photons, image.mask, image.photons.begin(),
                           [](float photons, uint8_t dead) { return dead != 0 ? maskedPixel : photons; });
    const cl::Buffer uploaded = DeviceMemory().upload(m_compute, std::exchange(image, {}).photons);
    return pictureOf(uploaded);
}

Picture Renderer::pictureOf(const cl::Buffer& image)
{
    constexpr int mostSide = 32767; // of a QImage that can be painted on
    const PictureInfo info = m_assembler.assemble(m_full, image, m_frame.request.aspect.flip, mostSide, mostSide);
    return {info, m_compute.read<float>(pictureBuffer(), size_t(info.size.x()) * info.size.y())};
}

} // namespace fringelight
