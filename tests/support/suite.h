// Lets one program hold many Qt Test classes: `PROGRAM NAME [Qt Test's arguments]` runs one, and `PROGRAM` all.
// `PROGRAM NAME --except FUNCTION...` runs the other functions of that class.
#pragma once

#include <QMetaMethod>
#include <QTest>

#include <map>

namespace fringelight {

inline std::map<QString, std::unique_ptr<QObject> (*)()>& suite()
{
    static std::map<QString, std::unique_ptr<QObject> (*)()> tests;
    return tests;
}

template <typename Test>
bool enroll(const char* name) noexcept
{
    return suite().emplace(name, []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); }).second;
}

/// The private slots that Qt Test would run.
inline QStringList testFunctions(const QObject& test)
{
    static const QStringList special{"initTestCase", "cleanupTestCase", "init", "cleanup"};
    const QMetaObject& type = *test.metaObject();
    QStringList names;
    for (int i = QObject::staticMetaObject.methodCount(); i < type.methodCount(); ++i) {
        const QMetaMethod method = type.method(i);
        const QString name = method.name();
        if (method.methodType() == QMetaMethod::Slot && method.access() == QMetaMethod::Private &&
            !name.endsWith("_data") && !special.contains(name))
            names << name;
    }
    return names;
}

/// Returns the number of failures.
inline int runTest(QObject& test, const QStringList& arguments)
{
    const qsizetype except = arguments.indexOf("--except");
    if (except < 0)
        return QTest::qExec(&test, arguments);
    QStringList others = testFunctions(test);
    for (const QString& name : arguments.sliced(except + 1)) {
        if (!others.removeOne(name)) {
            qCritical("--except: the test has no function %s", qPrintable(name));
            return 1;
        }
    }
    return others.isEmpty() ? 0 : QTest::qExec(&test, arguments.first(except) + others);
}

inline int runSuite(QStringList arguments)
{
    const QString chosen = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    int failures = chosen.isEmpty() || suite().contains(chosen) ? 0 : 1;
    for (const auto& [name, make] : suite())
        if (chosen.isEmpty() || name == chosen)
            failures += runTest(*make(), arguments);
    return failures > 0 ? 1 : 0;
}

} // namespace fringelight

/// Fails unless `actual` is within the share `tolerance` of `expected`.
#define COMPARE_WITHIN(actual, expected, tolerance)                                                                    \
    do {                                                                                                               \
        const double obtained = (actual);                                                                              \
        const double wanted = (expected);                                                                              \
        QVERIFY2(                                                                                                      \
            std::abs(obtained - wanted) <= (tolerance) * std::abs(wanted),                                             \
            qPrintable(                                                                                                \
                QStringLiteral("%1 is %2, not %3").arg(#actual).arg(obtained, 0, 'g', 9).arg(wanted, 0, 'g', 9)));     \
    } while (false)

/// Fails unless the text contains the part.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const auto obtained = QString(text);                                                                           \
        QVERIFY2(obtained.contains(part), qPrintable(obtained));                                                       \
    } while (false)
