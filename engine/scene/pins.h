// A pin is an earlier scene that is kept with the present one: to compare with, and as a panel of its figure.
#pragma once

#include "engine/scene/parameter.h"

namespace fringelight {

constexpr int mostPanels = 24;

/// Whether a key holds for a whole figure or window, so that a pin has none of its own.
bool isOfPage(const Parameter& row);

/// What is kept of a scene when it is pinned.
Scene pinOf(Scene scene);
/// A pin as it is shown: with the page's colours, fonts and the like.
Scene onPage(Scene pin, const Scene& page);

/// Gives a scene that has taken another's place that one's pins, and with them the figure that they are part of.
void keepPins(Scene& scene, const std::vector<Scene>& pins, const FigureSettings& figure);

/// From its file or its elements; empty if it has neither.
QString sampleName(const Scene& scene);

bool isRaw(const Scene& scene);
bool hasSeveralPanels(const Scene& scene);
/// The scene of each panel of a figure, in order. Throws KeyError if there are none, or too many.
std::vector<Scene> subfiguresOf(const Scene& scene);

/// For each scene, its caption or else what tells it from the others of its subject, such as "Cells 8".
QStringList distinctions(const std::vector<Scene>& scenes);

} // namespace fringelight
