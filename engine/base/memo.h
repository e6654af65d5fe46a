// Keeping what has been derived for as long as it holds.
#pragma once

#include <memory>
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

    void clear() { m_held.reset(); }

private:
    std::optional<std::pair<Key, T>> m_held;
};

/// Hands out the same pointer for as long as it is given equal values, so that what follows need compare only that.
template <typename T>
class Interned {
public:
    const std::shared_ptr<const T>& get(T value)
    {
        if (!m_last || !(*m_last == value))
            m_last = std::make_shared<const T>(std::move(value));
        return m_last;
    }

private:
    std::shared_ptr<const T> m_last;
};

} // namespace fringelight
