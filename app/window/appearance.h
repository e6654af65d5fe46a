// The window's colours: "light", "dark", or those of the "system". The choice is kept for the next start.
#pragma once

#include <QString>

namespace fringelight {

QString chosenTheme();
void chooseTheme(const QString& name);

} // namespace fringelight
