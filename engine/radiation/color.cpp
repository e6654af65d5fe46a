// The CIE 1931 observer is the fit of Wyman, Sloan and Shirley, J. Comput. Graph. Tech. 2 (2), 1 (2013).
#include "engine/radiation/color.h"

#include "engine/base/units.h"

namespace fringelight {

Spectrum whiteLight(double kelvin)
{
    constexpr double secondRadiationConstant = 1.438776877e8; // hc/k_B, in Å·K
    constexpr int bins = 340;
    constexpr double red = kOfNm(730.0);
    constexpr double violet = kOfNm(390.0);
    Band band{.k = (red + violet) / 2.0, .width = violet - red};
    for (int i = 0; i < bins; ++i) {
        const double k = std::lerp(red, violet, (i + 0.5) / bins);
        band.profile.push_back(k * k / std::expm1(secondRadiationConstant * k / kelvin));
    }
    return normalizedSpectrum({band});
}

Vector3 linearRgbOf(double k)
{
    constexpr double daylightLuminance = 0.32; // of its mean photon, in the units below
    const double nm = wavelengthNm(k);
    const auto lobe = [nm](double peak, double below, double above) {
        return std::exp(-0.5 * std::pow((nm - peak) / (nm < peak ? below : above), 2));
    };
    const Vector3 xyz(1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) -
                          0.065 * lobe(501.1, 20.4, 26.2),
                      0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
                      1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8));
    const Matrix3 toRgb{{3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    return toRgb * xyz * (555.0 / nm) / daylightLuminance; // the eye weighs energy, not photons
}

} // namespace fringelight
