// The levels of a picture that keeps changing, in a drag or a movie.
#pragma once

#include "engine/detector/picture.h"

namespace fringelight {

/// Automatic contrast that does not flicker. Spots wink in and out as a crystal turns, and a draft's are fainter than
/// the final ones, so the span of the levels follows only slowly. A change of size or fluence moves the faint level by
/// decades, which is followed at once. When the image is final, the levels glide to exactly its own.
class SteadyContrast {
public:
    const Levels& levels() const { return m_levels; }
    bool isSettled() const { return m_levels == m_goal; }

    /// The next picture is of something else, and gets its own levels at once.
    void reset() { m_levels = {}; }
    void follow(const Levels& goal, bool final);
    void advance(double seconds);

private:
    Levels m_levels;
    Levels m_goal;
    double m_restSeconds = 0.0; ///< since a final picture came
    bool m_final = false;
};

} // namespace fringelight
