#include "app/controls/lessoncard.h"

#include "app/controls/controlset.h"
#include "app/controls/icons.h"
#include "app/controls/playbutton.h"
#include "engine/base/error.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace fringelight {
namespace {

QLabel* paragraph(const QString& name, const QString& text, bool bold = false)
{
    auto* label = new QLabel(text);
    label->setObjectName("lesson/" + name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setHidden(text.isEmpty());
    QFont font;
    font.setBold(bold);
    label->setFont(font);
    return label;
}

} // namespace

LessonCard::LessonCard(Document& document) : m_document(document)
{
    setObjectName("lesson");
    setFrameShape(StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&document, &Document::changed, this, &LessonCard::follow);
    hide();
}

void LessonCard::setPresenting(bool presenting)
{
    m_presenting = presenting;
    m_built.reset();
    follow();
}

void LessonCard::follow()
{
    const Scene& scene = m_document.scene();
    if (!m_built || m_built->first != scene.look.title || m_built->second != scene.look.lesson) {
        m_built = {scene.look.title, scene.look.lesson};
        rebuild();
    }
    showValues();
    m_foot->setVisible(m_document.isFinishedLesson());
    for (QToolButton* step : m_foot->findChildren<QToolButton*>())
        step->setVisible(m_document.path().isEmpty()); // only the built-in lessons have an order
}

void LessonCard::rebuild()
{
    const Scene& scene = m_document.scene();
    const Lesson& lesson = scene.look.lesson;
    if (m_content != nullptr)
        m_content->hide(); // which stops what plays
    delete m_content;
    m_sliders.clear();
    m_content = new QWidget(this);
    layout()->addWidget(m_content);
    setVisible(m_presenting || !lesson.text.isEmpty());

    auto* lines = new QVBoxLayout(m_content);
    lines->setSpacing(fontMetrics().height() / 3);
    lines->addWidget(paragraph("title", scene.look.title, true));
    lines->addWidget(paragraph("text", lesson.text));
    addSlider(lesson.slider, lesson.range);
    addSlider(lesson.secondSlider, lesson.secondRange);
    if (m_sliders.empty() && m_presenting)
        for (const QString& name : usualSliders(scene))
            addSlider(name, {});
    if (!lesson.toggle.isEmpty()) {
        auto* controls = new ControlSet(m_document, m_content);
        lines->addWidget(controls->make(parameter(lesson.toggle)));
        controls->refresh();
        connect(controls, &ControlSet::fileWanted, this, &LessonCard::fileWanted);
    }
    lines->addWidget(paragraph("try", lesson.task.isEmpty() ? "" : tr("Try: %1").arg(lesson.task)));

    m_foot = new QWidget;
    auto* again = new QPushButton(tr("Start over"));
    again->setObjectName("lesson/again");
    connect(again, &QPushButton::clicked, &m_document, &Document::revert, Qt::QueuedConnection);
    auto* foot = new QHBoxLayout(m_foot);
    foot->setContentsMargins({});
    for (const auto& [step, icon, tip] :
         {std::tuple{-1, "back", tr("The lesson before")}, {1, "next", tr("The next lesson")}}) {
        QToolButton* button = iconButton(QStringLiteral("lesson/") + icon, icon, tip);
        button->setIconSize(QSize(1, 1) * fontMetrics().height());
        connect(
            button, &QToolButton::clicked, this, [this, by = step] { emit lessonWanted(by); }, Qt::QueuedConnection);
        foot->addWidget(button);
    }
    foot->addStretch();
    foot->addWidget(again);
    lines->addWidget(m_foot);
    PlayButton::bindAll(*m_content, m_document);
}

void LessonCard::addSlider(const QString& name, const std::optional<std::array<double, 2>>& range)
{
    if (name.isEmpty())
        return;
    Slider& entry = m_sliders.emplace_back(Slider{sweptPart(name), sweptPart(name).row});
    Parameter& row = entry.row;
    if (range && (*range)[0] != (*range)[1]) {
        const auto within = [&](double end) { return std::clamp(end, row.limits.low, row.limits.high); };
        const auto [low, high] = std::minmax({within((*range)[0]), within((*range)[1])});
        row.slider = {within((*range)[0]), within((*range)[1])};
        row.logarithmic = row.logarithmic && low > 0.0 && high > 20.0 * low;
    }
    entry.slider = new NumberSlider(row, m_content);
    entry.slider->setEnabled(row.slider.low != row.slider.high);
    entry.box = new NumberBox(row, row.unit, m_content);
    auto* play = new PlayButton(*entry.slider, row, range ? 10.0 : row.playSeconds);
    const QString number = QString::number(m_sliders.size());
    for (const auto& [widget, part] :
         {std::pair<QWidget*, QString>{entry.slider, "slider"}, {entry.box, "box"}, {play, "play"}}) {
        widget->setObjectName("lesson/" + part + number);
        widget->setAccessibleName(entry.part.label());
    }
    entry.slider->setProperty("key", row.key);
    entry.slider->setToolTip("<p>" + row.help.toHtmlEscaped());

    const auto set = [this, &entry](double value) {
        try {
            m_document.edit([&](Scene& scene) { entry.part.set(scene, value); });
        } catch (const KeyError&) {
            showValues();
        }
    };
    connect(entry.slider, &NumberSlider::numberChosen, this, set);
    connect(entry.box, &NumberBox::valueChanged, this, set);
    auto* grid = new QGridLayout;
    grid->setSpacing(2);
    grid->addWidget(paragraph("name", entry.part.label(), true), 0, 0);
    grid->addWidget(entry.box, 0, 1, 1, 2);
    grid->addWidget(entry.slider, 1, 0, 1, 2);
    grid->addWidget(play, 1, 2);
    grid->setColumnStretch(0, 1);
    static_cast<QBoxLayout*>(m_content->layout())->addLayout(grid);
}

void LessonCard::showValues()
{
    for (const Slider& entry : m_sliders) {
        if (const std::optional<double> value = entry.part.get(m_document.scene())) {
            const QSignalBlocker silent(entry.box);
            entry.box->setValue(*value);
            entry.slider->showNumber(*value);
        }
    }
}

} // namespace fringelight
