// The table of reflections, which can be sorted, and in which a click picks a reflection.
#pragma once

#include "app/document/results.h"

#include <QSortFilterProxyModel>
#include <QTableView>

namespace fringelight {

class ReflectionModel;

class ReflectionView : public QTableView {
public:
    ReflectionView(Document& document, Results& results);

    /// That shows all its columns.
    int fullWidth() const;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void takeFindings();
    void pick(const QModelIndex& index, bool diffracts);

    Document& m_document;
    Results& m_results;
    ReflectionModel* m_table;
    QSortFilterProxyModel* m_sorted;
    bool m_following = false;
};

} // namespace fringelight
