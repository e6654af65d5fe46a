#include "app/figure/patternfigure.h"

#include "app/figure/colorbar.h"
#include "engine/base/error.h"
#include "engine/scene/series.h"

namespace fringelight {
namespace {

constexpr double paneGap = 0.5; // in lines

QString unitOf(const QString& title)
{
    return title.section('(', 1).chopped(1);
}

struct CanvasAxes {
    QString rightTitle;
    QString upTitle;
    /// At an x of the canvas or, for the upright axis, a y.
    std::function<double(double at, bool upright)> valueAt;
};

CanvasAxes pixelAxes()
{
    return {"across (pixels)", "down (pixels)", [](double at, bool /*upright*/) { return at; }};
}

CanvasAxes planeAxes(const Experiment& experiment)
{
    return {"across (µm)", "up (µm)", [&experiment](double at, bool upright) {
                const Vector2 um = experiment.fromMiddleUm({at, at});
                return upright ? -um.y() : um.x();
            }};
}

/// Values are those along the row and the column through the beam, or as near to it as the canvas goes.
CanvasAxes detectorAxes(const Experiment& experiment, AxisUnit unit)
{
    const Canvas& canvas = *experiment.canvas;
    const Box2 whole = canvas.bounds();
    const Vector2 beam = canvas.beam().value_or(whole.center());
    const Vector2 through = beam.cwiseMax(whole.min()).cwiseMin(whole.max());
    if (unit == AxisUnit::Millimeters) {
        const size_t panel = canvas.panelNear(through);
        const double pixelMm =
            (experiment.onPanel(panel, through + Vector2::UnitX()) - experiment.onPanel(panel, through)).norm();
        return {"across (mm)", "up (mm)",
                [=](double at, bool upright) { return pixelMm * (upright ? beam.y() - at : at - beam.x()); }};
    }
    const Vector3 ahead = canvas.rayAt(through);
    const auto twoThetaAt = [&canvas, through, middle = std::atan2(-ahead.x(), ahead.z())](double at, bool upright) {
        const Vector3 ray = canvas.rayAt(upright ? Vector2(through.x(), at) : Vector2(at, through.y()));
        return upright ? std::asin(ray.y()) : middle + std::remainder(std::atan2(-ray.x(), ray.z()) - middle, 2.0 * pi);
    };
    if (unit == AxisUnit::Degrees)
        return {"2θ (°)", "2θ (°)", [=](double at, bool upright) { return twoThetaAt(at, upright) / degree; }};
    const LengthUnit length = experiment.radiation().lengthUnit;
    const QString title = QStringLiteral("q = 1/d (%1⁻¹)").arg(length.name);
    return {title, title, [=, k = experiment.spectrum.meanK() * length.angstrom](double at, bool upright) {
                return 2.0 * k * std::sin(twoThetaAt(at, upright) / 2.0);
            }};
}

} // namespace

Box2 croppedPixels(const Canvas& canvas, const FigureSettings& figure)
{
    const auto [left, top, right, bottom] = figure.crop.value_or(std::array{0.0, 0.0, 1.0, 1.0});
    return {Vector2(canvas.pointAt(left + 1e-9, top + 1e-9).array().floor()),
            Vector2(canvas.pointAt(right - 1e-9, bottom - 1e-9).array().ceil())};
}

PatternFigure::PatternFigure(const Findings& findings, const Scene& scene, const Levels& levels, bool bare)
    : m_findings(findings), m_scene(scene),
      m_coloring{scene.look.view.colorMap, {scene.look.view, levels, findings.frame.experiment->legend}}, m_bare(bare),
      m_crop(croppedPixels(*findings.frame.experiment->canvas, scene.look.figure))
{
}

Viewport PatternFigure::viewportFor(const QRectF& window) const
{
    const Experiment& experiment = *m_findings.frame.experiment;
    const double scale = window.width() / m_crop.sizes().x();
    const QPointF corner = window.topLeft() - QPointF(scale * m_crop.min().x(), scale * m_crop.min().y());
    return {experiment, {corner, scale * toQSizeF(experiment.canvas->bounds().sizes())}, window};
}

std::pair<Axis, Axis> PatternFigure::axes(AxisUnit unit) const
{
    const Experiment& experiment = *m_findings.frame.experiment;
    const bool inColumn = experiment.canvas->panes.size() > 1; // such panels share no other measure
    CanvasAxes measure = pixelAxes();
    if (unit != AxisUnit::Pixels && !inColumn)
        measure = experiment.fillsPlane() ? planeAxes(experiment) : detectorAxes(experiment, unit);
    return {{measure.rightTitle, [at = measure.valueAt, crop = m_crop](
                                     double place) { return at(crop.min().x() + place * crop.sizes().x(), false); }},
            {measure.upTitle, [at = measure.valueAt, crop = m_crop](double place) {
                 return at(crop.max().y() - place * crop.sizes().y(), true);
             }}};
}

std::pair<QRectF, double> PatternFigure::layOut(double width, const QFont& font) const
{
    if (m_bare)
        return {{{0, 0}, toQSizeF(m_crop.sizes())}, m_crop.sizes().y()};
    const double line = QFontMetricsF(font).height();
    QMarginsF margins;
    if (m_scene.look.figure.axes != AxisUnit::None)
        margins = axesMargins(font, axes(m_scene.look.figure.axes).second);
    if (m_scene.look.figure.colorBar)
        margins = margins | QMarginsF(0.0, 0.6 * line, colorBarWidth(font), 0.6 * line);
    const double room = (width - margins.left() - margins.right() - (panes() - 1) * paneGap * line) / panes();
    if (room < 3.0 * line)
        throw KeyError("figure.font_pt",
                       "the text leaves no room for the pattern; give a smaller size, or a greater figure.width_mm");
    const QSizeF size = toQSizeF(m_crop.sizes()).scaled(room, 2.0 * width, Qt::KeepAspectRatio);
    return {{QPointF(margins.left(), margins.top()), size}, margins.top() + size.height() + margins.bottom()};
}

QString PatternFigure::caption(bool measured) const
{
    const Series& series = m_scene.series;
    QStringList parts;
    if (panes() > 1)
        parts << (measured ? "measured" : "simulated");
    if (!measured && !m_bare && series.frames > 1 && !series.sweep.isEmpty()) {
        const SweptPart swept = sweptPart(series.sweep);
        parts << (swept.label() + ' ' +
                  QString::number(sweepValue(series, m_findings.frame.experiment->frame), 'g', 4) + ' ' +
                  swept.row.unit)
                     .trimmed();
    }
    return parts.join(", ");
}

/// A scale bar is as the horizontal axis is beside the beam.
PaneLabels PatternFigure::labelsOf(bool measured) const
{
    const FigureSettings& figure = m_scene.look.figure;
    if (!figure.scaleBar || m_bare || !m_scene.showsDetector())
        return {caption(measured)};
    constexpr double step = 0.01;
    const Axis axis = axes(figure.axes == AxisUnit::None ? AxisUnit::Reciprocal : figure.axes).first;
    const double nearBeam = std::min(axis.placeOf(0.0), 1.0 - step);
    return {caption(measured), std::abs(axis.valueAt(nearBeam + step) - axis.valueAt(nearBeam)) / step,
            unitOf(axis.title)};
}

void PatternFigure::paintPane(QPainter& painter, const QRectF& window, double density, bool measured) const
{
    const QSize size = (window.size() * density).toSize().expandedTo({1, 1});
    const Picture& shown = measured ? *m_findings.measured : *m_findings.picture;
    const bool overMeasured = m_findings.measured && panes() == 1;
    QImage image = overMeasured ? colorize(*m_findings.measured, m_coloring.beneath(), m_crop, size)
                                : colorize(shown, m_coloring, m_crop, size);
    if (overMeasured)
        QPainter(&image).drawImage(0, 0, colorize(shown, m_coloring.veiled(), m_crop, size));
    painter.drawImage(window, image);

    Overlay overlay = m_scene.look.overlay;
    if (measured)
        overlay.magnifier.reset();
    paintOverlays(painter, viewportFor(window), overlay, m_findings, m_coloring, labelsOf(measured));
}

void PatternFigure::paint(QPainter& painter, double width, double density, const PenColors& colors) const
{
    QRectF window = layOut(width, painter.font()).first;
    for (int pane = 0; pane < panes(); ++pane) {
        if (pane > 0)
            window.translate(window.width() + (m_bare ? 0.0 : paneGap * lineHeight(painter)), 0.0);
        paintPane(painter, window, density, pane > 0);
        painter.setPen(penFor(painter, colors.text));
        if (m_scene.look.figure.axes != AxisUnit::None && !m_bare) {
            const auto [right, up] = axes(m_scene.look.figure.axes);
            paintAxes(painter, window, right, pane == 0 ? up : Axis());
        }
    }
    if (m_scene.look.figure.colorBar && !m_bare)
        paintColorBar(painter, {window.topRight(), QSizeF(colorBarWidth(painter.font()), window.height())},
                      m_coloring.map, m_coloring.transfer);
}

} // namespace fringelight
