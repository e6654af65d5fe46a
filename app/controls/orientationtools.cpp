#include "app/controls/orientationtools.h"

#include "app/controls/numberbox.h"
#include "engine/base/error.h"
#include "engine/studies/alignment.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace fringelight {
namespace {

QToolButton* toolButton(const QString& name, const QString& text, const QString& tip)
{
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return button;
}

} // namespace

OrientationTools::OrientationTools(Document& document, Results& results)
    : m_document(document), m_results(results), m_indices(new QLineEdit("1 1 0"))
{
    auto* lines = new QVBoxLayout(this);
    lines->setContentsMargins({});
    lines->setSpacing(3);
    steps = new QWidget;
    steps->setLayout(makeStepLine());
    steps->layout()->setContentsMargins({});
    auto* indexed = new QWidget;
    indexed->setLayout(makeIndexLine());
    indexed->layout()->setContentsMargins({});
    lines->addWidget(indexed);
    connect(&document, &Document::changed, this,
            [this, indexed, picked = document.scene().look.overlay.spot]() mutable {
                const Scene& scene = m_document.scene();
                if (isHidden() == scene.offers().orientation)
                    setHidden(!scene.offers().orientation);
                steps->setEnabled(scene.offers().orientation);
                if (indexed->isHidden() == scene.offers().spots())
                    indexed->setVisible(scene.offers().spots());
                if (std::exchange(picked, scene.look.overlay.spot) != scene.look.overlay.spot && picked)
                    m_indices->setText(indicesText(Miller(picked->data())));
            });
}

QLayout* OrientationTools::makeStepLine()
{
    static const Parameter stepRow{.limits = {1e-6, 180}};
    auto* step = new NumberBox(stepRow, "°");
    step->setObjectName("orientation/step");
    step->setValue(1.0);
    step->setToolTip(tr("How far each of the buttons turns the sample"));
    step->setAccessibleName(tr("Step"));
    step->setFixedWidth(step->minimumSizeHint().width() + 6);
    auto* line = new QHBoxLayout;
    line->setSpacing(2);
    line->addWidget(new QLabel(tr("Step ")));
    line->addWidget(step);
    for (int i = 0; i < 6; ++i) {
        const Vector3 axis = (i % 2 == 0 ? -1.0 : 1.0) * Vector3::Unit(i / 2);
        const QString name = (i % 2 == 0 ? "−" : "+") + QString(QChar('x' + i / 2));
        QToolButton* button = toolButton("orientation/" + name, name, tr("Turn one step about the lab's %1").arg(name));
        button->setAutoRepeat(true);
        line->addWidget(button, 1);
        connect(button, &QToolButton::clicked, this, [=, this] {
            m_document.edit([&](Scene& scene) {
                scene.physics.turnSample(Rotation(Eigen::AngleAxisd(step->value() * degree, axis)));
            });
        });
    }
    return line;
}

QLayout* OrientationTools::makeIndexLine()
{
    m_indices->setObjectName("orientation/indices");
    m_indices->setAccessibleName(tr("Indices"));
    m_indices->setToolTip(tr("Three indices, such as 1 -1 0: a direction [uvw] or a reflection hkl"));
    m_indices->setAlignment(Qt::AlignCenter);
    QToolButton* zone = toolButton("orientation/zone", tr("Zone axis"), tr("Put the direction [uvw] along the beam"));
    QToolButton* bragg =
        toolButton("orientation/diffract", tr("Diffract"), tr("Bring the reflection hkl into diffraction"));
    connect(zone, &QToolButton::clicked, this, [this] { align(true); });
    connect(m_indices, &QLineEdit::returnPressed, this, [this] { align(true); });
    connect(bragg, &QToolButton::clicked, this, [this] { align(false); });
    auto* line = new QHBoxLayout;
    line->setSpacing(2);
    line->addWidget(new QLabel(tr("Indices ")));
    line->addWidget(m_indices, 1);
    line->addWidget(zone);
    line->addWidget(bragg);
    return line;
}

void OrientationTools::align(bool atZone)
{
    const Experiment* experiment = m_results.experiment();
    if (experiment == nullptr || !experiment->scene.offers().spots())
        return;
    try {
        const Miller indices = parseIndices(m_indices->text());
        const Alignment alignment = atZone ? Alignment{turnToZone(*experiment, indices.cast<double>()), true}
                                           : alignReflection(*experiment, indices);
        const Rotation now = experiment->scene.physics.sampleRotation();
        const std::array given{indices[0], indices[1], indices[2]};
        // The scene keeps the indices, which then hold for any cell and energy, unless the goniometer would turn them
        // away.
        const bool keepsIndices = experiment->goniometer.middle().isApprox(Rotation::Identity());
        m_document.edit([&](Scene& scene) {
            if (keepsIndices)
                scene.physics.holderDeg = {};
            scene.physics.placeSample(keepsIndices ? now : alignment.turn * now);
            if (keepsIndices && atZone)
                scene.physics.orientation = {.zoneAxis = given};
            else if (keepsIndices)
                scene.physics.orientation.diffracting = given;
            if (!atZone)
                scene.look.overlay.spot = given;
        });
        emit refused(
            alignment.lands || keepsIndices
                ? ""
                : tr("%1 diffracts now, but misses the detector; move that closer, swing its arm or raise the energy")
                      .arg(indicesText(indices)));
    } catch (const InputError& error) {
        emit refused(error.what());
    }
}

} // namespace fringelight
