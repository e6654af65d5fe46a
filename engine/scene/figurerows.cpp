// The keys of what is made for others to see: figures and lessons.
#include "engine/scene/rows.h"
#include "engine/scene/series.h"

namespace fringelight {
namespace {

using enum Placement;

QStringList switchNames()
{
    QStringList names;
    for (const Parameter& row : parameters())
        if ((row.field.kind == ValueType::Flag || row.field.kind == ValueType::Choice) && row.section() != "lesson" &&
            row.section() != "figure")
            names << row.key;
    return names;
}

QString cropObjection(const Value& value)
{
    const auto& edges = std::get<Numbers>(value);
    return edges[2] - edges[0] > 1e-7 && edges[3] - edges[1] > 1e-7
               ? ""
               : "it has no area; give [left, top, right, bottom], such as [0.25, 0.25, 0.75, 0.75]";
}

Table exportRows(const QStringList& subjects, const QStringList& titles)
{
    const auto member = [](auto pointer) { return field(&Scene::look, &Look::figure, pointer); };
    const Condition ofPattern{R"(figure.subject = "pattern")",
                              [](const Scene& scene) { return scene.look.figure.subject == patternSubject; }};
    const Condition isDrawn{"figure.raw = false",
                            [=](const Scene& scene) { return !ofPattern(scene) || !scene.look.figure.raw; }};
    const Condition isLaidOut = isDrawn && Condition{"figure.width_mm", [=](const Scene& scene) {
                                                         return !ofPattern(scene) || scene.look.figure.widthMm;
                                                     }};
    const Condition isFramed = ofPattern && isLaidOut;
    return {
        {.key = "figure.subject",
         .field = choiceAmong(subjects, member(&FigureSettings::subject), false),
         .label = "Subject",
         .help = "What a picture shows, and which curve a CSV file holds.",
         .choices = subjects,
         .choiceTitles = titles},
        {.key = "figure.width_mm",
         .field = member(&FigureSettings::widthMm),
         .label = "Width",
         .unit = "mm",
         .help = "The printed width; a journal's column is about 85 mm. Without it, a PNG of the pattern has just a "
                 "pixel for each of the detector's, and other figures are 85 mm wide.",
         .limits = {20, 2000},
         .slider = {40, 180},
         .switchable = true,
         .applies = isDrawn},
        {.key = "figure.dpi",
         .field = member(&FigureSettings::dpi),
         .label = "Resolution",
         .unit = "dpi",
         .help = "Of a PNG, and of the pattern within an SVG or PDF.",
         .limits = {30, 4800},
         .slider = {72, 1200},
         .logarithmic = true,
         .applies = isLaidOut},
        {.key = "figure.font_pt",
         .field = member(&FigureSettings::fontPt),
         .label = "Font size",
         .unit = "pt",
         .help = "The size of the text in print. Lines and marks grow with it.",
         .limits = {2, 200},
         .slider = {5, 16},
         .applies = isLaidOut},
        {.key = "figure.ground",
         .field = member(&FigureSettings::ground),
         .label = "Ground",
         .help = "White for paper, or dark for slides.",
         .choices = {"white", "dark"},
         .applies = isLaidOut},
        {.key = "figure.axes",
         .field = member(&FigureSettings::axes),
         .label = "Axes",
         .help = "The unit of the axes around the pattern. All but pixels count from the beam, rightwards and upwards, "
                 "and on a slice or a microscope's image are µm.",
         .choices = {"none", "pixels", "mm", "degrees", "reciprocal"},
         .choiceTitles = {"none", "pixels", "mm", "degrees", "reciprocal units"},
         .applies = isFramed},
        {.key = "figure.scale_bar",
         .field = member(&FigureSettings::scaleBar),
         .label = "Scale bar",
         .help = "A bar in the unit of the axes, or without axes in reciprocal units, as measured beside the beam.",
         .applies = isFramed && showsDetector},
        {.key = "figure.color_bar",
         .field = member(&FigureSettings::colorBar),
         .label = "Colour bar",
         .help = "The colour scale, beside the pattern.",
         .applies = isFramed},
        {.key = "figure.crop",
         .field = member(&FigureSettings::crop),
         .label = "Crop",
         .help = "The part of the pattern to show, as fractions of its width and height. The window offers the part "
                 "that is on screen.",
         .limits = {0, 1},
         .components = {"left", "top", "right", "bottom"},
         .switchable = true,
         .applies = ofPattern,
         .objection = cropObjection},
        {.key = "figure.raw",
         .field = member(&FigureSettings::raw),
         .label = "Raw 16-bit PNG",
         .help = "Grey values in proportion to the photons, pixel for pixel, for other programs to analyse.",
         .applies = ofPattern},
        {.key = "figure.frames_per_s",
         .field = member(&FigureSettings::framesPerS),
         .label = "Movie speed",
         .unit = "/s",
         .help = "How many frames of the series a movie shows in a second.",
         .limits = {0.1, 240},
         .slider = {1, 60},
         .logarithmic = true,
         .applies = isSeries},
    };
}

Table lessonRows(const QStringList& subjects, const QStringList& titles)
{
    const auto member = [](auto pointer) { return field(&Scene::look, &Look::lesson, pointer); };
    const auto slider = [&](const QString& key, const QString& label, QString Lesson::* name) -> Parameter {
        return {.key = key,
                .field = member(name),
                .label = label,
                .help = "A key that the lesson offers as a slider, such as crystal.cells or orientation.turn_deg[1].",
                .offers = sweepableNames,
                .objection = sweepObjection};
    };
    const auto range = [&](const QString& key, auto ends, QString Lesson::* name) -> Parameter {
        return {.key = key,
                .field = member(ends),
                .label = "From, to",
                .help = "The ends of that slider, in place of its usual ones.",
                .limits = {-1e36, 1e36},
                .components = {"left", "right"},
                .switchable = true,
                .applies = {"its slider", [=](const Scene& scene) { return !(scene.look.lesson.*name).isEmpty(); }}};
    };
    return {
        {.key = "lesson.text",
         .field = member(&Lesson::text),
         .label = "Text",
         .help = "A few sentences, shown under the scene's title. They make the scene a lesson.",
         .prose = true},
        {.key = "lesson.try",
         .field = member(&Lesson::task),
         .label = "Try",
         .help = "Something for the class to try or to find out.",
         .prose = true},
        slider("lesson.slider", "Slider", &Lesson::slider),
        range("lesson.range", &Lesson::range, &Lesson::slider),
        slider("lesson.second_slider", "Second slider", &Lesson::secondSlider),
        range("lesson.second_range", &Lesson::secondRange, &Lesson::secondSlider),
        {.key = "lesson.switch",
         .field = member(&Lesson::toggle),
         .label = "Switch",
         .help = "A key that the lesson offers as a tick or a list, such as crystal.powder or crystal.shape.",
         .offers = switchNames,
         .objection = [](const Value& value) -> QString {
             return switchNames().contains(std::get<QString>(value)) ? "" : "give one of " + switchNames().join(", ");
         }},
        {.key = "lesson.view",
         .field = choiceAmong(subjects, member(&Lesson::view), true),
         .label = "Beside it",
         .help = "The one view that is shown beside the pattern.",
         .choices = subjects,
         .choiceTitles = titles},
    };
}

} // namespace

Table figureRows(const QStringList& subjects, const QStringList& titles)
{
    return joined({exportRows(subjects, titles), lessonRows(subjects, titles)});
}

} // namespace fringelight
