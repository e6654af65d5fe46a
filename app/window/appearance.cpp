#include "app/window/appearance.h"

#include <QApplication>
#include <QSettings>
#include <QStyle>
#include <QToolTip>

namespace fringelight {
namespace {

QPalette paletteOf(bool dark)
{
    const auto pick = [dark](QRgb light, QRgb otherwise) { return QColor(dark ? otherwise : light); };
    const QColor text = pick(0x181a1e, 0xe2e4e8);
    const QColor faint = pick(0xa4a7ad, 0x7c818a);
    QPalette palette(pick(0xefefef, 0x4b4f57), pick(0xefefef, 0x3b3e45));
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Base, pick(0xffffff, 0x1c1d21));
    palette.setColor(QPalette::AlternateBase, pick(0xf4f5f7, 0x282a2f));
    palette.setColor(QPalette::ToolTipBase, pick(0xffffdc, 0x41444b));
    palette.setColor(QPalette::Highlight, pick(0x308cc6, 0x2f7fbf));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, pick(0x1862ba, 0x68b2ff));
    return palette;
}

} // namespace

QString chosenTheme()
{
    return QSettings().value("theme", "system").toString();
}

void chooseTheme(const QString& name)
{
    static const std::pair system(QApplication::style()->name(), QApplication::palette());
    const bool isOwn = name == "light" || name == "dark";
    QSettings().setValue("theme", name);
    if (const QString style = isOwn ? "fusion" : system.first; style != QApplication::style()->name())
        QApplication::setStyle(style); // which, unlike most, takes its colours from the palette
    QApplication::setPalette(isOwn ? paletteOf(name == "dark") : system.second);
    QToolTip::setPalette(QApplication::palette());
}

} // namespace fringelight
