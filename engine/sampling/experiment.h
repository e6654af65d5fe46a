// A setup together with where it came from and what there is to say of it, and an image of that.
#pragma once

#include "engine/base/error.h"
#include "engine/sampling/integration.h"
#include "engine/scene/scene.h"
#include "engine/structure/powderlines.h"
#include <map>

namespace fringelight {

/// What the values of a picture are.
struct Legend {
    enum class Range { Positive, Signed, Cyclic };

    QString title = "photons per pixel";
    QString unit = "photons";
    Range range = Range::Positive;
    bool inColor = false; ///< whether each value carries a hue, as viewColor in kernels/sampling/field.cl packs it

    bool operator==(const Legend&) const = default;
};

/// A request, resolved.
struct Experiment : Setup {
    Scene scene; ///< with this frame's own values
    int frame = 0;
    double nominalEnergyEv = 0.0;
    double energyEv = 0.0;                          ///< the same with this frame's jitter
    std::shared_ptr<const Canvas> canvas;           ///< how the target is laid out in a picture
    std::shared_ptr<const PowderLines> secondPhase; ///< of exposure.powder
    struct {
        double distanceMm = 0.0;
        std::array<double, 2> beamCenterPx{};
    } unplaced;                      ///< of the detector as its file or its panels have it
    std::optional<Cell> indexedCell; ///< of orientation.file
    Legend legend;
    std::vector<Note> notes;
    std::map<QString, QString> understood; ///< of the file that each key names

    /// Takes in what the reader of that key's file has said.
    void hear(const QString& key, const Report& report)
    {
        understood[key] = report.understood;
        add(report.notes);
    }
    void add(const std::vector<Note>& more) { notes.insert(notes.end(), more.begin(), more.end()); }

    /// The place in the lab that is drawn at a point of the canvas: on a panel's plane in mm, or on the Plane in µm.
    Vector3 onPanel(size_t panel, const Vector2& point) const
    {
        return detector->panels[panel].toLab() * canvas->positionOn(panel, point).homogeneous();
    }
    Vector3 onPlane(const Vector2& point) const { return plane.at(canvas->positionOn(0, point)); }
    /// How far that is from the Plane's middle, rightwards and downwards.
    Vector2 fromMiddleUm(const Vector2& point) const { return plane.fromMiddleUm(canvas->positionOn(0, point)); }
};

/// What is known of the image that a renderer holds.
struct Frame {
    Request request;
    std::shared_ptr<const Experiment> experiment;
    int binning = 1; ///< a draft has pixels this many times as wide
    Progress progress;
    double deviceMs = 0.0; ///< the device's time so far, drafts included
};

} // namespace fringelight
