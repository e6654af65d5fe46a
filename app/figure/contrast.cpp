#include "app/figure/contrast.h"

namespace fringelight {

void SteadyContrast::follow(const Levels& goal, bool final)
{
    m_goal = goal;
    m_final = final;
    m_restSeconds = 0.0;
    if (m_levels.faint <= 0.0 || goal.faint <= 0.0) {
        m_levels = goal;
        return;
    }
    constexpr double slack = 2.0;
    const double shift = std::clamp(m_levels.faint, goal.faint / slack, goal.faint * slack) / m_levels.faint;
    m_levels = {m_levels.faint * shift, m_levels.bright * shift};
    m_levels.bright = std::clamp(m_levels.bright, goal.bright / 1e3, goal.bright * 1e3);
}

void SteadyContrast::advance(double seconds)
{
    if (isSettled())
        return;
    m_restSeconds += seconds;
    const bool resting = m_final && m_restSeconds > 0.15; // on a fast device, every picture of a drag is final
    const double share = 1.0 - std::exp(-seconds / (resting ? 0.08 : 1.5));
    const double faint = std::log(m_goal.faint / m_levels.faint);
    const double bright = std::log(m_goal.bright / m_levels.bright);
    m_levels = {m_levels.faint * std::exp(share * faint), m_levels.bright * std::exp(share * bright)};
    if (std::max(std::abs(faint), std::abs(bright)) < 0.05)
        m_levels = m_goal;
}

} // namespace fringelight
