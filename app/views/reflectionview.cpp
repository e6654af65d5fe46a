#include "app/views/reflectionview.h"

#include "app/figure/reflectiontable.h"
#include "engine/scene/parameter.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace fringelight {

class ReflectionModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const Curve& table() const { return m_table; }

    void setTable(const Curve& table)
    {
        const bool isResized = table.x.size() != m_table.x.size();
        if (isResized)
            beginResetModel();
        m_table = table;
        if (isResized)
            endResetModel();
        else if (!table.x.empty()) // which keeps the place in it
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

    int rowCount(const QModelIndex& /*parent*/) const override { return int(m_table.x.size()); }
    int columnCount(const QModelIndex& /*parent*/) const override { return 1 + int(tableHeadings().size()); }

    QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override
    {
        const QStringList meanings{
            tr("Miller indices"),
            tr("Spacing of the planes"),
            tr("Scattering angle"),
            tr("Structure factor: in electrons for X-rays, in Å for electrons, in fm for neutrons"),
            tr("Phase of the structure factor"),
            tr("Multiplicity"),
            tr("Intensity of the powder line, the strongest being 100")};
        if (role == Qt::ToolTipRole)
            return meanings.value(section);
        return role == Qt::DisplayRole ? QStringList{"hkl", "d (Å)", "2θ (°)", "|F|", "φ (°)", "m", "I"}.value(section)
                                       : QVariant();
    }

    /// Qt::UserRole is what a column is sorted by.
    QVariant data(const QModelIndex& index, int role) const override
    {
        const Miller hkl = indicesInRow(m_table, index.row());
        if (role == Qt::DisplayRole)
            return index.column() == 0 ? indicesLabel(hkl) : tableText(m_table, index.row(), index.column() - 1);
        if (role == Qt::UserRole)
            return index.column() == 0 ? hkl.cast<double>().dot(Vector3(1e8, 1e4, 1.0))
                                       : tableValue(m_table, index.row(), index.column() - 1);
        return {};
    }

private:
    Curve m_table;
};

namespace {

/// For the bars over negative indices.
class TypesetCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        if (isChosen)
            painter->fillRect(option.rect, option.palette.color(QPalette::Active, QPalette::Highlight));
        painter->setPen(option.palette.color(QPalette::Active, isChosen ? QPalette::HighlightedText : QPalette::Text));
        painter->setFont(option.font);
        drawAnchored(*painter, QPointF(option.rect.right() - 3, QRectF(option.rect).center().y() + 1),
                     index.data().toString(), {1.0, 0.5});
    }
};

} // namespace

ReflectionView::ReflectionView(Document& document, Results& results)
    : m_document(document), m_results(results), m_table(new ReflectionModel(this)),
      m_sorted(new QSortFilterProxyModel(this))
{
    setObjectName("reflections");
    m_sorted->setSourceModel(m_table);
    m_sorted->setSortRole(Qt::UserRole);
    setModel(m_sorted);
    setItemDelegate(new TypesetCell(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setFrameShape(NoFrame);
    setAlternatingRowColors(true);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("000.00"));
    horizontalHeader()->setHighlightSections(false);
    setSortingEnabled(true);
    sortByColumn(-1, Qt::AscendingOrder);
    setToolTip(tr("Click a heading to sort, a row to pick that reflection; double-click to turn it into diffraction"));
    connect(&results, &Results::found, this, &ReflectionView::takeFindings);
    connect(&results, &Results::staleChanged, viewport(), qOverload<>(&QWidget::update));
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& rows) { pick(rows.indexes().value(0), false); });
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) { pick(index, true); });
}

int ReflectionView::fullWidth() const
{
    return 7 * fontMetrics().horizontalAdvance("0000.00") + 18;
}

void ReflectionView::showEvent(QShowEvent* /*event*/)
{
    m_results.setSubject(this, reflectionsSubject);
    takeFindings();
}

void ReflectionView::hideEvent(QHideEvent* /*event*/)
{
    m_results.setSubject(this, {});
}

void ReflectionView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    QPainter painter(viewport());
    painter.drawText(viewport()->rect().adjusted(10, 0, -10, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     withLabels(m_table->table().absence));
    if (m_results.isStale())
        painter.fillRect(viewport()->rect(), faded(palette().color(QPalette::Base), 0.6));
}

void ReflectionView::takeFindings()
{
    const auto* table = m_results.findings().get<Curve>(reflectionsSubject);
    if (table == nullptr || !isVisible() || !m_results.isCurrent())
        return;
    const QScopedValueRollback following(m_following, true);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 5 / 4);
    m_table->setTable(*table);
    if (table->mark) {
        const QModelIndex row = m_sorted->mapFromSource(m_table->index(int(*table->mark), 0));
        setCurrentIndex(row);
        scrollTo(row);
    } else if (m_document.scene().offers().spots()) {
        clearSelection();
    }
}

void ReflectionView::pick(const QModelIndex& index, bool diffracts)
{
    if (m_following || !index.isValid() || !m_document.scene().offers().spots() || m_results.experiment() == nullptr)
        return;
    const Miller hkl = indicesInRow(m_table->table(), m_sorted->mapToSource(index).row());
    const Rotation now = m_results.experiment()->scene.physics.sampleRotation();
    m_document.edit([&](Scene& scene) {
        scene.look.overlay.spot = {hkl[0], hkl[1], hkl[2]};
        if (diffracts) {
            scene.physics.holderDeg = {};
            scene.physics.placeSample(scene.physics.goniometer.middle() * now);
            scene.physics.orientation.diffracting = scene.look.overlay.spot;
        }
    });
}

} // namespace fringelight
