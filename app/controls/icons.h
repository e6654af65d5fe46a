// The program's icons, from resources/icons.svg. They take the colour of the text, in a light window or a dark one.
#pragma once

#include <QIcon>
#include <QToolButton>

namespace fringelight {

QIcon iconOf(const QString& name);

/// A flat button with just an icon. `tip` says what it does.
QToolButton* iconButton(const QString& objectName, const QString& icon, const QString& tip);

} // namespace fringelight
