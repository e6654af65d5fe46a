// Reaches a typed member of a Scene through one untyped Value, so that one table can describe them all.
#pragma once

#include "engine/scene/scene.h"

#include <QStringList>
#include <algorithm>
#include <functional>
#include <variant>

namespace fringelight {

using Numbers = std::vector<double>;
using Rows = std::vector<Numbers>;
/// Nothing (the key is absent), a flag, text, one or more numbers, or a list of rows. A choice is its index.
using Value = std::variant<std::monostate, bool, QString, Numbers, Rows>;

enum class ValueType { Flag, Text, Choice, Numbers, Rows };

struct Field {
    ValueType kind = ValueType::Numbers;
    int count = 1;         ///< numbers in the value, or in each row
    bool whole = false;    ///< whether they are integers
    bool optional = false; ///< whether the value can be absent
    std::function<Value(const Scene&)> get;
    std::function<void(Scene&, const Value&)> set;
};

/// How a member of type T is seen as a Value. This one serves numbers and enumerations.
template <typename T>
struct Coding {
    static Field shape()
    {
        return {.kind = std::is_enum_v<T> ? ValueType::Choice : ValueType::Numbers,
                .whole = !std::is_floating_point_v<T>};
    }
    static Value encode(T member) { return Numbers{double(member)}; }
    static T decode(const Value& value) { return T(std::get<Numbers>(value).front()); }
};

template <>
struct Coding<bool> {
    static Field shape() { return {.kind = ValueType::Flag}; }
    static Value encode(bool member) { return member; }
    static bool decode(const Value& value) { return std::get<bool>(value); }
};

template <>
struct Coding<QString> {
    static Field shape() { return {.kind = ValueType::Text, .optional = true}; }
    static Value encode(const QString& member) { return member.isEmpty() ? Value() : Value(member); }
    static QString decode(const Value& value) { return value == Value() ? QString() : std::get<QString>(value); }
};

template <typename T, size_t N>
struct Coding<std::array<T, N>> {
    static Field shape() { return {.count = N, .whole = std::is_integral_v<T>}; }
    static Value encode(const std::array<T, N>& member) { return Numbers(member.begin(), member.end()); }
    static std::array<T, N> decode(const Value& value)
    {
        std::array<T, N> member{};
        std::ranges::transform(std::get<Numbers>(value), member.begin(), [](double number) { return T(number); });
        return member;
    }
};

template <size_t N>
struct Coding<std::vector<std::array<double, N>>> {
    using Row = std::array<double, N>;

    static Field shape() { return {.kind = ValueType::Rows, .count = N, .optional = true}; }
    static Value encode(const std::vector<Row>& member)
    {
        Rows rows;
        for (const Row& row : member)
            rows.emplace_back(row.begin(), row.end());
        return rows.empty() ? Value() : Value(rows);
    }
    static std::vector<Row> decode(const Value& value)
    {
        std::vector<Row> member;
        if (const auto* rows = std::get_if<Rows>(&value))
            for (const Numbers& row : *rows)
                member.push_back(Coding<Row>::decode(row));
        return member;
    }
};

template <typename T>
struct Coding<std::optional<T>> {
    static Field shape()
    {
        Field field = Coding<T>::shape();
        field.optional = true;
        return field;
    }
    static Value encode(const std::optional<T>& member) { return member ? Coding<T>::encode(*member) : Value(); }
    static std::optional<T> decode(const Value& value)
    {
        return value == Value() ? std::nullopt : std::optional(Coding<T>::decode(value));
    }
};

/// The field at the end of a path of members, such as `field(&Scene::exposure, &Exposure::noise)`.
template <typename... Members>
Field field(Members... path)
{
    using Member = Coding<std::remove_cvref_t<decltype((std::declval<Scene&>().*....*path))>>;
    Field result = Member::shape();
    result.get = [=](const Scene& scene) { return Member::encode((scene.*....*path)); };
    result.set = [=](Scene& scene, const Value& value) { (scene.*....*path) = Member::decode(value); };
    return result;
}

/// The same within one kind's settings. A scene with another kind of sample has the default, and keeps it.
template <typename Settings, typename First, typename... Members>
Field sampleField(First Settings::* first, Members... rest)
{
    using Member = Coding<std::remove_cvref_t<decltype(((std::declval<Settings&>().*first).*....*rest))>>;
    Field result = Member::shape();
    result.get = [=](const Scene& scene) {
        static const Settings defaults;
        const Sample& sample = scene.physics.sample;
        return Member::encode((((sample.is<Settings>() ? sample.as<Settings>() : defaults).*first).*....*rest));
    };
    result.set = [=](Scene& scene, const Value& value) {
        if (Sample& sample = scene.physics.sample; sample.is<Settings>())
            ((sample.as<Settings>().*first).*....*rest) = Member::decode(value);
    };
    return result;
}

/// A field of text, seen as a choice among those names.
inline Field choiceAmong(const QStringList& names, const Field& text, bool optional)
{
    return {.kind = ValueType::Choice,
            .whole = true,
            .optional = optional,
            .get =
                [=](const Scene& scene) {
                    const qsizetype index = names.indexOf(Coding<QString>::decode(text.get(scene)));
                    return index < 0 ? Value() : Coding<qsizetype>::encode(index);
                },
            .set =
                [=](Scene& scene, const Value& value) {
                    text.set(scene, value == Value() ? Value() : Value(names[Coding<qsizetype>::decode(value)]));
                }};
}

} // namespace fringelight
