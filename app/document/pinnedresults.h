// The findings of the scene's pins, and of the other panels of its figure.
#pragma once

#include "app/document/results.h"
#include "engine/pipeline/subfigures.h"

#include <atomic>

namespace fringelight {

/// It takes them from the live results where those serve, and else has the engine compute them, one after another.
class PinnedResults : public QObject {
    Q_OBJECT

public:
    PinnedResults(Document& document, Results& results, Engine& engine);

    /// Pins the open scene, as a picture of that subject and that part of the pattern.
    void pin(const Subject& subject, const std::optional<std::array<double, 4>>& crop = {});
    /// Null until they are complete.
    const Findings* findingsOf(const Scene& pin) const { return m_cache.find(pin); }

    /// The pinned pattern that is shown beside the live one: the one that was chosen, or else the last.
    std::optional<size_t> beside() const;
    void setBeside(std::optional<size_t> pin);

    /// While anyone wants it, the figure's panels are kept up to date too.
    void wantFigure(bool wanted);
    /// Nothing until all are complete. Throws InputError if one cannot be.
    std::optional<std::vector<Subfigure>> figure() const;

signals:
    void changed();
    void failed(const QString& problem);

private:
    std::vector<Scene> wanted() const;
    void follow();
    void compute(const Scene& scene);

    Document& m_document;
    Results& m_results;
    Engine& m_engine;
    FindingsCache m_cache;
    std::vector<std::pair<Scene, QString>> m_failures;
    std::optional<Scene> m_computing;
    std::shared_ptr<std::atomic<bool>> m_abandoned; ///< tells the job for that one
    std::optional<Request> m_chosen;
    bool m_hidesPin = false;
    int m_figureWanters = 0;
};

} // namespace fringelight
