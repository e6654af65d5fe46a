#include "app/mainwindow.h"
#include "tests/support/suite.h"

#include <QApplication>

int main(int count, char** arguments)
{
    fringelight::prepareForWindows();
    const QApplication application(count, arguments);
    return fringelight::runSuite(QCoreApplication::arguments());
}
