#pragma once

#include <optional>
#include <utility>

namespace fringelight {

/// Something derived, kept with what it was derived from, so that it is redone only when stale.
template <typename Key, typename T>
class Memo {
public:
    template <typename Make>
    const T& get(const Key& key, Make make)
    {
        if (!m_held || !(m_held->first == key)) {
            m_held.reset(); // frees its memory first
            m_held.emplace(key, make());
        }
        return m_held->second;
    }

private:
    std::optional<std::pair<Key, T>> m_held;
};

} // namespace fringelight
