// A lesson's title, text and sliders. In a presentation, a scene without a lesson gets the usual sliders.
#pragma once

#include "app/controls/numberbox.h"
#include "app/controls/numberslider.h"
#include "app/document/document.h"
#include "engine/scene/series.h"

#include <QFrame>

#include <list>

namespace fringelight {

class LessonCard : public QFrame {
    Q_OBJECT

public:
    explicit LessonCard(Document& document);

    void setPresenting(bool presenting);

signals:
    void fileWanted(const fringelight::Parameter& parameter, const QString& builtin);
    /// The lesson so many places further on.
    void lessonWanted(int step);

private:
    struct Slider {
        SweptPart part;
        Parameter row; ///< with the lesson's own range
        NumberSlider* slider = nullptr;
        NumberBox* box = nullptr;
    };

    void follow();
    void rebuild();
    void addSlider(const QString& name, const std::optional<std::array<double, 2>>& range);
    void showValues();

    Document& m_document;
    bool m_presenting = false;
    std::optional<std::pair<QString, Lesson>> m_built;
    std::list<Slider> m_sliders;
    QWidget* m_content = nullptr;
    QWidget* m_foot = nullptr;
};

} // namespace fringelight
