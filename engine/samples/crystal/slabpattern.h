// The pattern of a slab. It takes ever more beams until a few directions no longer change, and then ever more
// directions until the discs and the precession are smooth; see docs/electrons.md.
#pragma once

#include "engine/samples/crystal/discs.h"
#include "engine/sampling/blochwaves.h"
#include "engine/studies/study.h"

namespace fringelight {

class SlabPattern : public Integration {
public:
    explicit SlabPattern(Compute& compute) : m_compute(compute), m_waves(compute), m_painter(compute) {}

    double firstPassMs(const Setup& setup, const Target& target, Quality quality) const override;
    void start(const Setup& setup, const DeviceTarget& target, Quality quality) override;
    Progress step() override;

    /// Of the last image.

    std::map<QString, double> statistics() const { return {{"beams", m_count}, {"directions", directionCount()}}; }

private:
    /// What the beams from one on add up to.
    struct Rest {
        double weight = 0.0;
        double share = 0.0;
        double landing = 0.0; ///< the share of those that reach the detector
    };

    std::span<const SlabBeam> chosen() const { return std::span(m_beams).first(m_count); }
    size_t directionCount() const { return size_t(m_side) * m_side * m_sweeps; }
    size_t countLeaving(double weight) const;
    static double errorOfRest(const Rest& rest, double scattered);
    void takeBeams(size_t count);
    void startProbes(size_t fewer, size_t count);
    bool beamsSuffice();
    void startGrid();
    void finishGrid();
    bool refineGrid(double ofDiscs, double ofSweep);

    Compute& m_compute;
    BlochWaves m_waves;
    DiscPainter m_painter;
    const Setup* m_setup = nullptr;
    const DeviceTarget* m_target = nullptr;
    Quality m_quality = Quality::Full;
    std::unique_ptr<Slab> m_slab;
    std::vector<SlabBeam> m_beams;
    std::vector<Rest> m_rests;
    size_t m_mostBeams = 0;
    size_t m_count = 0;
    bool m_choosesBeams = false;
    size_t m_fewer = 0; ///< beams, with which the probes are solved too
    double m_beamError = 0.0;
    int m_side = 1;      ///< of the grid over the cone
    size_t m_sweeps = 1; ///< tilts of the precession and the oscillation
    Progress m_progress;
};

/// Some beams' shares against the thickness.
Study thicknessStudy();

} // namespace fringelight
