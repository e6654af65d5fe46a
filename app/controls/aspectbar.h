// The bar above the pattern, for a sample that has a field: where to look, and at what.
#pragma once

#include "app/controls/controlset.h"

namespace fringelight {

class AspectBar : public QWidget {
public:
    explicit AspectBar(Document& document);
};

} // namespace fringelight
