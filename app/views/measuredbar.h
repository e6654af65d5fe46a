// What there is to do with a measured image, above the pattern: give the crystal and fit it, compare, step through the
// frames, and calibrate with the ruler. It is there only while the scene has an image.
#pragma once

#include "app/controls/controlset.h"
#include "app/document/fitjob.h"
#include "app/document/results.h"

#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

namespace fringelight {

class MeasuredBar : public QWidget {
    Q_OBJECT

public:
    MeasuredBar(Document& document, Results& results, FitJob& fit);

    /// Starts the fit, or stops it.
    void toggleFit();

signals:
    void structureWanted();
    void refused(const QString& problem);

private:
    QWidget* makeCrystalRow();
    QWidget* makeCompareRow();
    QWidget* makeRulerRow();
    /// Returns whether the text is a cell, or is as it was.
    bool takeCell();
    void takeFrame(int frame);
    /// Gives `change` the point of the canvas that is under one end of the ruler.
    void useRuler(size_t end, const std::function<void(Scene&, const Experiment&, const Vector2&)>& change);
    bool tryEdit(const std::function<void(Scene&)>& change);
    void follow();

    Document& m_document;
    Results& m_results;
    FitJob& m_fit;
    ControlSet* m_controls;
    QLineEdit* m_cell;
    QPushButton* m_start;
    QLabel* m_activity;
    QSlider* m_frames;
    QSpinBox* m_frame;
    QWidget* m_crystalRow;
    QWidget* m_rulerRow;
};

} // namespace fringelight
