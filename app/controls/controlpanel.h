#pragma once

#include "app/controls/control.h"
#include "app/document/document.h"
#include "app/views/spectrumplot.h"
#include "engine/render/engine.h"

#include <QScrollArea>

namespace fringelight {

/// A control for each row of the parameter table, in sections whose rarer settings are folded away.
class ControlPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit ControlPanel(Document& document, QWidget* parent = nullptr);

    /// Takes from a picture what the scene alone does not say, such as the cell.
    void setShown(const Shown& shown);

    QSize sizeHint() const override;

signals:
    void fileWanted(const fringelight::Parameter& parameter, const QString& builtin);
    void refused(const QString& problem);

private:
    QWidget* makeSection(const QString& title, const QStringList& headings);
    void apply(const Parameter& parameter, const Value& value);
    void refresh();

    Document& m_document;
    SpectrumPlot* m_spectrum;
    QMap<QString, Control*> m_controls;
    Scene m_suggested; ///< for keys that the scene lacks, what the last picture was made with
};

} // namespace fringelight
