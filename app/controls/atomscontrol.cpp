#include "app/controls/atomscontrol.h"

#include "app/controls/icons.h"
#include "engine/base/text.h"
#include "engine/structure/sites.h"
#include "engine/structure/symmetry.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace fringelight {
namespace {

constexpr int sliderSteps = 600; // which has halves, thirds and eighths
constexpr int columnOfB = 5;

double sliderEnd(int column)
{
    return column == columnOfB ? 12.0 : 1.0;
}

/// Such as 0.25, 0,25 or 1/4.
std::optional<double> fractionOf(QString text)
{
    const QStringList parts = text.replace(',', '.').replace(u'−', '-').remove(' ').split('/');
    const std::optional<double> above = toNumber(parts.front());
    const std::optional<double> below = toNumber(parts.value(1, "1"));
    return above && below && *below != 0.0 && parts.size() <= 2 ? std::optional(*above / *below) : std::nullopt;
}

std::vector<AtomSite> sitesIn(const Scene& scene)
{
    return Coding<std::vector<AtomSite>>::decode(parameter("crystal.atoms").field.get(scene));
}

Structure structureIn(const Scene& scene)
{
    const Parameter& group = parameter("crystal.space_group");
    const Cell cell = Coding<Cell>::decode(parameter("crystal.cell").field.get(scene));
    const QString name = Coding<QString>::decode(group.field.get(scene));
    return structureOfSites(cell, name.isEmpty() ? Symmetry() : spaceGroup(name, cell, group.key), sitesIn(scene));
}

/// Lists every atom of the cell, in P 1.
void spellOut(Scene& scene)
{
    parameter("crystal.atoms")
        .assign(scene, Coding<std::vector<AtomSite>>::encode(sitesOf(expanded(structureIn(scene))).sites));
    parameter("crystal.space_group").assign(scene, QStringLiteral("P 1"));
}

} // namespace

AtomsControl::AtomsControl(const Parameter& row)
    : Control(row),
      m_begin(named(iconButton({}, "edit", tr("Move, add or change atoms, the cell or the space group")), "edit")),
      m_table(named(new QTableWidget(0, row.field.count), "table")), m_sliderName(new QLabel),
      m_slider(named(new QSlider(Qt::Horizontal), "slider")),
      m_remove(named(iconButton({}, "remove", tr("Remove this atom")), "remove"))
{
    m_begin->setText(tr("Edit the atoms"));
    m_begin->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    static_cast<QBoxLayout*>(layout())->addWidget(m_begin, 0, Qt::AlignRight);
    m_table->setHorizontalHeaderLabels({tr("Atom"), "x", "y", "z", tr("Occ."), tr("B (Å²)")});
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setMinimumSectionSize(1);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_table->setToolTip(tr("Click a number and type another, such as 0.25 or 1/3; or drag an atom in the unit cell"));
    layout()->addWidget(m_table);
    m_tools = makeTools();
    layout()->addWidget(m_tools);
    connect(m_begin, &QToolButton::clicked, this, [this] { emit edited(m_atoms); });
    connect(m_table, &QTableWidget::itemChanged, this, [this](QTableWidgetItem* item) { takeCell(*item); });
    connect(m_table, &QTableWidget::currentCellChanged, this, &AtomsControl::showSlider);
}

QWidget* AtomsControl::makeTools()
{
    QToolButton* add = named(iconButton({}, "add", tr("Add an atom")), "add");
    QToolButton* spell = named(new QToolButton, "spellOut");
    spell->setText(tr("To P 1"));
    spell->setToolTip(tr("List every atom of the cell, so that each can be changed by itself"));
    m_slider->setRange(0, sliderSteps);
    m_slider->setPageStep(sliderSteps / 24);
    auto* tools = new QWidget;
    auto* line = new QHBoxLayout(tools);
    line->setContentsMargins({});
    line->setSpacing(3);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_sliderName, m_slider, add, m_remove, spell})
        line->addWidget(widget, widget == m_slider ? 1 : 0);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        const int column = std::max(m_table->currentColumn(), 1);
        setNumber(m_table->currentRow(), column, sliderEnd(column) * step / sliderSteps);
    });
    connect(add, &QToolButton::clicked, this, &AtomsControl::addAtom);
    connect(m_remove, &QToolButton::clicked, this, [this] {
        Rows atoms = m_atoms;
        atoms.erase(atoms.begin() + m_table->currentRow());
        emit edited(atoms);
    });
    connect(spell, &QToolButton::clicked, this, [this] { emit rewritten(spellOut); });
    return tools;
}

void AtomsControl::takeCell(const QTableWidgetItem& item)
{
    const QString text = item.text().trimmed();
    const qsizetype element =
        parameter().columns.front().words.indexOf(text.left(1).toUpper() + text.mid(1).toLower()) + 1;
    const std::optional<double> number = item.column() == 0 && element > 0 ? double(element) : fractionOf(text);
    if (number) {
        setNumber(item.row(), item.column(), *number);
        return;
    }
    showValue(Rows(m_atoms), true);
    emit refused(item.column() == 0 ? tr("There is no element “%1”. Give its symbol, such as Fe.").arg(text)
                                    : tr("“%1” is no number. Give one such as 0.25 or 1/3.").arg(text));
}

void AtomsControl::setNumber(int atom, int column, double number)
{
    Rows atoms = m_atoms;
    atoms[atom][column] = number;
    emit edited(atoms);
}

/// Like the chosen one, where there is most room.
void AtomsControl::addAtom()
{
    emit rewritten([this](Scene& scene) {
        Rows atoms = m_atoms;
        Vector3::Map(&atoms.emplace_back(m_atoms[m_table->currentRow()])[1]) = widestHole(structureIn(scene));
        parameter().assign(scene, atoms);
    });
    m_table->setCurrentCell(m_table->rowCount() - 1, 1);
}

void AtomsControl::showSlider()
{
    const int atom = m_table->currentRow();
    const int column = std::max(m_table->currentColumn(), 1);
    if (atom < 0 || atom >= std::ssize(m_atoms))
        return;
    const QSignalBlocker silent(m_slider);
    m_slider->setValue(qRound(m_atoms[atom][column] / sliderEnd(column) * sliderSteps));
    m_sliderName->setText(tr("%1 of %2").arg(parameter().components[column].left(3)).arg(atom + 1));
}

void AtomsControl::showValue(const Value& value, bool given)
{
    constexpr int mostRowsInSight = 8;
    m_atoms = value == Value() ? Rows() : std::get<Rows>(value);
    m_begin->setVisible(!given && !m_atoms.empty());
    m_table->setVisible(given);
    m_tools->setVisible(given);
    if (!given)
        return;
    const QSignalBlocker silent(m_table);
    const int count = int(m_atoms.size());
    m_table->setRowCount(count);
    for (int atom = 0; atom < count; ++atom) {
        for (int column = 0; column < m_table->columnCount(); ++column) {
            if (m_table->item(atom, column) == nullptr)
                m_table->setItem(atom, column, new QTableWidgetItem);
            const double number = m_atoms[atom][column];
            m_table->item(atom, column)
                ->setText(column == 0 ? elementSymbol(int(number)) : QString::number(std::round(1e4 * number) / 1e4));
        }
    }
    if (m_table->currentRow() < 0)
        m_table->setCurrentCell(count - 1, 1);
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + 2 * m_table->frameWidth() +
                            std::min(count, mostRowsInSight) * m_table->verticalHeader()->defaultSectionSize());
    m_remove->setEnabled(count > 1);
    showSlider();
}

} // namespace fringelight
