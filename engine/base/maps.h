// Looking into a std::map without changing it.
#pragma once

#include <QStringList>

#include <map>

namespace fringelight {

template <typename Map>
typename Map::mapped_type valueOr(const Map& map, const typename Map::key_type& key,
                                  const typename Map::mapped_type& fallback = {})
{
    const auto found = map.find(key);
    return found != map.end() ? found->second : fallback;
}

/// In order, as a message lists what would work.
template <typename T>
QStringList keysOf(const std::map<QString, T>& map)
{
    QStringList keys;
    for (const auto& entry : map)
        keys << entry.first;
    return keys;
}

} // namespace fringelight
