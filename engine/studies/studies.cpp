// The list of studies that serve any kind of sample. A new one is its file, and a line here.
#include "engine/studies/autocorrelation.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/profiles.h"
#include "engine/studies/rocking.h"
#include "engine/studies/spots.h"

namespace fringelight {

std::vector<Study> commonStudies()
{
    return {
        {patternSubject, "Pattern", StudyForm::Drawing},
        {sampleSubject, "Sample", StudyForm::Drawing},
        {ewaldSubject, "Ewald sphere", StudyForm::Drawing},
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
