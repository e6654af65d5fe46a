// The list of studies that serve any kind of sample. A new one is its file, and a line here.
#include "engine/studies/autocorrelation.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/profiles.h"
#include "engine/studies/rocking.h"
#include "engine/studies/spots.h"

namespace fringelight {

std::vector<Study> commonStudies()
{
    const auto hasLattice = [](const Offers& offers) { return offers.lattice; };
    const auto hasSpots = [](const Offers& offers) { return offers.spots(); };
    return {
        {patternSubject, "Pattern", StudyForm::Drawing},
        {sampleSubject, "Sample", StudyForm::Drawing},
        {.name = cellSubject,
         .title = "Unit cell",
         .form = StudyForm::Drawing,
         .suits = hasLattice,
         .isOfLattice = true},
        {.name = ewaldSubject, .title = "Ewald sphere", .form = StudyForm::Reciprocal},
        {.name = constructionSubject, .title = "Ewald construction", .form = StudyForm::Reciprocal, .suits = hasSpots},
        {.name = planeSubject,
         .title = "Reciprocal plane",
         .form = StudyForm::Reciprocal,
         .suits = hasLattice,
         .keys = {"view.zone", "view.layer"}},
        {.name = stereogramSubject,
         .title = "Stereogram",
         .form = StudyForm::Reciprocal,
         .suits = hasSpots,
         .isOfLattice = true},
        magnifierStudy(),
        excitedStudy(),
        autocorrelationStudy(),
        cutStudy(),
        radialStudy(),
        rockingStudy(),
    };
}

const Study& study(const Subject& name)
{
    return *std::ranges::find(studies(), name, &Study::name);
}

} // namespace fringelight
