#include "app/views/measuredbar.h"

#include "engine/base/text.h"
#include "engine/pipeline/editing.h"
#include "engine/studies/readout.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QRegularExpression>

namespace fringelight {
namespace {

QWidget* rowOf(const QList<QWidget*>& widgets, const QWidget* stretching)
{
    auto* row = new QWidget;
    auto* line = new QHBoxLayout(row);
    line->setContentsMargins({});
    for (QWidget* widget : widgets)
        line->addWidget(widget, widget == stretching ? 1 : 0);
    return row;
}

template <typename Widget>
Widget* called(const QString& name, const QString& tip, Widget* widget)
{
    widget->setObjectName("measurement/" + name);
    widget->setAccessibleName(tip);
    widget->setToolTip(tip);
    return widget;
}

/// From a, from a b c, or from all six. Throws KeyError.
Numbers cellOfText(const QString& text)
{
    Numbers numbers;
    for (const QString& word : text.split(QRegularExpression(R"((,(?!\d)|[\s;×xÅ°\[\]])+)"), Qt::SkipEmptyParts))
        for (const QString& part : word.count(',') > 1 ? word.split(',') : QStringList{word})
            numbers.push_back(toNumber(QString(part).replace(',', '.')).value_or(NAN));
    if (numbers.size() == 1)
        numbers.resize(3, numbers.front());
    if (numbers.size() == 3)
        numbers.resize(6, 90.0);
    if (numbers.size() != 6 || std::ranges::any_of(numbers, [](double number) { return std::isnan(number); }))
        throw KeyError("crystal.cell", "give a b c in Å, and then α β γ unless they are 90°, such as 78 78 37");
    return numbers;
}

} // namespace

MeasuredBar::MeasuredBar(Document& document, Results& results, FitJob& fit)
    : m_document(document), m_results(results), m_fit(fit), m_controls(new ControlSet(document, this)),
      m_cell(called("cell", tr("The unit cell: a b c in Å, and α β γ unless they are 90°"), new QLineEdit)),
      m_start(called("fit", tr("Find the crystal's orientation in the image (Ctrl+T)"), new QPushButton(tr("Fit")))),
      m_activity(new QLabel), m_frames(called("frames", tr("The image's frame"), new QSlider(Qt::Horizontal))),
      m_frame(called("frame", tr("The image's frame, counted from 0"), new QSpinBox)), m_crystalRow(makeCrystalRow()),
      m_rulerRow(makeRulerRow())
{
    setObjectName("measurement");
    setProperty("key", "fit.refine");
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(6, 3, 6, 3);
    rows->setSpacing(3);
    for (QWidget* row : {m_crystalRow, makeCompareRow(), m_rulerRow})
        rows->addWidget(row);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    hide();
    connect(&document, &Document::changed, this, &MeasuredBar::follow);
    connect(&results, &Results::changed, this, &MeasuredBar::follow);
    connect(&fit, &FitJob::activityChanged, this, [this](const QString& activity) {
        m_start->setText(activity.isEmpty() ? tr("Fit") : tr("Stop"));
        m_activity->setText(activity.isEmpty() ? "" : activity + "…");
    });
}

QWidget* MeasuredBar::makeCrystalRow()
{
    auto* structure = called("structure", tr("Take the crystal from a PDB, CIF, MTZ or .cell file"),
                             new QPushButton(tr("Structure…")));
    m_cell->setPlaceholderText(tr("Type its cell, such as 78 78 37, or drop its structure"));
    connect(m_cell, &QLineEdit::returnPressed, this, [this] {
        if (takeCell())
            m_fit.start();
    });
    connect(m_cell, &QLineEdit::editingFinished, this, &MeasuredBar::takeCell);
    connect(structure, &QPushButton::clicked, this, &MeasuredBar::structureWanted);
    connect(m_start, &QPushButton::clicked, this, &MeasuredBar::toggleFit);
    return rowOf({new QLabel(tr("Crystal")), m_cell, structure, m_start}, m_cell);
}

QWidget* MeasuredBar::makeCompareRow()
{
    Control* place = m_controls->make(parameter("measured.place"));
    place->findChild<QLabel*>()->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Crystal")) + 3);
    place->findChild<QComboBox*>()->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_frame->setKeyboardTracking(false);
    m_frame->setPrefix(tr("frame "));
    m_activity->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    connect(m_frames, &QSlider::valueChanged, this, &MeasuredBar::takeFrame);
    connect(m_frame, &QSpinBox::valueChanged, this, &MeasuredBar::takeFrame);
    return rowOf({place, m_controls->make(parameter("overlay.predicted")), m_frames, m_frame, m_activity}, m_activity);
}

QWidget* MeasuredBar::makeRulerRow()
{
    auto* center =
        called("center", tr("Take the ruler's end A as the beam centre"), new QPushButton(tr("A is the beam")));
    auto* spacing =
        called("spacing", tr("The known spacing at the ruler's end B, in Å. It sets the distance."), new QLineEdit);
    spacing->setPlaceholderText(tr("such as 3.135, then Enter"));
    connect(center, &QPushButton::clicked, this, [this] { useRuler(0, centerBeamAt); });
    connect(spacing, &QLineEdit::returnPressed, this, [this, spacing] {
        const double angstrom =
            toQuantity(spacing->text().replace(',', '.'), {{"", 1.0}, {"å", 1.0}, {"a", 1.0}, {"nm", 10.0}})
                .value_or(0.0);
        useRuler(2, [=](Scene& scene, const Experiment& experiment, const Vector2& point) {
            calibrateDistance(scene, experiment, point, angstrom);
        });
    });
    return rowOf({new QLabel(tr("Ruler")), center, new QLabel(tr("  B has the spacing (Å)")), spacing}, spacing);
}

bool MeasuredBar::tryEdit(const std::function<void(Scene&)>& change)
{
    try {
        m_document.edit(std::cref(change));
        emit refused({});
        return true;
    } catch (const InputError& error) {
        emit refused(withLabels(error.what()));
        return false;
    }
}

void MeasuredBar::useRuler(size_t end, const std::function<void(Scene&, const Experiment&, const Vector2&)>& change)
{
    const std::optional<std::array<double, 4>> ruler = m_document.scene().look.overlay.ruler;
    if (const Experiment* experiment = m_results.experiment(); experiment != nullptr && ruler)
        tryEdit([&](Scene& scene) {
            change(scene, *experiment, experiment->canvas->pointAt((*ruler)[end], (*ruler)[end + 1]));
        });
}

bool MeasuredBar::takeCell()
{
    if (!m_cell->isModified() && !m_cell->text().isEmpty())
        return true;
    if (m_cell->text().isEmpty() && sender() == m_cell)
        return false;
    const Parameter& row = parameter("crystal.cell");
    const bool isTaken = tryEdit([&](Scene& scene) {
        row.assign(scene, cellOfText(m_cell->text()));
        completeEdit(scene, row, m_results.experiment() != nullptr ? suggestions(*m_results.experiment()) : Scene());
    });
    m_cell->setModified(!isTaken);
    return isTaken;
}

void MeasuredBar::toggleFit()
{
    if (m_fit.isRunning())
        m_fit.stop();
    else if (takeCell())
        m_fit.start();
    else
        m_cell->setFocus();
}

/// The frames of a rotation follow one another, so the goniometer goes along.
void MeasuredBar::takeFrame(int frame)
{
    m_document.edit([frame](Scene& scene) {
        Goniometer& goniometer = scene.physics.goniometer;
        const int steps = frame - std::exchange(scene.look.measured.frame, frame);
        if (goniometer.rangeDeg != 0.0)
            goniometer.startDeg = roundedTo(std::fmod(goniometer.startDeg + steps * goniometer.rangeDeg, 360.0), 9);
    });
}

void MeasuredBar::follow()
{
    const Scene& scene = m_document.scene();
    setVisible(!scene.look.measured.file.isEmpty() && !scene.showsField());
    if (isHidden())
        return;
    m_crystalRow->setVisible(scene.offers().spots());
    m_rulerRow->setVisible(scene.look.overlay.ruler.has_value());
    const int frame = scene.look.measured.frame;
    const int last = std::max(m_results.findings().measuredFrames - 1, frame);
    const QSignalBlocker silentSlider(m_frames);
    const QSignalBlocker silentBox(m_frame);
    m_frames->setRange(0, last);
    m_frames->setValue(frame);
    m_frame->setRange(0, last);
    if (m_frame->value() != frame)
        m_frame->setValue(frame);
    m_frames->setVisible(last > 0);
    m_frame->setVisible(last > 0);

    const Experiment* experiment = m_results.experiment();
    if (m_cell->isModified() || experiment == nullptr || !experiment->scene.offers().lattice)
        return;
    const Value own = parameter("crystal.cell").field.get(scene);
    QStringList numbers;
    for (const double number : own == Value() ? experiment->structureFactors().cell : Coding<Cell>::decode(own))
        numbers << roundedText(number, 5);
    const bool isAwaited = parameter("crystal.constant_f").field.get(scene) == Value(Numbers{0.0});
    if (const QString text = isAwaited ? "" : numbers.join("  "); text != m_cell->text())
        m_cell->setText(text);
}

} // namespace fringelight
