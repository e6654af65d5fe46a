// The bar above the pattern, for a sample that has a field: where to look, and at what.
#pragma once

#include "app/document/document.h"

#include <QWidget>

namespace fringelight {

class AspectBar : public QWidget {
public:
    explicit AspectBar(Document& document);
};

} // namespace fringelight
