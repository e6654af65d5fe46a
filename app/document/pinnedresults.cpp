#include "app/document/pinnedresults.h"

#include "engine/base/text.h"
#include "engine/pipeline/studyrunner.h"

namespace fringelight {
namespace {

bool needTheSame(const Scene& one, const Scene& other)
{
    return Request(one) == Request(other) && questionsOf(one) == questionsOf(other);
}

} // namespace

PinnedResults::PinnedResults(Document& document, Results& results, Engine& engine)
    : m_document(document), m_results(results), m_engine(engine)
{
    connect(&document, &Document::changed, this, &PinnedResults::follow);
    connect(&results, &Results::found, this, &PinnedResults::follow);
}

void PinnedResults::pin(const Subject& subject, const std::optional<std::array<double, 4>>& crop)
{
    Scene pin = pinOf(m_document.scene());
    pin.look.figure = {.subject = subject, .crop = crop};
    const std::vector<Scene>& pins = m_document.scene().pins;
    if (std::ssize(pins) == mostPanels) {
        emit failed(withNumbers(tr("A scene keeps at most %1 pins. Remove one first."), mostPanels));
        return;
    }
    if (subject == patternSubject) {
        m_chosen = Request(pin);
        m_hidesPin = false;
    }
    if (std::ranges::count(pins, pin) == 0)
        m_document.edit([&](Scene& scene) { scene.pins.push_back(pin); });
    emit changed();
}

std::optional<size_t> PinnedResults::beside() const
{
    const std::vector<Scene>& pins = m_document.scene().pins;
    std::optional<size_t> last;
    for (size_t i = 0; i < pins.size() && !m_hidesPin; ++i) {
        if (pins[i].look.figure.subject != patternSubject)
            continue;
        if (Request(pins[i]) == m_chosen)
            return i;
        last = i;
    }
    return last;
}

void PinnedResults::setBeside(std::optional<size_t> pin)
{
    m_hidesPin = !pin;
    if (pin)
        m_chosen = Request(m_document.scene().pins[*pin]);
    emit changed();
}

void PinnedResults::wantFigure(bool wanted)
{
    m_figureWanters += wanted ? 1 : -1;
    follow();
}

std::optional<std::vector<Subfigure>> PinnedResults::figure() const
{
    const std::vector<Scene> scenes = subfiguresOf(m_document.scene());
    for (size_t i = 0; i < scenes.size(); ++i)
        for (const auto& [scene, problem] : m_failures)
            if (needTheSame(scene, scenes[i]))
                throw InputError(withNumbers(tr("Panel %1"), i + 1), problem);
    return m_cache.subfigures(scenes);
}

std::vector<Scene> PinnedResults::wanted() const
{
    std::vector<Scene> scenes = m_document.scene().pins;
    try {
        if (m_figureWanters > 0)
            std::ranges::copy(subfiguresOf(m_document.scene()), std::back_inserter(scenes));
    } catch (const KeyError&) { // NOLINT(bugprone-empty-catch): figure() tells who asks
    }
    return scenes;
}

void PinnedResults::follow()
{
    const std::vector<Scene> scenes = wanted();
    const auto isWanted = [&](const Scene& scene) {
        return std::ranges::any_of(scenes, std::bind_front(needTheSame, std::cref(scene)));
    };
    m_cache.keepFor(scenes);
    std::erase_if(m_failures, [&](const auto& failure) { return !isWanted(failure.first); });
    if (m_computing && !isWanted(*m_computing))
        *m_abandoned = true;
    for (const Scene& scene : scenes) {
        const auto hasFailed = [&](const auto& failure) { return needTheSame(failure.first, scene); };
        if (m_cache.find(scene) != nullptr || std::ranges::any_of(m_failures, hasFailed))
            continue;
        const Findings coming{{Request(m_document.scene())}, m_results.questions(), true};
        if (FindingsCache::serves(m_results.findings(), scene)) {
            m_cache.add(m_results.findings());
            emit changed();
        } else if (!m_computing && !FindingsCache::serves(coming, scene)) {
            compute(scene);
        }
    }
}

void PinnedResults::compute(const Scene& scene)
{
    struct Work {
        std::shared_ptr<Compute> device;
        Resolver resolver;
        std::optional<Renderer> renderer;
        StudyRunner studies;
    };
    m_computing = scene;
    m_abandoned = std::make_shared<std::atomic<bool>>();
    const auto findings = std::make_shared<Findings>();
    const auto step = [=, abandoned = m_abandoned](Work& work, JobContext& context) {
        interruptionTest() = [abandoned, closing = interruptionTest()] { return *abandoned || closing(); };
        throwIfInterrupted();
        if (!work.renderer) {
            work.device = context.device();
            work.resolver = context.resolver;
            work.renderer.emplace(*work.device, work.resolver).start(Request(scene), Audience::None);
        }
        if (work.renderer->isFinal())
            work.studies.step(*work.renderer, questionsOf(scene));
        else
            work.renderer->step();
        *findings = work.studies.findings();
        return findings->complete;
    };
    m_engine.submit({[step, work = std::make_shared<Work>()](JobContext& context) { return step(*work, context); },
                     [this, scene, findings](const QString& problem) {
                         m_computing.reset();
                         if (findings->complete)
                             m_cache.add(*findings);
                         if (!problem.isEmpty()) {
                             m_failures.emplace_back(scene, problem);
                             emit failed(tr("A pin cannot be shown. %1").arg(withLabels(problem)));
                         }
                         follow();
                         emit changed();
                     }});
}

} // namespace fringelight
