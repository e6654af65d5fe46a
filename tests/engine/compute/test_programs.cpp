#include "engine/compute/programs.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

class TestPrograms : public QObject {
    Q_OBJECT

private slots:
    void twoFloatsHoldWhatOneRoundsAway()
    {
        Random random(5);
        const Vector3 exact(random.normal(), random.normal(), random.normal());
        for (int i = 0; i < 3; ++i)
            COMPARE_WITHIN(double(toFloat4(exact).s[i]) + restOfFloat4(exact).s[i], exact[i], 1e-13);
    }

    void aKernelThatFailsShowsItsLog()
    {
        QString message;
        try {
            buildProgram(testDevice().context(), testDevice().device(), "kernel void broken() { misspelt = 1; }", "");
        } catch (const Error& error) {
            message = error.what();
        }
        QVERIFY2(message.contains("misspelt"), qPrintable(message));
    }
};

const bool enrolledPrograms = enroll<TestPrograms>("programs");

} // namespace
} // namespace fringelight

#include "test_programs.moc"
