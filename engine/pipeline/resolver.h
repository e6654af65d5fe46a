// From a request to an experiment: reads its files, and settles its defaults.
#pragma once

#include "engine/base/memo.h"
#include "engine/io/formats.h"
#include "engine/samples/kind.h"

namespace fringelight {

/// It keeps what it read and derived for the last request; a copy starts with the same. It needs no device.
class Resolver {
public:
    /// May take seconds for a large structure. Throws InputError.
    Experiment resolve(const Request& request);
    /// The experiment with a slightly outdated sample, if that is at hand and the true one would take long.
    std::optional<Experiment> provisional(const Request& request);

    /// Just the beam and the detector, which is quick.
    Experiment withoutSample(const Request& request);

private:
    /// The source of one kind, which is dropped with all that it holds when another kind comes.
    class Source {
    public:
        Source() = default;
        Source(const Source& other) : m_kind(other.m_kind), m_source(other.m_source ? other.m_source->clone() : nullptr)
        {
        }
        Source& operator=(Source other) noexcept
        {
            m_kind = other.m_kind;
            m_source = std::move(other.m_source);
            return *this;
        }

        SpecimenSource& of(const Kind& kind)
        {
            if (m_kind != &kind)
                m_source = kind.makeSource();
            m_kind = &kind;
            return *m_source;
        }

    private:
        const Kind* m_kind = nullptr;
        std::unique_ptr<SpecimenSource> m_source;
    };

    const Geometry& geometry(const QString& path);
    void addSpectrum(Experiment& experiment);
    void addSecondPhase(Experiment& experiment);
    void takeIndexedCrystal(Experiment& experiment);
    Experiment finished(Experiment experiment);

    Source m_source;
    Memo<FileStamp, Geometry> m_geometry;
    Memo<FileStamp, std::vector<Matrix3>> m_lattices;
    Memo<FileStamp, std::shared_ptr<const Structure>> m_powder;
    Memo<std::tuple<FileStamp, double, const Radiation*>, std::shared_ptr<const PowderLines>> m_secondPhase;
    Memo<std::pair<FileStamp, const Radiation*>, SpectrumFile> m_spectrum;
    Memo<std::pair<DetectorSettings, FileStamp>, std::shared_ptr<const Detector>> m_detector;
    Memo<std::tuple<std::shared_ptr<const Detector>, Plane, Flip>, std::shared_ptr<const Canvas>> m_canvas;
};

} // namespace fringelight
