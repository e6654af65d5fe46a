// Apertures against their closed forms.
#include "engine/io/maskfile.h"
#include "engine/radiation/color.h"
#include "engine/samples/aperture/settings.h"
#include "tests/support/fixtures.h"

#include <QImage>

#include <bit>

namespace fringelight {
namespace {

constexpr double lambdaUm = 0.5;

Scene apertureScene(const QStringList& settings)
{
    return with(sceneOf(ApertureSettings()),
                QStringList{"beam.wavelength_nm=500", "detector.pixels=[48,32]", "detector.pixel_mm=0.41",
                            "detector.distance_mm=100", "detector.beam_center_px=[20.5,12.5]"} +
                    settings);
}

double sincOf(double x)
{
    return x == 0.0 ? 1.0 : std::sin(pi * x) / (pi * x);
}

/// cos θ/λ times a transform, which takes q in the screen's plane in µm⁻¹.
FieldImage closedForm(const Scene& scene, const std::function<std::complex<double>(const Vector2&)>& transform)
{
    const Experiment experiment = resolved(scene);
    const Panel& panel = experiment.detector->panels.front();
    FieldImage field;
    for (int s = 0; s < panel.height; ++s) {
        for (int f = 0; f < panel.width; ++f) {
            const Vector3 ray = panel.at(f + 0.5, s + 0.5).normalized();
            const Vector3 q = experiment.rotation.transpose() * (ray - Vector3::UnitZ()) / lambdaUm;
            field.push_back(std::abs(ray.dot(experiment.rotation.col(2))) / lambdaUm * transform(q.head<2>()));
        }
    }
    return field;
}

std::complex<double> waveAt(const Vector2& q, const Vector2& place)
{
    return std::polar(1.0, 2.0 * pi * q.dot(place));
}

Vector3 hueOf(float packed)
{
    const auto bits = std::bit_cast<uint32_t>(packed);
    return Vector3(bits >> 10U & 31U, bits >> 5U & 31U, bits & 31U) / 31.0;
}

class TestAperture : public QObject {
    Q_OBJECT

private slots:
    void slitsAreSincsTimesASumOverSlits()
    {
        for (const auto& [shape, count] : {std::pair{"slit", 1}, {"double_slit", 2}, {"grating", 7}, {"grating", 4}}) {
            const Scene scene =
                apertureScene({QStringLiteral("aperture.shape=") + shape, withNumbers("aperture.slits=%1", count),
                               "aperture.width_um=9", "aperture.length_um=21", "aperture.spacing_um=25",
                               "orientation.turn_deg=[10,25,15]"});
            const FieldImage truth = closedForm(scene, [slits = count](const Vector2& q) {
                std::complex<double> sum;
                for (int i = 0; i < slits; ++i)
                    sum += waveAt(q, {25.0 * (i - (slits - 1) / 2.0), 0.0});
                return 9.0 * 21.0 * sincOf(9.0 * q.x()) * sincOf(21.0 * q.y()) * sum;
            });
            QCOMPARE_LT(relativeError(renderField(scene).front(), truth), 1e-4);
        }
    }

    void aCircleOnALatticeIsAirysTimesTheLatticeSum()
    {
        const Scene scene = apertureScene({"aperture.shape=circle", "aperture.width_um=22", "aperture.repeat=[2,3]",
                                           "aperture.lattice_um=[30,41]", "aperture.lattice_angle_deg=120"});
        const FieldImage truth = closedForm(scene, [](const Vector2& q) {
            const double z = std::max(pi * 22.0 * q.norm(), 1e-9);
            std::complex<double> sum;
            for (const double a : {-0.5, 0.5})
                for (const double b : {-1.0, 0.0, 1.0}) // rightwards is −x
                    sum += waveAt(q, {-30.0 * a + 20.5 * b, 41.0 * std::sin(120.0 * degree) * b});
            return pi * 11.0 * 11.0 * 2.0 * std::cyl_bessel_j(1.0, z) / z * sum;
        });
        QCOMPARE_LT(relativeError(renderField(scene).front(), truth), 1e-4);
    }

    void anyDrawingIsTheSumOverItsPixels()
    {
        Random random(5);
        for (int round = 0; round < 6; ++round) {
            Mask mask{1 + int(random.uniform(0, 16)), 1 + int(random.uniform(0, 16))};
            for (int i = 0; i < mask.width * mask.height; ++i)
                mask.transmission.push_back(i == 0 || random.uniform() < 0.4 ? 1.0F : 0.0F);
            Scene scene = apertureScene({"aperture.width_um=50"});
            scene.physics.sample.as<ApertureSettings>().drawing = drawingText(mask);
            QVERIFY(parseScene(sceneText(scene, scratchPath("a.toml")), scratchPath("a.toml")).scene == scene);
            const double pixel = 50.0 / mask.width;
            const FieldImage truth = closedForm(scene, [&](const Vector2& q) {
                std::complex<double> sum;
                for (int y = 0; y < mask.height; ++y)
                    for (int x = 0; x < mask.width; ++x)
                        sum += double(mask.at(x, y)) *
                               waveAt(q, -pixel * Vector2(x + 0.5 - mask.width / 2.0, y + 0.5 - mask.height / 2.0));
                return pixel * pixel * sincOf(pixel * q.x()) * sincOf(pixel * q.y()) * sum;
            });
            QCOMPARE_LT(relativeError(renderField(scene).front(), truth), 5e-4);
        }
    }

    void aPictureIsItsDrawing()
    {
        QImage image(3, 2, QImage::Format_RGB32);
        image.fill(Qt::black);
        image.setPixel(0, 0, 0xffffffff);
        image.setPixel(2, 1, 0xffffffff);
        QVERIFY(image.save(scratchPath("mask.png")));
        QCOMPARE(roleOf(scratchPath("mask.png")), FileRole::Mask);
        QCOMPARE(renderField(apertureScene({"aperture.picture=" + scratchPath("mask.png")})),
                 renderField(apertureScene({"aperture.drawing='.## ##.'", "aperture.negative=true"})));
        VERIFY_CONTAINS(refusal([] { apertureScene({"aperture.drawing='.## #.'"}); }), "its row 2 must have 3");
        VERIFY_CONTAINS(refusal([] { resolved(apertureScene({"aperture.picture=" + writeFile("no.png", "text")})); }),
                        "cannot be read as a picture");
    }

    void whatPassesTheOpeningReachesTheDetector()
    {
        const Scene scene = apertureScene({"aperture.shape=circle", "aperture.width_um=100", "beam.fluence_per_m2=1e12",
                                           "detector.pixels=96", "detector.beam_center_px=[48,48]"});
        // Rayleigh's encircled energy lacks 2/(πz) far out, and the square reaches 1.11 times its half side on average.
        const double z = pi * 100.0 / lambdaUm * 0.193 * 1.11;
        COMPARE_WITHIN(total(render(scene).data), pi * 50.0 * 50.0 * (1.0 - 2.0 / (pi * z)), 0.003);
    }

    void daylightIsWhiteAndAGratingSpreadsIt()
    {
        Vector3 white = Vector3::Zero();
        for (const Band& line : whiteLight(6500.0).lines(100))
            white += line.weight * linearRgbOf(line.k);
        QCOMPARE_LT((white.array() - 1.0).abs().maxCoeff(), 0.08);

        const Scene scene = apertureScene({"aperture.shape=grating", "aperture.slits=30", "aperture.width_um=2",
                                           "aperture.spacing_um=10", "aperture.length_um=5", "beam.white_kelvin=6500",
                                           "view.true_color=true", "detector.pixel_mm=0.25"});
        const Findings findings = studied(scene);
        const auto hueAt = [&](double nm) { // in the first order
            return hueOf(findings.picture->at({20.5 + 100.0 * std::tan(std::asin(nm / 10000.0)) / 0.25, 12.5}));
        };
        QCOMPARE_GT(hueAt(0.0).minCoeff(), 0.7);
        for (const auto& [nm, channel] : {std::pair{630.0, 0}, {530.0, 1}, {450.0, 2}}) {
            QCOMPARE(hueAt(nm)[channel], 1.0);
            QCOMPARE_LT(hueAt(nm).sum(), 1.6);
        }
    }

    void whatMisleadsIsSaid()
    {
        VERIFY_CONTAINS(textOf(resolved(apertureScene({"aperture.repeat=3", "aperture.lattice_um=50"})).notes),
                        "warning: The copies");
        VERIFY_CONTAINS(textOf(resolved(apertureScene({"aperture.width_um=0.4"})).notes), "scalar theory");
        QCOMPARE_LT(rootError(render(apertureScene({"aperture.spacing_um=10"})).data,
                              render(apertureScene({"aperture.shape=slit", "aperture.width_um=30"})).data),
                    1e-4);
    }
};

const bool enrolledAperture = enroll<TestAperture>("aperture");

} // namespace
} // namespace fringelight

#include "test_aperture.moc"
