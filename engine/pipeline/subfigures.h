// The findings of a figure's panels, each of which is a scene of its own.
#pragma once

#include "engine/scene/pins.h"
#include "engine/studies/study.h"

namespace fringelight {

struct Subfigure {
    Scene scene;
    Findings findings;
};

/// What must be worked out to draw a scene's subject.
inline Questions questionsOf(const Scene& scene)
{
    return {scene.look.overlay, scene.look.measured, {scene.look.figure.subject}};
}

/// Keeps complete findings for the scenes that they serve.
class FindingsCache {
public:
    static bool serves(const Findings& findings, const Scene& scene)
    {
        const Questions& asked = findings.questions;
        const Subject& subject = scene.look.figure.subject;
        return findings.complete && (subject == patternSubject || asked.subjects.contains(subject)) &&
               asked.overlay == scene.look.overlay && asked.measured == scene.look.measured &&
               findings.frame.request == Request(scene);
    }

    /// Null if there are none.
    const Findings* find(const Scene& scene) const
    {
        const auto found = std::ranges::find_if(m_all, [&](const Findings& each) { return serves(each, scene); });
        return found != m_all.end() ? &*found : nullptr;
    }

    /// Nothing unless it has them all.
    std::optional<std::vector<Subfigure>> subfigures(const std::vector<Scene>& scenes) const
    {
        std::vector<Subfigure> all;
        for (const Scene& scene : scenes) {
            const Findings* findings = find(scene);
            if (findings == nullptr)
                return std::nullopt;
            all.push_back({scene, *findings});
        }
        return all;
    }

    void add(const Findings& findings) { m_all.push_back(findings); }

    /// Lets go of all that serve none of these.
    void keepFor(const std::vector<Scene>& scenes)
    {
        std::erase_if(m_all, [&](const Findings& each) {
            return std::ranges::none_of(scenes, [&](const Scene& scene) { return serves(each, scene); });
        });
    }

private:
    std::vector<Findings> m_all;
};

} // namespace fringelight
