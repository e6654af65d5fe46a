// When a key has an effect, in a form that can also say why it has none.
#pragma once

#include "engine/scene/scene.h"

#include <functional>

namespace fringelight {

class Condition {
public:
    using Test = std::function<bool(const Scene&)>;

    /// One that always holds.
    Condition() = default;
    /// `need` completes the words "it needs …".
    Condition(const QString& need, const Test& test) : m_parts{{need, test}} {}

    /// The first need that the scene does not meet; empty if there is none.
    QString unmet(const Scene& scene) const
    {
        for (const auto& [need, test] : m_parts)
            if (!test(scene))
                return need;
        return {};
    }

    bool operator()(const Scene& scene) const { return unmet(scene).isEmpty(); }

    friend Condition operator&&(Condition first, const Condition& second)
    {
        first.m_parts.insert(first.m_parts.end(), second.m_parts.begin(), second.m_parts.end());
        return first;
    }

private:
    std::vector<std::pair<QString, Test>> m_parts;
};

} // namespace fringelight
